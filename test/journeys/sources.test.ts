import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { analysisReply, editsReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const cell = (source: string) => ({
  cell_type: 'code',
  metadata: {},
  execution_count: null,
  outputs: [],
  source: [source],
});
const notebook = {
  cells: [cell('def mean(values):\n    return sum(values) / len(values)'), cell('print(mean([]))')],
  metadata: { language_info: { name: 'python' } },
  nbformat: 4,
  nbformat_minor: 2,
};
const repeated =
  'import traceback\n\nfor order in range(500):\n    try:\n        {}["price"]\n    except KeyError:\n        traceback.print_exc()\n';

const bench = useWorkbench({
  provider: 'ollama',
  files: {
    'stats.ipynb': JSON.stringify(notebook),
    'repeated.py': repeated,
    'waits.py': 'import time\n\nprint("waiting", flush=True)\ntime.sleep(300)\n',
    'mine.py': 'print("total " + 3)\n',
    'rates/rates.py': 'def rate(country):\n    return {}["standard"]\n',
    'rates/check_rates.py':
      'import pytest\n\nfrom rates import rate\n\n\n@pytest.mark.parametrize("country", range(40))\ndef test_rate(country):\n    assert rate(country) == 20\n',
  },
  settings: { 'terminal.integrated.enablePersistentSessions': true },
  prepare: (folder) =>
    execFileSync(
      'sh',
      [
        '-c',
        'git init -q && git add mine.py && git -c user.name=t -c user.email=t@example.invalid commit -qm start && echo "*" > .git/info/exclude',
      ],
      { cwd: folder },
    ),
});

test('the list stays quiet: a count for repeats, a group for tests, nothing for Ctrl+C or grep', async () => {
  const { editor, model } = bench;
  await editor.startInTerminal('python waits.py');
  await expect.poll(editor.terminalText).toContain('waiting');
  await editor.page.keyboard.press('Control+c');
  expect(await editor.runInTerminal('grep Error waits.py')).toBe(1);
  await editor.runInTerminal('python repeated.py');
  await bench.sees('×500');
  await editor.runInTerminal('python -m pytest -q rates/check_rates.py');
  await bench.sees('40 tests fail with this error');
  await bench.captured(2);
  await editor.screenshot('groups');
  expect(model.requests).toHaveLength(0);
});

test("the user's uncommitted change is judged against the captured failure", async () => {
  const { editor } = bench;
  await editor.runInTerminal('python mine.py');
  await bench.captured(1);
  bench.write({ 'mine.py': 'print("total " + str(3))\n' });
  await editor.runCommand('Verify Uncommitted Changes');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.sees(/Your changes[^]*str\(3\)/);
  expect(await bench.button('Accept').count()).toBe(0);
});

test('a notebook cell is fixed in place, and is unverified because its kernel is left alone', async () => {
  const { editor, model } = bench;
  model.enqueue(
    analysisReply({ rootCause: 'An empty list has no mean.', manualChecks: ['Run both cells again.'] }),
    editsReply([
      {
        kind: 'replace',
        path: 'stats.ipynb.cell-1.py',
        search: '    return sum',
        replace: '    if not values:\n        return None\n    return sum',
      },
    ]),
  );
  const runAll = () => editor.page.getByRole('button', { name: 'Run All' }).click();
  await editor.runCommand('View: Show Explorer');
  await editor.page.getByRole('treeitem', { name: 'stats.ipynb' }).click();
  await editor.page.locator('.notebook-toolbar-container', { hasText: 'IPython' }).waitFor();
  await runAll();
  await bench.captured(1);
  await bench.debugLatest();
  expect(await bench.verdict()).toMatch(/Unverified: a cell depends on its kernel/);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await editor.screenshot('notebook');
  const { cells } = JSON.parse(bench.read('stats.ipynb'));
  expect(cells[0].source.join('')).toContain('if not values:');
  expect(cells[1]).toMatchObject({ execution_count: 2, outputs: [{ output_type: 'error' }] });

  await runAll();
  await bench.statusItem().waitFor({ state: 'hidden' });
  // The count goes on from 2, so the kernel was neither restarted nor used in between.
  await editor.page.locator('.execution-count-label', { hasText: '[4]' }).waitFor();
  await editor.runCommand('File: Save');
});

test('a reload keeps mutes, failures and an interrupted paste, and says which terminal is not watched', async () => {
  const { editor, model } = bench;
  await editor.runInTerminal('python repeated.py');
  await bench.click('Mute');
  await bench.pick('Mute this error');
  await bench.sees(/No failures[^]*1 muted/);
  await editor.runInTerminal('python -m pytest -q rates/check_rates.py');
  await editor.startInTerminal('python waits.py');
  model.enqueue({ text: '', fault: 'stall' });
  await editor.runCommand('Paste a Failure');
  const box = editor.panel.getByLabel('Paste a traceback or log');
  await box.fill('Traceback (most recent call last):\n  File "mine.py", line 1, in <module>\nOSError: no paper');
  await box.press('Control+Enter');
  await bench.sees(/Waiting for ollama: scripted \(\d+ s\)/);
  await editor.screenshot('waiting');

  await editor.reload();
  await expect
    .poll(() => bench.statusItem().allInnerTexts())
    .toEqual([expect.stringMatching(/1 failure.*1 not watched/s)]);
  await bench.showPanel();
  await bench.sees(/OSError: no paper[^]*Interrupted/);
  expect(await bench.panelText()).not.toContain('Nothing was sent');
  await editor.screenshot('interrupted');
  await bench.click(/Failures \(1\)/);
  await editor.newTerminal();
  await editor.runInTerminal('python repeated.py');
  await bench.sees(/cannot see what runs[^]*40 tests fail with this error[^]*Interrupted/);
  await bench.captured(1);
  await editor.screenshot('reloaded');
});
