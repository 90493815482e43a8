import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { express, flask, freePort, postOrder } from '../servers/apps';
import { useWorkbench } from './workbench';

const [flaskPort, expressPort] = [await freePort(), await freePort()];
const launch = {
  name: 'Shop',
  type: 'node',
  request: 'launch',
  program: '${workspaceFolder}/server.js',
  args: [`${expressPort}`],
};
const bench = useWorkbench({
  files: { ...flask.files, ...express.files, '.vscode/launch.json': JSON.stringify({ configurations: [launch] }) },
  prepare: (folder) => symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(folder, '../node_modules')),
});

test('a 500 in the terminal goes to Accept, with the server still running', async () => {
  const { editor } = bench;
  await editor.startInTerminal(`${path.join(pythonToolsBin, 'flask')} run --debug --port ${flaskPort}`);
  expect((await postOrder(flaskPort)).status).toBe(500);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('The log names POST /orders');
  await editor.screenshot('server-request');
  await bench.click('Restart with Tracefix');
  await bench.sees('Send the failing request again');
  expect((await postOrder(flaskPort)).status).toBe(500);
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified[^]*POST \/orders now succeeds/);
  await editor.screenshot('server-verified');
  expect((await postOrder(flaskPort)).status).toBe(500);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await expect.poll(async () => (await postOrder(flaskPort)).text()).toMatch(/"total": 6/);
  await editor.runCommand('Terminal: Kill All Terminals');
});

test('a server under F5 has its request recorded', async () => {
  await bench.editor.runCommand('Debug: Select and Start Debugging');
  await bench.pick('Shop');
  expect((await postOrder(expressPort)).status).toBe(500);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('Then send POST /orders');
  expect(await bench.panelText()).not.toContain('TRACEFIX');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.editor.runCommand('Debug: Stop');
});
