import { readFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { commit } from '../support/repository';
import { useWorkbench } from './workbench';

const pythonTypo =
  'def total(prices):\n    subtotal = sum(prices)\n    return subtotl * 2\n\n\nprint("total", total([1, 2]))\n';
const nodeTypo =
  'function greet(name) {\n  const greeting = `Hello, ${name}`;\n  return greting;\n}\nconsole.log(greet("Ada"));\n';
const traceback = (file: string) =>
  `Traceback (most recent call last):\n  File "${file}", line 6, in <module>\n    print("total", total([1, 2]))\n` +
  `  File "${file}", line 3, in total\n    return subtotl * 2\nNameError: name 'subtotl' is not defined\n`;

const bench = useWorkbench({
  files: {
    'action.py': pythonTypo,
    'pasted.py': pythonTypo,
    'blind.py': pythonTypo,
    'menu.js': nodeTypo,
    'link.js': nodeTypo,
    'selection.js': nodeTypo,
    'report.txt': traceback('/app/pasted.py'),
    'server.log': `web-1  | started\n${traceback('/srv/pasted.py').replace(/^(?=.)/gm, 'web-1  | ')}`,
    'typed/tsconfig.json':
      '{ "compilerOptions": { "strict": true, "skipLibCheck": true, "types": [], "lib": ["es5"] } }',
    'typed/area.ts': 'export function area(width: number): number {\n  return widht * 2;\n}\n',
  },
  settings: { 'terminal.integrated.profiles.linux': { bash: { path: 'bash' }, sh: { path: 'sh' } } },
});

async function chooseCodeAction() {
  const { page } = bench.editor;
  const action = page.locator('.action-widget .monaco-list-row', { hasText: 'Debug with AI' }).first();
  await expect
    .poll(async () => {
      await page.keyboard.press('Escape');
      await page.keyboard.press('Control+.');
      return action.waitFor({ timeout: 2000 }).then(
        () => true,
        () => false,
      );
    })
    .toBe(true);
  // The widget ignores the pointer until it moves.
  const box = (await action.boundingBox())!;
  await page.mouse.move(box.x + 30, box.y + 8, { steps: 3 });
  await page.mouse.click(box.x + 32, box.y + 8);
}

async function goTo(file: string, line: number, column: number) {
  await bench.editor.openFile(file);
  await bench.editor.page.keyboard.press('Control+g');
  await bench.answer('', `:${line}:${column}`);
}

// First, since the command would also offer a failure that another journey has got past.
test("the user's uncommitted change is judged against the captured failure", async () => {
  const { editor } = bench;
  bench.writeForThisJourney({ 'mine.py': 'print("total " + 3)\n' });
  commit(bench.folder, 'Start', {});
  onTestFinished(() => rmSync(`${bench.folder}/.git`, { recursive: true }));
  await editor.runInTerminal('python mine.py');
  await bench.captured(1);
  bench.write({ 'mine.py': 'print("total " + str(3))\n' });
  await editor.runCommand('Verify Uncommitted Changes');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.sees(/Your changes[^]*str\(3\)/);
  expect(await bench.button('Accept').count()).toBe(0);
});

test('the code action fixes a typo with no model, and the program then runs', async () => {
  const { editor } = bench;
  expect(await editor.runInTerminal('python action.py')).toBe(1);
  await bench.captured(1);
  expect(await editor.page.locator('.notification-toast').count()).toBe(0);
  await goTo('action.py', 3, 14);
  await editor.page.locator('.squiggly-error').waitFor();
  await editor.screenshot('list');
  await chooseCodeAction();
  await bench.sees('Tracefix asks for permission before a run on the copy');
  await editor.screenshot('consent');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(bench.read('action.py')).toBe(pythonTypo);

  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  expect(bench.read('action.py')).toBe(pythonTypo.replace('subtotl', 'subtotal'));
  await editor.page.locator('.squiggly-error').waitFor({ state: 'detached' });
  expect(await editor.runInTerminal('python action.py')).toBe(0);
  expect(await editor.terminalText()).toContain('total 6');
  await bench.statusItem().waitFor({ state: 'hidden' });

  await bench.click('Undo');
  await bench.button('Accept').waitFor();
  expect(bench.read('action.py')).toBe(pythonTypo);
});

test("the terminal's menu takes its captured failure, and the answer to run is remembered", async () => {
  await bench.editor.runInTerminal('node menu.js');
  await bench.rightClickTerminal('Debug with AI');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.click('Reject');
  await bench.sees('Rejected. The fix was not applied.');
  expect(bench.read('menu.js')).toBe(nodeTypo);

  await bench.click(/Failures \(1\)/);
  await bench.click('Debug with AI');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
});

test('a link on the error line starts it, and declining to run leaves the patch unverified', async () => {
  const { editor } = bench;
  await editor.runInTerminal('clear; node link.js 2>&1 | head -7');
  await bench.captured(1);
  const box = (await editor.page
    .locator('.terminal-wrapper.active .xterm-rows > div', { hasText: /^ReferenceError/ })
    .boundingBox())!;
  await editor.page.mouse.move(box.x + 60, box.y + box.height / 2, { steps: 5 });
  await editor.page.locator('.monaco-hover', { hasText: 'Debug with AI' }).waitFor();
  await editor.page.keyboard.down('Control');
  await editor.page.mouse.click(box.x + 60, box.y + box.height / 2);
  await editor.page.keyboard.up('Control');
  await bench.click("Don't run");
  expect(await bench.verdict()).toMatch(/Unverified: you chose not to run/);
});

test('the terminal selection is read, and the clipboard is put back', async () => {
  const { editor } = bench;
  await editor.newTerminal();
  await editor.runInTerminal('node selection.js');
  await editor.page.evaluate('navigator.clipboard.writeText("my own text")');
  await editor.runCommand('Terminal: Select All');
  await bench.rightClickTerminal('Debug Selection with AI');
  await bench.sees(/Failures \(1\)[^]*selection\.js:3/);
  expect(await editor.page.evaluate('navigator.clipboard.readText()')).toBe('my own text');
});

test('a traceback selected in an editor is mapped from its container, and a typed command verifies it', async () => {
  const { editor } = bench;
  await editor.openFile('report.txt');
  await editor.page.keyboard.press('Control+a');
  await editor.page
    .locator('.editor-instance .view-line')
    .first()
    .click({ button: 'right', position: { x: 20, y: 5 } });
  await bench.chooseFromMenu('Debug with AI');
  expect(await bench.verdict()).toMatch(/Unverified: the text came with no command/);
  await bench.sees(/pasted\.py:3[^]*Check by hand/);
  await bench.click('Verify with a command…');
  await editor.panel.getByRole('textbox', { name: 'Command' }).fill('python pasted.py');
  await bench.click('Run and verify');
  await expect.poll(bench.verdict).toMatch(/^\s*Verified/);
});

test('the palette takes the selection when nothing was captured, and else offers a paste box', async () => {
  const { editor } = bench;
  await editor.openFile('report.txt');
  await editor.page.keyboard.press('Control+a');
  await bench.debugLatest();
  await bench.sees(/pasted\.py:3\s+Selected text/);

  await editor.runCommand('View: Close All Editors');
  await editor.runCommand('Tracefix: Debug with AI');
  const box = editor.panel.getByLabel('Paste a traceback or log');
  await box.fill('All 12 checks passed, no errors.');
  await box.press('Control+Enter');
  await bench.sees(/No failure was found.*Use the whole traceback/);
  expect(await box.inputValue()).toBe('All 12 checks passed, no errors.');

  await box.fill(traceback('/opt/elsewhere/billing.py'));
  await box.press('Control+Enter');
  await bench.sees(/billing\.py, which is outside this workspace/);

  await box.fill(traceback('C:\\work\\shop\\pasted.py'));
  await box.press('Control+Enter');
  await bench.sees(/pasted\.py:3\s+Pasted text/);
});

test('a log file in the Explorer is read', async () => {
  const { editor } = bench;
  await editor.runCommand('View: Show Explorer');
  await editor.page.getByRole('treeitem', { name: 'server.log' }).click({ button: 'right' });
  await bench.chooseFromMenu('Debug with AI');
  await bench.sees(/pasted\.py:3\s+server\.log/);
});

test("a type error in the Problems panel is verified with the project's checker", async () => {
  await goTo('typed/area.ts', 2, 12);
  await bench.editor.page.locator('.squiggly-error').waitFor();
  await chooseCodeAction();
  expect(await bench.editor.panel.getByRole('textbox', { name: 'Command' }).inputValue()).toContain('tsc --noEmit');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await bench.click('Accept');
  await expect.poll(() => readFileSync(`${bench.folder}/typed/area.ts`, 'utf8')).toContain('return width * 2');
});

test('a terminal with no shell integration is called unseen, and Run with Tracefix stands in', async () => {
  const { editor } = bench;
  await editor.setSettings({ 'terminal.integrated.defaultProfile.linux': 'sh' });
  await editor.newTerminal();
  await expect.poll(editor.terminalText).toMatch(/^[#$]$/);
  await editor.page.evaluate('navigator.clipboard.writeText("untouched")');
  await editor.typeInTerminal('python blind.py');
  await expect.poll(editor.terminalText).toContain('NameError');
  await bench.rightClickTerminal('Debug with AI');
  await bench.sees('Tracefix cannot see this terminal');
  expect(await editor.page.evaluate('navigator.clipboard.readText()')).toBe('untouched');

  await bench.click('Run with Tracefix');
  await bench.answer('The command to run', 'python blind.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
});
