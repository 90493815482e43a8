import * as vscode from 'vscode';
import { headline } from '../../failures';
import type { EntryView, Notice, NoticeAction, PanelState, ViewMessage } from '../../protocol/messages';
import { captureFromText } from '../entry/text';
import { commandIds } from '../ids';
import type { Capture } from '../inbox/capture';
import type { Entry, Inbox } from '../inbox/inbox';
import type { Markers } from '../inbox/markers';
import { muteEntry } from '../inbox/muting';
import { Review, type ReviewServices } from '../review/review';
import { findSubject } from '../review/subject';
import { errorNotice } from '../review/views';
import { showLine } from '../workspace';
import { Panel } from './panel';

const actionCommands: Readonly<Record<NoticeAction, readonly [id: string, ...args: string[]]>> = {
  paste: [commandIds.paste],
  runWithTracefix: [commandIds.runWithTracefix],
  connectModel: [commandIds.connectModel],
  unmute: [commandIds.unmute],
  openSettings: ['workbench.action.openSettings', 'tracefix'],
};

/** Owns what the panel shows: the list, a notice, the paste box and one review at a time. */
export class PanelController implements vscode.Disposable {
  private readonly panel: Panel;
  private readonly subscriptions: vscode.Disposable[];
  private review: Review | undefined;
  private notice: Notice | null = null;
  private pasteBox = false;

  constructor(
    extensionUri: vscode.Uri,
    private readonly inbox: Inbox,
    private readonly markers: Markers,
    private readonly services: Omit<ReviewServices, 'onChange'>,
  ) {
    this.panel = new Panel(
      extensionUri,
      () => this.state(),
      (message) => void this.attempt(() => this.handle(message)),
    );
    this.subscriptions = [
      this.panel,
      markers.onDidChange(this.panel.refresh),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('tracefix') && this.panel.refresh(),
      ),
    ];
  }

  /** Starts a review in place of the current one. It resolves once the review is on show, not when it ends. */
  async debug(capture: Capture, ownChanges = false): Promise<void> {
    const subject = await findSubject(capture, ownChanges);
    if (!subject) return;
    const earlier = this.review;
    const review = new Review(subject, { ...this.services, onChange: this.panel.refresh });
    earlier?.dispose();
    this.review = review;
    this.notice = null;
    this.pasteBox = false;
    await Promise.all([earlier?.stop(), this.show()]);
    if (this.review === review) void review.start();
  }

  tell(notice: Notice): Promise<void> {
    this.notice = notice;
    return this.show();
  }

  openPasteBox(): Promise<void> {
    this.pasteBox = true;
    this.notice = null;
    return this.show();
  }

  /** Runs something that the user asked for. An error ends in the panel, not in a pop-up. */
  async attempt(action: () => Thenable<unknown> | void): Promise<void> {
    try {
      await action();
    } catch (error) {
      await this.tell(errorNotice(error));
    }
  }

  async stop(): Promise<void> {
    await this.review?.stop();
  }

  dispose(): void {
    for (const subscription of [...this.subscriptions, this.review]) subscription?.dispose();
  }

  private show(): Promise<void> {
    this.panel.refresh();
    return this.panel.reveal();
  }

  private async handle(message: ViewMessage): Promise<void> {
    if ('entryId' in message) {
      const entry = this.inbox.find(message.entryId);
      if (entry) await this.handleEntry(message.kind, entry);
    } else if (message.kind === 'close') {
      this.review?.dispose();
      this.review = undefined;
    } else if ('reviewId' in message) await this.review?.handle(message);
    else if (message.kind === 'action') await vscode.commands.executeCommand(...actionCommands[message.action]);
    else if (message.kind === 'pasted') {
      const capture = await captureFromText(message.text, 'Pasted text', this.inbox);
      if (capture) await this.debug(capture);
    } else if (message.kind === 'closePasteBox') this.pasteBox = false;
    else this.notice = null;
    this.panel.refresh();
  }

  private async handleEntry(kind: Extract<ViewMessage, { entryId: string }>['kind'], entry: Entry): Promise<void> {
    const marker = this.markers.markerOf(entry);
    if (kind === 'debug') await this.debug(entry.capture);
    else if (kind === 'mute') await muteEntry(this.inbox, entry);
    else if (kind === 'dismiss') this.inbox.remove((other) => other === entry);
    else if (marker) await showLine(marker.uri, marker.line);
  }

  private state(): PanelState {
    return {
      entries: this.inbox.entries.map((entry) => this.entryView(entry)),
      mutedCount: this.inbox.mutes.list().length,
      model: this.services.connection.label,
      notice: this.notice,
      pasteBox: this.pasteBox,
      review: this.review?.view ?? null,
    };
  }

  private entryView(entry: Entry): EntryView {
    const { id, capture, count, tests } = entry;
    const marker = this.markers.markerOf(entry);
    return {
      id,
      count,
      tests,
      headline: headline(capture.failure),
      origin: capture.label,
      place: marker ? `${marker.label}:${marker.line}` : null,
    };
  }
}
