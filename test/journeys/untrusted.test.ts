import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders';
import { useWorkbench } from './workbench';

const bench = useWorkbench({
  trusted: false,
  files: { 'typo.py': 'import pathlib\n\ntotal = 1\npathlib.Path("ran").touch()\nprint(totl)\n' },
  prepare: (folder, model) =>
    writeFiles(folder, {
      '.vscode/settings.json': JSON.stringify({ 'tracefix.provider': 'ollama', 'tracefix.baseUrl': model.url }),
    }),
});

test('an untrusted workspace gets a proposal, runs nothing, and cannot choose the provider', async () => {
  const { editor } = bench;
  await editor.runCommand('Paste a Failure');
  const box = editor.panel.getByLabel('Paste a traceback or log');
  await box.fill(
    `Traceback (most recent call last):\n  File "typo.py", line 5, in <module>\n    print(totl)\nNameError: name 'totl' is not defined`,
  );
  await box.press('Control+Enter');
  expect(await bench.verdict()).toMatch(/Unverified: this workspace is not trusted/);
  expect(await bench.button('Verify with a command…').count()).toBe(0);
  await bench.sees('No model: built-in rules only');
  await editor.runCommand('Run with Tracefix');
  await bench.sees('Nothing runs in an untrusted workspace.');
  expect(existsSync(path.join(bench.folder, 'ran'))).toBe(false);
});
