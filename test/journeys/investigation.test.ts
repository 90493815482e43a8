import { expect, test } from 'vitest';
import { analysisReply, editsReply, toolReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const coupon = `def total(price, coupon):
    return price * coupon


if __name__ == "__main__":
    assert total(200, 0.1) == 180
`;
const slow = `def duplicates(names):
    return [name for index, name in enumerate(names) if name in names[:index]]


print(len(duplicates([str(number % 9000) for number in range(10000)])))
`;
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
    'coupon.py': coupon,
    'slow.py': slow,
    'checkout.log': 'checkout charged 20 for a cart of 200\n',
    'crash.py': 'def price(item):\n    return item["prise"]\n\n\nprint(price({"price": 250, "title": "tea"}))\n',
    'stats.ipynb': JSON.stringify(notebook),
    'repeated.py': repeated,
    'waits.py': 'import time\n\nprint("waiting", flush=True)\ntime.sleep(300)\n',
    'rates/rates.py': 'def rate(country):\n    return {}["standard"]\n',
    'rates/check_rates.py':
      'import pytest\n\nfrom rates import rate\n\n\n@pytest.mark.parametrize("country", range(40))\ndef test_rate(country):\n    assert rate(country) == 20\n',
  },
  settings: { 'terminal.integrated.enablePersistentSessions': true },
});

/** What decorations add at the ends of the open file's lines. */
const inlineValues = () =>
  bench.editor.page.evaluate<string>(
    `[...document.querySelectorAll('.view-line span')].map((span) => getComputedStyle(span, '::after').content).join()`,
  );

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

test('a recorded crash shows its values in the panel, on its line and in the debug view', async () => {
  const { editor } = bench;
  await editor.setSettings({ 'tracefix.provider': 'none' });
  await editor.runInTerminal('clear; python crash.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  await bench.button('Step into the Crash').waitFor();
  await editor.panel.getByRole('group', { name: 'Decision' }).waitFor();
  if (!(await editor.panel.getByRole('tree').isVisible())) await bench.click('Values at the crash');
  await editor.panel.getByRole('treeitem', { name: /^item/ }).click();
  await editor.panel.getByRole('treeitem', { name: /^price 250/ }).waitFor();
  await editor.panel.getByRole('link', { name: 'crash.py:2' }).first().click();
  await expect.poll(inlineValues).toMatch(/item = \{'price': 250/);
  await editor.screenshot('values');

  await bench.click('Step into the Crash');
  const variables = editor.page.locator('.debug-variables .monaco-list-row');
  await variables.filter({ hasText: /^item/ }).click();
  await variables.filter({ hasText: /^'?title.*tea/ }).waitFor();
  await editor.screenshot('replay');
  await editor.runCommand('Debug: Stop');
  await editor.page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
  await bench.captured(1);

  await editor.openFile('crash.py');
  await editor.page.locator('.view-line', { hasText: 'return' }).click({ position: { x: 60, y: 5 } });
  await editor.page.keyboard.insertText('x');
  await expect.poll(inlineValues).not.toContain('item =');
  await editor.runCommand('File: Revert File');
});

test('a notebook cell is fixed in place, and is unverified because its kernel is left alone', async () => {
  const { editor, model } = bench;
  await editor.setSettings({ 'tracefix.provider': 'ollama' });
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

test('a profile is a bar chart, and its fix is shown with the same measurement before and after', async () => {
  const { editor, model } = bench;
  await editor.setSettings({ 'tracefix.provider': 'ollama' });
  const search = slow.split('\n')[1];
  const replace = '    first = {name: index for index, name in reversed(list(enumerate(names)))}\n';
  model.enqueue(
    analysisReply({ rootCause: 'Every name searches the list before it.' }),
    editsReply([
      {
        kind: 'replace',
        path: 'slow.py',
        search,
        replace: replace + search.replace('name in names[:index]', 'first[name] < index'),
      },
    ]),
  );
  await editor.runCommand('Tracefix: Profile CPU');
  await bench.answer('Profile CPU', 'python slow.py');
  await bench.click('Run and measure');
  const hottest = editor.panel.getByRole('list', { name: 'Where the time goes' }).getByRole('listitem').first();
  await hottest.getByRole('link', { name: /slow\.py:[12]/ }).click();
  await editor.page.locator('.tab.active', { hasText: 'slow.py' }).waitFor();
  expect(await hottest.innerText()).toMatch(/duplicates|listcomp/);
  await editor.screenshot('profile');
  await bench.click('Debug with AI');
  await editor.panel.getByRole('list', { name: 'Before and after' }).waitFor();
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await editor.screenshot('faster');
});

test('a hang shows the thread and the line where it is stuck', async () => {
  const { editor } = bench;
  // While a file uses threads, every verification repeats its runs.
  bench.writeForThisJourney({
    'stuck.py': 'import threading\n\nlock = threading.Lock()\nlock.acquire()\nlock.acquire()\n',
  });
  await editor.runCommand('Tracefix: Find a Hang');
  await bench.answer('Find a Hang', 'python stuck.py');
  await bench.click('Run and measure');
  await bench.sees(/Deadlock[^]*MainThread[^]*stuck\.py:5[^]*Debug with AI/);
  await editor.panel.getByRole('listitem').getByRole('link', { name: 'stuck.py:5' }).waitFor();
  await editor.screenshot('hang');
});

test('a reload keeps mutes, failures and a described problem that awaits its model, and says which terminal is not watched', async () => {
  const { editor, model } = bench;
  await editor.setSettings({ 'tracefix.provider': 'ollama' });
  const edits = [{ path: 'coupon.py', search: 'price * coupon', replace: 'price * (1 - coupon)' }];
  model.enqueue(
    toolReply('note', {
      finding: 'The price is multiplied by the coupon',
      confidence: 'medium',
      files: ['coupon.py:2'],
    }),
    toolReply('ask_user', { question: 'Is a coupon the share taken off?' }),
    toolReply('try_patch', { rootCause: 'The share taken off is charged.', confidence: 'certain', edits }),
    JSON.stringify({ test: 'from coupon import total\n\nassert total(200, 0.1) == 180\n' }),
    { text: '', fault: 'stall' },
    'Only coupon.py:2 uses it.',
  );
  await editor.runInTerminal('clear; python repeated.py');
  await bench.click('Mute');
  await bench.pick('Mute this error');
  await bench.sees(/No failures[^]*1 muted/);
  await editor.runInTerminal('python -m pytest -q rates/check_rates.py');
  await editor.runInTerminal('python coupon.py');
  await bench.captured(2);
  await editor.startInTerminal('python waits.py');

  await editor.runCommand('Tracefix: Describe a Problem');
  await editor.panel.getByLabel('What goes wrong?').fill('The total is wrong with a coupon');
  await bench.click('Attach a file, log or screenshot');
  await bench.pick('checkout.log');
  await bench.button('Remove checkout.log').waitFor();
  await bench.click('Debug with AI');
  await bench.sees(/Is a coupon the share taken off\?[^]*Confidence: medium/);
  await editor.screenshot('question');
  await editor.panel.getByLabel('Your answer').fill('Yes, 0.1 is a tenth off.');
  await bench.click('Answer');
  await bench.click("Don't run");
  await bench.button('Accept').waitFor();
  expect(model.requests[0].text).toContain('checkout charged 20');
  expect(model.requests[2].text).toContain('0.1 is a tenth off');
  await editor.panel.getByLabel('Ask a follow-up').fill('Is it used elsewhere?');
  await bench.click('Ask');
  await bench.sees(/Waiting for ollama: scripted \(\d+ s\)/);
  await editor.screenshot('waiting');

  await editor.reload();
  await expect
    .poll(() => bench.statusItem().allInnerTexts())
    .toEqual([expect.stringMatching(/2 failures.*1 not watched/s)]);
  await bench.showPanel();
  await bench.sees(/Out of date[^]*The share taken off is charged[^]*1 - coupon[^]*4 model calls/);
  expect(await editor.panel.getByLabel('Ask a follow-up').inputValue()).toBe('Is it used elsewhere?');
  await bench.click('Ask');
  await bench.sees(/Only coupon\.py:2 uses it[^]*5 model calls/);
  await bench.click('More');
  await bench.click('Verify with a command…');
  await editor.panel.getByRole('textbox', { name: 'Command' }).fill('python coupon.py');
  await bench.click('Run and verify');
  await expect.poll(bench.verdict).toMatch(/^\s*Verified/);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await bench.click('Export as Markdown');
  await editor.page
    .locator('.view-line', { hasText: /total.is.wrong.with.a.coupon/ })
    .first()
    .waitFor();

  await bench.click(/Failures \(2\)/);
  await editor.newTerminal();
  await editor.runInTerminal('python repeated.py');
  await bench.sees(/cannot see what runs[^]*AssertionError\s+coupon\.py:6[^]*40 tests fail with this error/);
  await bench.captured(2);
  await editor.screenshot('reloaded');
  await bench.click(/The total is wrong with a coupon/);
  await bench.click('Undo');
  await expect.poll(() => bench.read('coupon.py')).toBe(coupon);
});
