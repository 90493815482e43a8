import * as vscode from 'vscode';
import { headline } from '../../failures';
import { describeUnwatched } from '../../protocol/wording';
import type { UnwatchedTerminals } from '../capture/unwatched';
import { entryPointTitle, panelViewId } from '../ids';
import { lineAfterEdits } from '../lines';
import { throttle } from '../throttle';
import { folderLabel, locateCapture, uriOf } from '../workspace';
import type { Capture } from './capture';
import type { InboxEntry, Inbox } from './inbox';

export const diagnosticSource = 'Tracefix';

export interface Marker {
  readonly uri: vscode.Uri;
  /** From 1. */
  line: number;
  readonly label: string;
}

/** Shows the inbox outside the panel: one status-bar item, and a diagnostic on each failing line. */
export class InboxIndicators implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem('tracefix.failures', vscode.StatusBarAlignment.Left);
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('tracefix');
  private readonly markers = new WeakMap<Capture, Marker | null>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly refreshSoon = throttle(150, () => void this.refresh());
  private readonly subscriptions: vscode.Disposable[];
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly inbox: Inbox,
    private readonly unwatched: UnwatchedTerminals,
  ) {
    this.status.name = 'Tracefix failures';
    this.status.command = `${panelViewId}.focus`;
    this.subscriptions = [
      this.status,
      this.diagnostics,
      this.changed,
      this.refreshSoon,
      inbox.onChange(this.refreshSoon),
      unwatched.onChange(this.refreshSoon),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
    ];
  }

  markerOf(entry: InboxEntry): Marker | undefined {
    return this.markers.get(entry.capture) ?? undefined;
  }

  entriesAt(uri: vscode.Uri, range: vscode.Range): InboxEntry[] {
    return this.inbox.entries.filter((entry) => {
      const marker = this.markerOf(entry);
      return (
        marker?.uri.toString() === uri.toString() &&
        marker.line - 1 >= range.start.line &&
        marker.line - 1 <= range.end.line
      );
    });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async refresh(): Promise<void> {
    this.showStatus();
    for (const { capture } of this.inbox.entries) {
      if (this.markers.has(capture)) continue;
      this.markers.set(capture, null);
      this.markers.set(capture, await findMarker(capture));
    }
    this.diagnostics.clear();
    this.diagnostics.set(
      this.inbox.entries.flatMap((entry): [vscode.Uri, vscode.Diagnostic[]][] => {
        const marker = this.markerOf(entry);
        return marker && !entry.isFixed ? [[marker.uri, [diagnosticFor(entry, marker)]]] : [];
      }),
    );
    this.changed.fire();
  }

  private showStatus(): void {
    const count = this.inbox.entries.length;
    const failures = `${count} ${count === 1 ? 'failure' : 'failures'}`;
    const { names } = this.unwatched;
    const parts = [
      ...(count > 0 ? [[`$(bug) ${failures}`, `Tracefix saw ${failures}. Open the list to ${entryPointTitle}.`]] : []),
      ...(names.length > 0 ? [[`$(eye-closed) ${names.length} not watched`, describeUnwatched(names)]] : []),
    ];
    this.status.text = parts.map(([text]) => text).join(' ');
    this.status.tooltip = parts.map(([, tooltip]) => tooltip).join('\n');
    if (parts.length > 0) this.status.show();
    else this.status.hide();
  }

  /** Keeps each marker on its line while the user types above it. */
  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    this.inbox.fileEdited(document.uri.path, () => document.getText());
    for (const entry of this.inbox.entries) {
      const marker = this.markerOf(entry);
      if (marker?.uri.toString() !== document.uri.toString()) continue;
      marker.line = lineAfterEdits(marker.line, contentChanges);
      this.refreshSoon();
    }
  }
}

async function findMarker(capture: Capture): Promise<Marker | null> {
  // A failure that cannot be placed still stands in the list; investigating it says why.
  const located = await locateCapture(capture).catch(() => undefined);
  if (located?.kind !== 'found') return null;
  const label = [folderLabel(located.root), located.path].filter(Boolean).join('/');
  return { uri: uriOf(located.root, located.path, capture.cells), line: located.line, label };
}

function diagnosticFor({ capture }: InboxEntry, { uri, line }: Marker): vscode.Diagnostic {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  const indent =
    document && line <= document.lineCount ? document.lineAt(line - 1).firstNonWhitespaceCharacterIndex : 0;
  // The editor clamps the end to the line's length.
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(line - 1, indent, line - 1, 10_000),
    headline(capture.failure),
  );
  diagnostic.source = diagnosticSource;
  return diagnostic;
}
