import * as vscode from 'vscode';
import { engineInWorker } from '../../engine/api/in-worker';
import type { Recipe } from '../../system/recipe';
import type { TerminalCapture } from '../capture/terminals';
import { debugpyOptions } from '../debugger/debugpy';
import { pausedProgram } from '../debugger/paused-program';
import { TerminalServers } from '../entry/servers';
import { showLine } from '../lines';
import { findPython } from '../recipes/interpreter';
import { readTerminalEnvironment } from '../recipes/terminal-environment';
import { openRecording } from '../debugger/recordings';
import type { Parts } from '../services';
import { readSetting } from '../settings';
import { projectPathOf, snapshotProject, uriOf } from '../workspace';
import { applyInEditor } from './apply';
import { openMarkdown, saveProfile, searchTheWeb } from './external-actions';
import type { FileEvent, ProjectFiles, ReviewHost, RunContext } from './host';
import { InlineValues } from './inline-values';
import { Review, type Reopened, type ReviewServices } from './review';
import type { ReviewSubject } from './subject';

/** Later failures of a terminal get the environment that it last listed. */
const terminalEnvironments = new WeakMap<vscode.Terminal, Recipe['env']>();

export function editorReview(
  subject: ReviewSubject,
  parts: Parts,
  panel: Pick<ReviewServices, 'tray' | 'onChange' | 'onSaved'>,
  saved?: Reopened,
): Review {
  const onFixed: ReviewServices['onFixed'] = (fix) => parts.inbox.setFix(subject.capture, fix);
  return new Review(subject, { ...panel, host: editorHost(subject, parts), consents: parts.consents, onFixed }, saved);
}

function editorHost(subject: ReviewSubject, { connection, documents, terminals }: Parts): ReviewHost {
  const { root, capture } = subject;
  const inlineValues = new InlineValues(root);
  return {
    engine: engineInWorker,
    files: projectFiles(subject),
    runs: runContext(subject, terminals),
    models: connection,
    display: {
      line: (file, line) => showLine(uriOf(root, file, capture.cells), line),
      diff: (change) => documents.showDiff(change),
      text: (name, text) => documents.showText(name, text),
      markdown: openMarkdown,
      inlineValues: (recording) => inlineValues.show(recording),
      recording: (recording) => openRecording(recording, root),
      search: searchTheWeb,
      saveProfile: (file) => saveProfile(file, root),
    },
    dispose: () => inlineValues.dispose(),
  };
}

function projectFiles({ root, capture: { cells } }: ReviewSubject): ProjectFiles {
  const watch = (listener: (event: FileEvent) => void): vscode.Disposable => {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(uriOf(root, ''), '**'));
    const onDisk = (uri: vscode.Uri): void => {
      const file = projectPathOf(root, uri);
      if (file) listener({ kind: 'disk', file });
    };
    return vscode.Disposable.from(
      watcher,
      ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) => event(onDisk)),
      // The watcher's events come late, and not at all for a folder that the user has excluded.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => onDisk(uri)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const file = projectPathOf(root, document.uri, cells);
        if (file && contentChanges.length > 0) listener({ kind: 'typed', file, text: document.getText() });
      }),
    );
  };
  return {
    watch,
    snapshot: () => snapshotProject(root, cells),
    unsaved: () => [...snapshotProject(root).overlay.keys()],
    apply: (patch) => applyInEditor(root, patch, cells),
  };
}

function runContext({ root, capture: { terminal } }: ReviewSubject, terminals: TerminalCapture): RunContext {
  return {
    isTrusted: () => vscode.workspace.isTrusted,
    suite: () => readSetting('testCommand', uriOf(root, '')),
    timeoutMs: () => readSetting('runTimeoutSeconds', uriOf(root, '')) * 1000,
    findPython,
    servers: new TerminalServers(terminals),
    terminal: terminal && {
      isOpen: () => terminal.shellIntegration !== undefined && terminal.exitStatus === undefined,
      environment: () => terminalEnvironments.get(terminal),
      async readEnvironment() {
        terminalEnvironments.set(terminal, await readTerminalEnvironment(terminal, terminals.isBusy(terminal)));
      },
    },
    ports: () => ({ pausedProgram: pausedProgram(), debugpy: debugpyOptions() }),
  };
}
