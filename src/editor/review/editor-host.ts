import * as vscode from 'vscode';
import type { Recipe } from '../../system/recipe';
import { debugpyOptions, pausedProgram } from '../debugger';
import { showLine } from '../lines';
import { loadEngine } from '../load-engine';
import { findPython } from '../recipes/interpreter';
import { readTerminalEnvironment } from '../recipes/terminal-environment';
import { openRecording } from '../replay/replay';
import { readSetting } from '../settings';
import { projectPathOf, snapshotProject, uriOf } from '../workspace';
import { applyInEditor } from './apply';
import type { ReadOnlyDocuments } from './documents';
import { openMarkdown, saveProfile, searchTheWeb } from './external-actions';
import type { FileEvent, Models, ProjectFiles, ReviewHost, RunContext } from './host';
import { InlineValues } from './inline-values';
import type { Subject } from './subject';

export interface EditorServices {
  readonly connection: Models;
  readonly documents: ReadOnlyDocuments;
  readonly servers: RunContext['servers'];
  readonly isTerminalBusy: (terminal: vscode.Terminal) => boolean;
}

/** Later failures of a terminal get the environment that it last listed. */
const terminalEnvironments = new WeakMap<vscode.Terminal, Recipe['env']>();

export function editorHost(subject: Subject, services: EditorServices): ReviewHost {
  const { root, capture } = subject;
  const { connection, documents } = services;
  const inlineValues = new InlineValues(root);
  return {
    engine: loadEngine,
    files: projectFiles(subject),
    runs: runContext(subject, services),
    models: connection,
    display: {
      line: (file, line) => showLine(uriOf(root, file, capture.cells), line),
      diff: (change) => documents.showDiff(change),
      text: (name, text) => documents.showText(name, text),
      markdown: openMarkdown,
      inlineValues: (recording) => inlineValues.show(recording),
      replay: (recording) => openRecording(recording, root),
      search: searchTheWeb,
      saveProfile: (file) => saveProfile(file, root),
    },
    dispose: () => inlineValues.dispose(),
  };
}

function projectFiles({ root, capture: { cells } }: Subject): ProjectFiles {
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
    apply: (engine, patch) => applyInEditor(engine, root, patch, cells),
  };
}

function runContext({ root, capture: { terminal } }: Subject, { isTerminalBusy, servers }: EditorServices): RunContext {
  return {
    isTrusted: () => vscode.workspace.isTrusted,
    suite: () => readSetting('testCommand', uriOf(root, '')),
    timeoutMs: () => readSetting('runTimeoutSeconds', uriOf(root, '')) * 1000,
    findPython,
    servers,
    terminal: terminal && {
      isOpen: () => terminal.shellIntegration !== undefined && terminal.exitStatus === undefined,
      environment: () => terminalEnvironments.get(terminal),
      async readEnvironment() {
        terminalEnvironments.set(terminal, await readTerminalEnvironment(terminal, isTerminalBusy(terminal)));
      },
    },
    debugging: () => ({ pausedProgram: pausedProgram(), debugpy: debugpyOptions() }),
  };
}
