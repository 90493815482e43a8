import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { pausedProgram } from '../../src/editor/debugger/paused-program';

const folder = vscode.workspace.workspaceFolders![0];

function nextFrame() {
  return new Promise<void>((resolve) => {
    const listener = vscode.debug.onDidChangeActiveStackItem((item) => {
      if (!(item instanceof vscode.DebugStackFrame)) return;
      listener.dispose();
      resolve();
    });
  });
}

function endOf(name: string) {
  return new Promise<void>((resolve) => {
    const listener = vscode.debug.onDidTerminateDebugSession((session) => {
      if (session.parentSession || session.configuration.name !== name) return;
      listener.dispose();
      resolve();
    });
  });
}

const programs = [
  {
    name: 'paused.py',
    source: 'def price(item):\n    cost = item["cost"] * 2\n    return cost\nprice({"cost": 5})\n',
    launch: { type: 'debugpy', console: 'internalConsole', python: process.env.TRACEFIX_TEST_PYTHON },
  },
  {
    name: 'paused.js',
    source: 'function price(item) {\n  const cost = item.cost * 2;\n  return cost; }\nprice({ cost: 5 });\n',
    launch: { type: 'node' },
  },
];

describe("the user's own paused session", () => {
  afterEach(() => vscode.debug.removeBreakpoints(vscode.debug.breakpoints));

  for (const { name, source, launch } of programs) {
    it(`is read through the port in ${name}, and its breakpoints stay as they are`, async () => {
      const uri = vscode.Uri.joinPath(folder.uri, name);
      writeFileSync(uri.fsPath, source);
      const breakpoint = new vscode.SourceBreakpoint(new vscode.Location(uri, new vscode.Position(2, 0)));
      vscode.debug.addBreakpoints([breakpoint]);
      const paused = nextFrame();
      await vscode.debug.startDebugging(folder, { ...launch, name, request: 'launch', program: uri.fsPath });
      await paused;

      const program = pausedProgram()!;
      const [top] = await program.stack();
      assert.deepEqual([top?.file, top?.line], [uri.fsPath, 3]);
      const locals = await program.locals();
      assert.equal(locals.find((variable) => variable.name === 'cost')?.value, '10');
      const members = await program.members(locals.find((variable) => variable.name === 'item')?.objectId ?? '');
      assert.equal(members.find((member) => member.name.includes('cost'))?.value, '5');
      assert.equal((await program.evaluate('cost + 1')).value, '11');
      await assert.rejects(program.evaluate('nothing'), { code: 'evaluation-failed' });
      assert.deepEqual(vscode.debug.breakpoints, [breakpoint]);
      assert.equal(readFileSync(uri.fsPath, 'utf8'), source);

      const ended = endOf(name);
      await vscode.debug.activeStackItem?.session.customRequest('continue', {
        threadId: vscode.debug.activeStackItem.threadId,
      });
      // An adapter may answer `continue` before the program moves.
      const readUntilRefused = async () => {
        for (;;) await program.locals();
      };
      await assert.rejects(readUntilRefused(), { code: 'not-paused' });
      await ended;
    });
  }
});
