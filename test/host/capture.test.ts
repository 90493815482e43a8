import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { until } from './waiting';

const folder = vscode.workspace.workspaceFolders![0];

function program(name: string, source: string) {
  const uri = vscode.Uri.joinPath(folder.uri, name);
  writeFileSync(uri.fsPath, source);
  return uri;
}

const markerOn = (uri: vscode.Uri) => vscode.languages.getDiagnostics(uri).find(({ source }) => source === 'Tracefix');

describe('the extension', () => {
  before(() => vscode.extensions.getExtension('tracefix.tracefix')!.activate());

  it('marks the failing line of a terminal crash, follows edits, and clears it when the command passes', async () => {
    const uri = program('crash.py', 'import os\n\nopen(os.devnull if os.path.exists("mended") else "missing")\n');
    const terminal = vscode.window.createTerminal();
    const shell = await until('shell integration', () => terminal.shellIntegration);
    shell.executeCommand('python crash.py');
    const marker = await until('a diagnostic', () => markerOn(uri));
    assert.match(marker.message, /^FileNotFoundError/);
    assert.equal(marker.range.start.line, 2);

    const editor = await vscode.window.showTextDocument(uri);
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      uri,
      marker.range,
    );
    assert.ok(actions.some(({ title }) => title === 'Debug with AI'));
    await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), '\n\n'));
    await until('the diagnostic to move', () => markerOn(uri)?.range.start.line === 4);
    await editor.document.save();

    program('mended', '');
    shell.executeCommand('python crash.py');
    await until('the diagnostic to clear', () => !markerOn(uri));
    terminal.dispose();
  });

  it('sees a shell task that prints a traceback and never exits', async () => {
    const uri = program('server.js', 'console.error(new RangeError("no stock"));\nsetInterval(() => {}, 1000);\n');
    const task = new vscode.Task(
      { type: 'shell' },
      folder,
      'serve',
      'test',
      new vscode.ShellExecution('node server.js'),
    );
    const execution = await vscode.tasks.executeTask(task);
    try {
      assert.equal((await until('a diagnostic', () => markerOn(uri))).message, 'RangeError: no stock');
    } finally {
      execution.terminate();
    }
  });

  it('sees each task that reuses a terminal, and clears one that passes', async () => {
    const run = async (name: string, execution: vscode.ShellExecution | vscode.ProcessExecution) => {
      let ended = false;
      const listener = vscode.tasks.onDidEndTask((event) => (ended ||= event.execution.task.name === name));
      await vscode.tasks.executeTask(new vscode.Task({ type: 'shell' }, folder, name, 'test', execution));
      await until(`${name} to end`, () => ended);
      listener.dispose();
    };
    const uris = ['first.js', 'second.js'].map((name) => program(name, 'null.length;\n'));
    await run('first', new vscode.ProcessExecution('node', ['first.js']));
    await run('second', new vscode.ShellExecution('node second.js'));
    await until('both diagnostics', () => uris.every(markerOn));
    program('second.js', '');
    await run('second', new vscode.ShellExecution('node second.js'));
    await until('the second to clear', () => !markerOn(uris[1]));
    assert.ok(markerOn(uris[0]));
  });

  it('sees a Python crash that runs without debugging', async () => {
    const uri = program('plain.py', 'def first(items):\n    return items[0]\n\n\nfirst([])\n');
    const configuration = {
      type: 'debugpy',
      name: 'Plain',
      request: 'launch',
      program: uri.fsPath,
      console: 'internalConsole',
    };
    await vscode.debug.startDebugging(
      folder,
      { ...configuration, python: process.env.TRACEFIX_TEST_PYTHON },
      { noDebug: true },
    );
    assert.equal((await until('a diagnostic', () => markerOn(uri))).range.start.line, 1);
  });
});
