import { chmodSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { snapshotFolder } from '../support/folders';
import { useWorkbench } from './workbench';

const mean = 'def mean(values):\n    return sum(values) / len(values)\n';
const mended = mean.replace('    return', '    if not values:\n        return 0\n    return');
const main = '\n\nassert mean([2, 4]) == 3\nassert mean([]) == 0\n';
const key = 'correct-horse-42';
/** First on the editor's PATH. */
const programs = mkdtempSync(path.join(tmpdir(), 'tracefix-programs-'));
afterAll(() => rmSync(programs, { recursive: true }));

const bench = useWorkbench({
  files: { 'stats.py': mean + main, 'playlist.js': '// The project has a file named like the sample.\n' },
  prepare: (folder) =>
    cpSync(path.resolve(__dirname, '../../examples/pack'), path.join(folder, 'pack'), { recursive: true }),
  settings: {
    'window.dialogStyle': 'custom',
    'chat.disableAIFeatures': false,
    'terminal.integrated.hideOnStartup': 'always',
  },
  env: { PATH: [programs, process.env.PATH].join(path.delimiter), OPENAI_API_KEY: key, TRACEFIX_API_KEY: key },
});
const { textOf } = bench;
const step = (id: string) => bench.editor.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);

async function follow(id: string, button: string) {
  await step(id).locator('.step-title').click();
  await step(id).getByRole('button', { name: button }).click();
}

async function walkThrough(name: string) {
  await bench.editor.runCommand('Tracefix: Get Started');
  await bench.editor.page
    .frameLocator('iframe.webview.ready:not([src*="extensionId=tracefix"])')
    .frameLocator('#active-frame')
    .getByText('> node playlist.js')
    .waitFor();
  await bench.editor.screenshot(`${name}-start`);
  await follow('crash', 'Run the Sample');
  await bench.captured(1);
  await follow('debug', 'Debug with AI');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^Verified/);
  await step('accept').locator('.step-title').click();
  await bench.editor.screenshot(`${name}-verified`);
  // The sample is beside the walkthrough, and not under it.
  await expect.poll(textOf('.editor-instance .view-lines')).toContain('totalSecnods');
  await bench.click('Accept');
  await expect.poll(textOf('.editor-instance .view-lines')).toContain('${totalSeconds % 60}');
}

test('the walkthrough ends with a verified fix, leaves the project alone, and is logged', async () => {
  const before = snapshotFolder(bench.folder);
  await walkThrough('walkthrough');
  await bench.editor.page.getByRole('tab', { name: /Walkthrough/ }).click();
  await step('accept').locator('.codicon.complete').waitFor();
  expect(snapshotFolder(bench.folder)).toEqual(before);
  await bench.editor.runCommand('Tracefix: Show Log');
  await expect.poll(textOf('.output-view .view-lines')).toContain('Outcome: verified');
  await bench.editor.runCommand('View: Close All Editor Groups');
});

test("a pack gives a verified fix, on its own server only if the user's settings name it and they agree", async () => {
  const { editor, model } = bench;
  const manifest = bench.read('pack/aipack.toml');
  bench.write({
    'pack/aipack.toml': manifest.replace(
      /\[provider\.ollama\]\n.*/,
      `[provider.openai]\nmodel = "scripted"\nbase_url = "${model.url}"`,
    ),
  });
  await editor.setSettings({ 'tracefix.pack': 'pack' });
  await editor.newTerminal();
  await editor.runInTerminal('python stats.py');
  await bench.captured(1);
  await editor.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Alt+x' : 'Control+k');
  if (process.platform !== 'darwin') await editor.page.keyboard.press('x');
  await bench.click('Run and verify');
  await bench.button('Connect a model').first().waitFor();
  await editor.panel.getByRole('region', { name: 'Progress' }).waitFor({ state: 'detached' });
  expect(model.requests).toEqual([]);

  await editor.setSettings({ 'tracefix.pack': path.join(bench.folder, 'pack') });
  model.enqueue(
    'The list is empty.\nQUESTION: What is the mean of nothing?',
    `\`\`\`python\n${mended}\`\`\``,
    'Try [].',
  );
  await bench.debugLatest();
  await expect.poll(textOf('.monaco-dialog-box')).toContain(`Send your code to openai at ${model.url}`);
  await editor.page.getByRole('button', { name: 'Allow', exact: true }).click();
  await bench.sees('What is the mean of nothing?');
  await editor.panel.getByRole('textbox').first().fill('Zero.');
  await editor.panel.getByRole('textbox').first().press('Control+Enter');
  expect(await bench.verdict()).toMatch(/^Verified/);
  expect(model.requests[1]!.text).toContain('The author says: Zero.');
  expect(JSON.stringify(model.requests)).not.toContain(key);
  await bench.click('Accept');
  await expect.poll(() => bench.read('stats.py')).toBe(mended + main);
  await editor.setSettings({ 'tracefix.pack': null });
});

test('the editor starts the MCP server from the package, and finds its tools', async () => {
  await bench.editor.runCommand('MCP: List Servers');
  await bench.pick('Tracefix');
  await bench.pick('Start Server');
  await expect.poll(textOf('.output-view .view-lines')).toMatch(/Discovered 3\d tools/);
});

test('the walkthrough works in an empty window with no Node installed', async () => {
  const { editor } = bench;
  writeFileSync(path.join(programs, 'node'), '#!/bin/sh\nexit 127\n');
  chmodSync(path.join(programs, 'node'), 0o755);
  await editor.setSettings({ 'workbench.colorTheme': 'Default Dark Modern' });
  // This is the address of an empty window.
  await editor.page.evaluate(`history.replaceState(null, '', '?ew=true')`);
  await editor.reload();
  await walkThrough('walkthrough-empty');
});
