import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { express, freePort, postOrder } from '../servers/apps';
import { analysisReply, editsReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const pythonSource = `import os
import sys


def share(amount, people):
    label = os.environ["LABEL"]
    return label, amount / people


print(share(sys.argv[1], 4))
`;
const nodeSource = `function total(order) {
  const rate = Number(process.env.RATE) * 3;
  return order.lines.length * rate;
}
console.log('total', total({ items: process.argv.slice(2) }));
`;
const port = await freePort();
const node = { type: 'node', request: 'launch', args: ['tea'], envFile: '${workspaceFolder}/order.env' };
const configurations = [
  {
    name: 'Share',
    type: 'debugpy',
    request: 'launch',
    python: path.join(pythonToolsBin, 'python'),
    program: '${workspaceFolder}/share.py',
    args: ['120'],
    env: { LABEL: 'each person' },
    console: 'internalConsole',
  },
  { ...node, name: 'Order', program: '${workspaceFolder}/order.js' },
  { ...node, name: 'Paused', program: '${workspaceFolder}/paused.js', preLaunchTask: 'prepare' },
  { type: 'node', request: 'launch', name: 'Express', program: '${workspaceFolder}/server.js', args: [`${port}`] },
];
const tasks = [
  {
    label: 'prepare',
    type: 'shell',
    command: 'node',
    args: ['-e', '0'],
    presentation: { reveal: 'never' },
    problemMatcher: [],
  },
  {
    label: 'report',
    type: 'process',
    command: 'node',
    args: ['${workspaceFolder}/task.js', 'tea'],
    options: { env: { RATE: '2' } },
    problemMatcher: [],
  },
];

const bench = useWorkbench({
  provider: 'openai',
  files: {
    'share.py': pythonSource,
    'order.env': 'RATE=7\n',
    'order.js': nodeSource,
    'paused.js': nodeSource,
    'task.js': nodeSource,
    '.vscode/launch.json': JSON.stringify({ version: '0.2.0', configurations }),
    '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks }),
  },
  settings: { 'debug.openDebug': 'neverOpen' },
});

async function launch(name: string) {
  await bench.editor.runCommand('Debug: Select and Start Debugging');
  await bench.pick(name);
}

const sessionEnded = () => bench.editor.page.locator('.debug-toolbar').waitFor({ state: 'hidden' });

function scriptNodeFix(file: string) {
  bench.model.enqueue(
    analysisReply({ rootCause: 'An order has `items`, not `lines`.' }),
    editsReply([{ kind: 'replace', path: file, search: 'order.lines.length', replace: 'order.items.length' }]),
  );
}

test('a debugpy crash is verified from its launch configuration, with the paused locals', async () => {
  const { editor, model } = bench;
  model.enqueue(
    analysisReply({ rootCause: 'The amount comes from the command line, so it is a string.' }),
    editsReply([
      { kind: 'replace', path: 'share.py', search: 'share(sys.argv[1], 4)', replace: 'share(float(sys.argv[1]), 4)' },
    ]),
  );
  await launch('Share');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(model.requests[0].text).toMatch(/amount\W+120/);
  await bench.sees("('each person', 30.0)");
  await editor.screenshot('debugpy');

  // Resuming prints the same crash, which must not count again.
  await editor.runCommand('Debug: Continue');
  await sessionEnded();
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await bench.click(/Failures \(1\)/);
  await bench.sees('Debug: Share');
  expect(await bench.panelText()).not.toContain('×');
  await launch('Share');
  await bench.sees('No failures');
});

test('a js-debug crash is read from its Uncaught output and verified', async () => {
  scriptNodeFix('order.js');
  await launch('Order');
  await bench.captured(1);
  await sessionEnded();
  await bench.debugLatest();
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await launch('Order');
  await bench.editor.page.locator('.repl .value', { hasText: 'total 21' }).first().waitFor();
  await bench.statusItem().waitFor({ state: 'hidden' });
});

test('a js-debug stop gives its locals, and the pre-launch task is part of the recipe', async () => {
  const { editor, model } = bench;
  scriptNodeFix('paused.js');
  // The view lists this box only after a first js-debug session, which the journey above has had.
  await editor.runCommand('Focus on Breakpoints View');
  await editor.page
    .locator('.debug-breakpoints .monaco-list-row', { hasText: 'Uncaught Exceptions' })
    .last()
    .locator('.monaco-checkbox, input')
    .first()
    .click();
  await launch('Paused');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees(/Runs first\s+node -e 0/);
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(model.requests[0].text).toMatch(/rate\W+21/);
  await editor.runCommand('Debug: Continue');
  await sessionEnded();
  await bench.click(/Failures \(1\)/);
  await bench.sees('Debug: Paused');
  expect(await bench.panelText()).not.toContain('×');
});

test("a process task is run again from its definition, not from the terminal's guess", async () => {
  scriptNodeFix('task.js');
  await bench.editor.runCommand('Tasks: Run Task');
  await bench.pick('report');
  await bench.captured(1);
  await expect.poll(bench.editor.terminalText).toContain('exit code: 1');
  await bench.debugLatest();
  expect(await bench.editor.panel.getByRole('textbox', { name: 'Command' }).inputValue()).toBe(
    `node ${bench.folder}/task.js tea`,
  );
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.sees('total 6');
});

test('a server under F5 has its request recorded', async () => {
  bench.write(express.files);
  symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(bench.folder, '../node_modules'));
  await launch('Express');
  expect((await postOrder(port)).status).toBe(500);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('Then send POST /orders');
  expect(await bench.panelText()).not.toContain('TRACEFIX');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.editor.runCommand('Debug: Stop');
});
