import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { commandIds, failuresToolName } from '../../src/editor/ids';
import { until } from './waiting';

const extension = vscode.extensions.getExtension('tracefix.tracefix')!;
const dist = path.join(extension.extensionPath, 'dist');
const loaded = () => Object.keys(require.cache).filter((file) => file.startsWith(dist + path.sep));
const inWorkspace = (name: string) => path.join(vscode.workspace.workspaceFolders![0].uri.fsPath, name);

async function askTool() {
  const { content } = await vscode.lm.invokeTool(failuresToolName, { input: {}, toolInvocationToken: undefined });
  return (content[0] as vscode.LanguageModelTextPart).value;
}

// This file's name sorts first, so nothing has used the extension yet.
describe('activation', () => {
  before(() => extension.activate());

  it('registers every command with under 150 KB of code, and no library', async () => {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      Object.values(commandIds).filter((id) => !registered.includes(id)),
      [],
    );
    assert.ok(loaded().includes(path.join(dist, 'extension.js')));
    assert.ok(loaded().reduce((bytes, file) => bytes + statSync(file).size, 0) < 150_000);
    for (const file of loaded()) assert.doesNotMatch(readFileSync(file, 'utf8'), /ZodError|\.wasm|chat\/completions/);
  });

  it('loads nothing more for an open file or an idle terminal', async () => {
    const before = loaded();
    writeFileSync(inWorkspace('quiet.txt'), 'Nothing is wrong here.\n');
    const { document, selection } = await vscode.window.showTextDocument(vscode.Uri.file(inWorkspace('quiet.txt')));
    await vscode.commands.executeCommand('vscode.executeCodeActionProvider', document.uri, selection);
    const terminal = vscode.window.createTerminal();
    await until('shell integration', () => terminal.shellIntegration);
    terminal.dispose();
    assert.deepEqual(loaded(), before);
  });

  it('captures the very first command without the engine, and gives it to the chat redacted', async () => {
    writeFileSync(inWorkspace('.env'), 'SHOP_TOKEN=correct-horse-42\n');
    writeFileSync(inWorkspace('early.js'), 'throw new RangeError("refused correct-horse-42");\n');
    const terminal = vscode.window.createTerminal();
    (await until('shell integration', () => terminal.shellIntegration)).executeCommand('node early.js');
    await until('a diagnostic', () => vscode.languages.getDiagnostics(vscode.Uri.file(inWorkspace('early.js')))[0]);
    const holdsEngine = (file: string) =>
      file.endsWith('.js') && readFileSync(file, 'utf8').includes('The earlier result is still shown.');
    assert.ok(readdirSync(dist).some((name) => holdsEngine(path.join(dist, name))));
    assert.deepEqual(loaded().filter(holdsEngine), []);

    const report = await askTool();
    assert.match(report, /"error":"RangeError: refused .*"from":"node early\.js"/);
    assert.doesNotMatch(report, /correct-horse/);
    await vscode.commands.executeCommand(commandIds.clearFailures);
    assert.match(await askTool(), /No failure has been captured/);
    terminal.dispose();
  });
});
