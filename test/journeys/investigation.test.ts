import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { analysisReply, editsReply, toolReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const server = `from flask import Flask, request

app = Flask(__name__)


@app.get("/average")
def average():
    scores = request.args.getlist("score", type=int)
    return {"average": sum(scores) / len(scores)}


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=0)
`;
const serverTest = `import unittest

from web import app


class AverageTest(unittest.TestCase):
    def test_no_scores(self):
        app.testing = True
        self.assertEqual(app.test_client().get("/average").json, {"average": None})
`;
const coupon = `def total(price, coupon):
    return price * coupon


if __name__ == "__main__":
    assert total(200, 0.1) == 180
`;
const slow = `def duplicates(names):
    return [name for index, name in enumerate(names) if name in names[:index]]


print(len(duplicates([str(number % 9000) for number in range(10000)])))
`;

const bench = useWorkbench({
  provider: 'ollama',
  files: {
    'web.py': server,
    'coupon.py': coupon,
    'slow.py': slow,
    'stuck.py': 'import threading\n\nlock = threading.Lock()\nlock.acquire()\nlock.acquire()\n',
    'checkout.log': 'checkout charged 20 for a cart of 200\n',
    'crash.py': 'def price(item):\n    return item["prise"]\n\n\nprint(price({"price": 250, "title": "tea"}))\n',
  },
});

async function crashAndDebug(file: string) {
  await bench.editor.runInTerminal(`clear; python ${file}`);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
}

/** What decorations add at the ends of the open file's lines. */
const inlineValues = () =>
  bench.editor.page.evaluate<string>(
    `[...document.querySelectorAll('.view-line span')].map((span) => getComputedStyle(span, '::after').content).join()`,
  );

test('a recorded crash shows its values in the panel, on its line and in the debug view', async () => {
  const { editor } = bench;
  await editor.setSettings({ 'tracefix.provider': 'none' });
  await crashAndDebug('crash.py');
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

test('a GET from the log of a running Flask server is sent again, and its fix gets a regression test', async () => {
  const { editor, model } = bench;
  await editor.setSettings({ 'tracefix.provider': 'ollama' });
  const search = '    return {"average": sum(scores) / len(scores)}';
  model.enqueue(
    analysisReply({ rootCause: 'A request with no scores divides by zero.' }),
    editsReply([
      {
        kind: 'replace',
        path: 'web.py',
        search,
        replace: `    if not scores:\n        return {"average": None}\n${search}`,
      },
    ]),
    JSON.stringify({ test: serverTest }),
  );
  await editor.runInTerminal('clear');
  await editor.startInTerminal('python web.py');
  await expect.poll(editor.terminalText).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(await editor.terminalText())!;
  expect((await fetch(`${address}/average`)).status).toBe(500);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('Then send GET /average');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified[^]*GET \/average now succeeds/);
  await bench.click(/Write a Regression Test/);
  await bench.sees(/test_no_scores/);
  expect(await bench.verdict()).toMatch(/^\s*Verified[^]*fails without the fix and passes with it/);
  await editor.screenshot('regression-test');
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  const testFile = await editor.panel
    .getByRole('region', { name: 'Regression test' })
    .locator('.file .grow')
    .innerText();
  expect(existsSync(path.join(bench.folder, testFile.replace(' (new)', '')))).toBe(true);
  await editor.typeInTerminal('');
  await editor.page.keyboard.press('Control+c');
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
  await editor.runCommand('Tracefix: Find a Hang');
  await bench.answer('Find a Hang', 'python stuck.py');
  await bench.click('Run and measure');
  await bench.sees(/Deadlock[^]*MainThread[^]*stuck\.py:5[^]*Debug with AI/);
  await editor.panel.getByRole('listitem').getByRole('link', { name: 'stuck.py:5' }).waitFor();
  await editor.screenshot('hang');
});

test('a description is investigated with a question, and goes on after a reload', async () => {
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
    'Only coupon.py:2 uses it.',
  );
  await editor.runInTerminal('clear; python coupon.py');
  await bench.captured(1);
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

  await editor.reload();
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

  await bench.click(/Failures \(1\)/);
  await bench.sees(/AssertionError\s+coupon\.py:6/);
  await editor.screenshot('saved');
  await bench.click(/The total is wrong with a coupon/);
  await bench.click('Undo');
  await expect.poll(() => bench.read('coupon.py')).toBe(coupon);
});
