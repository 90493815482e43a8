import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { repositoryRoot } from '../../../scripts/commands';
import { openBrowser } from '../../support/editor/browser';
import { openPanel, themes, type Theme } from './page';
import { fullList, states } from './states';
import variables from './theme-variables.json';

let browser: Awaited<ReturnType<typeof openBrowser>>;
let page: Page;
let panel: Awaited<ReturnType<typeof openPanel>>;

beforeAll(async () => {
  browser = await openBrowser();
  page = browser.page;
  panel = await openPanel(page);
});
beforeEach(async ({ task }) => {
  await page.setViewportSize({ width: 300, height: 700 });
  // Looking at a state changes nothing, so those tests share a page.
  const onlyLooks = task.name.includes('fits 300 px') && page.url() !== 'about:blank';
  await (onlyLooks ? panel.setTheme('dark') : panel.load());
});
afterAll(() => browser?.close());

const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
const focusedText = () => page.evaluate<string>('document.activeElement.ariaLabel ?? document.activeElement.innerText');

/** As tall as the content, so that the decision bar covers nothing. */
async function screenshot(name: string, width: number) {
  await page.setViewportSize({ width, height: 400 });
  await page.setViewportSize({ width, height: await page.evaluate<number>('document.documentElement.scrollHeight') });
  await page.screenshot({ path: path.join(repositoryRoot, '.test-output/panel', `${name}.png`) });
}

async function tabTo(text: string) {
  for (let stops = 0; !(await focusedText()).trim().startsWith(text); stops++) {
    expect(stops, `tab stops before "${text}"`).toBeLessThan(40);
    await page.keyboard.press('Tab');
  }
}

test.each(Object.entries(states))(
  'the %s state fits 300 px, and axe-core finds nothing serious in any theme',
  async (name, state) => {
    await panel.show(state);
    await screenshot(name, 300);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(300);
    expect.soft(await panel.violations()).toEqual([]);
    for (const theme of Object.keys(themes).slice(1) as Theme[]) {
      await panel.setTheme(theme);
      await screenshot(`${name}-${theme}`, 760);
      expect.soft(await panel.violations(['color-contrast', 'link-in-text-block']), theme).toEqual([]);
    }
  },
);

test('a verdict leads, passed checks are folded, and one with nothing to check has no tick', async () => {
  await panel.show(states.verified);
  expect(await page.locator('article').innerText()).toMatch(/Verified: the crash is gone[^]*750[^]*CAUSE[^]*FIX/i);
  expect(await page.getByRole('img', { name: 'passed' }).count()).toBe(0);
  await button('4 checks passed').click();
  expect(await page.getByRole('img', { name: 'passed' }).count()).toBe(4);
  expect(await page.getByRole('img', { name: 'nothing to check' }).count()).toBe(1);
});

test('no state has two primary buttons, and other ways to go on are out of sight until asked for', async () => {
  const primaries = () => page.locator('button.primary').allInnerTexts();
  for (const [name, state] of Object.entries(states)) {
    await panel.show(state);
    expect((await primaries()).length, name).toBeLessThanOrEqual(1);
  }
  await panel.show(states['no-rule']);
  expect(await primaries()).toEqual(['Connect a model']);
  const crowded = { stale: true, canVerifyInTerminal: true, problem: states.error.review!.problem };
  await panel.show({ ...states.verified, review: { ...states.verified.review!, ...crowded } });
  const offered = () => page.getByRole('group', { name: 'Decision' }).getByRole('button').allInnerTexts();
  expect(await primaries()).toEqual(['Verify again']);
  expect(await offered()).toEqual(['Verify again', 'Accept', 'Reject', 'Revise', 'More']);
  await button('More').click();
  expect((await offered()).slice(-2)).toEqual(["Use this terminal's environment", 'Try again']);
});

test('every theme variable in the style sheet is one that the editor sets', () => {
  const used = readFileSync(path.join(repositoryRoot, 'dist/webview/main.css'), 'utf8').match(/--vscode-[\w-]+/g);
  expect(Object.keys(variables)).toEqual(expect.arrayContaining([...new Set(used)]));
});

test('a diff has colours, marks the changed word, and is not misled by a docstring that it starts in', async () => {
  await panel.show(states.verified);
  expect(await page.locator('.line mark').allInnerTexts()).toEqual(['prise', 'price']);
  expect(await page.locator('.line.added .hljs-keyword').allInnerTexts()).toEqual(['for', 'in']);
  expect(await page.locator('.line .hljs-string').first().innerText()).toContain('A coupon takes');
  await page.locator('.line.added .numbers').click();
  expect(await panel.lastSent()).toEqual({ kind: 'open', reviewId: 'review-1', file: 0, line: 8 });
});

test("places in the cause and in the program's output are links, and unknown ones are not", async () => {
  await panel.show(states.hang);
  expect(await page.getByRole('link', { name: 'threading.py' }).count()).toBe(0);
  await panel.show(states.verified);
  await page.getByRole('link', { name: 'main.py:12' }).click();
  expect(await panel.lastSent()).toMatchObject({ kind: 'open', file: 1, line: 12 });
  await button(/^Output before/).click();
  await page.getByRole('link', { name: '"/srv/shop/cart.py", line 7' }).click();
  expect(await panel.lastSent()).toMatchObject({ kind: 'open', file: 2, line: 7 });
});

test('the keyboard alone goes from the list through the values to Accept', async () => {
  await panel.show(states.list);
  await page.keyboard.press('Tab');
  await tabTo('Debug with AI');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  expect(await panel.lastSent()).toEqual({ kind: 'debug', entryId: '1' });
  await panel.show(states.waiting);
  expect(await focusedText()).toBe("KeyError: 'prise'");
  await tabTo('item');
  for (const key of ['ArrowRight', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
  expect(await focusedText()).toContain("title 'Green tea'");
  await page.keyboard.press('ArrowLeft');
  expect(await focusedText()).toMatch(/^\s*item/);
  await panel.show(states.verified);
  // The focus has to go somewhere, and Enter there must not accept a patch that nobody has read.
  await page.keyboard.press('Enter');
  expect(await panel.lastSent()).toMatchObject({ kind: 'debug' });
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await panel.lastSent()).toEqual({ kind: 'accept', reviewId: 'patch-1' });
});

test('deleting a saved investigation asks first, and Escape keeps it', async () => {
  await panel.show(states.list);
  await button('Delete').first().press('Enter');
  await page.keyboard.press('Enter');
  expect(await panel.lastSent()).toEqual({ kind: 'ready' });
  await page.keyboard.press('Escape');
  expect(await focusedText()).toContain('Verified, accepted');
  for (const key of ['Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await panel.lastSent()).toEqual({ kind: 'forget', savedId: 'saved-0' });
});

test('Revise with no model says so before it takes a note', async () => {
  await panel.show({ ...states.verified, review: { ...states.verified.review!, hasModel: false } });
  await button('Revise').click();
  await button('Connect a model').waitFor();
  expect(await page.getByRole('textbox').count()).toBe(0);
});

test('a run that would reach outside the copy says where, and can be refused', async () => {
  await panel.show(states.access);
  expect(await page.locator('#app').innerText()).toMatch(
    /Let this run reach outside the copy\?\s+.*connects to localhost/,
  );
  await button("Don't allow").click();
  expect(await panel.lastSent()).toEqual({ kind: 'answerAccess', reviewId: 'patch-1', answer: 'no' });
});

test('what changed shows its commit and lines, with the undo and another try', async () => {
  await panel.show(states['what-changed']);
  expect(await page.getByRole('region', { name: 'What changed' }).innerText()).toMatch(/3f2a91c[^]*cart\.py[^]*prize/);
  await page.getByRole('group', { name: /^Undo this part of commit/ }).waitFor();
  await button('Try again').click();
  expect(await panel.lastSent()).toEqual({ kind: 'retry', reviewId: 'patch-1' });
});

test('a regression test is offered, and then shown apart from the fix', async () => {
  await panel.show(states.verified);
  await button(/Write a Regression Test/).click();
  expect(await panel.lastSent()).toEqual({ kind: 'writeTest', reviewId: 'patch-1' });
  await panel.show(states.opinion);
  const shown = await page.getByRole('region', { name: 'Regression test' }).innerText();
  expect(shown).toMatch(/tests\/test_cart\.py \(new\)[^]*test_total/);
});

test('an interrupted investigation keeps its text, does not claim that nothing was sent, and is listed so', async () => {
  await panel.show(states.interrupted);
  const shown = await page.locator('#app').innerText();
  expect(shown).toMatch(/Traceback[^]*KeyError: 'prise'[^]*Interrupted/);
  expect(shown).not.toContain('Nothing was sent');
  await panel.show(states.list);
  expect(await page.getByRole('list', { name: 'Saved investigations' }).innerText()).toContain('Interrupted');
});

test('a silent model is named, with the time so far', async () => {
  const waiting = { id: '1', model: 'qwen3', patienceMs: 600_000 };
  await panel.show({ ...states.waiting, review: { ...states.waiting.review!, draft: '', waiting } });
  expect(await page.getByRole('timer').innerText()).toMatch(/^Waiting for qwen3 \(\d+ s\)/);
});

test("a hang's summary shows its names as code", async () => {
  await panel.show(states.hang);
  expect(await page.getByRole('status').locator('code').allInnerTexts()).toEqual(['reserve']);
});

test("a model's markup stays text", async () => {
  const rootCause = '<img src="a.png"> ![b](b.png) [c](command:workbench.action.quit)';
  await panel.show({
    ...states.verified,
    review: { ...states.verified.review!, diagnosis: { rootCause, manualChecks: [] } },
  });
  expect(await page.locator('#app').innerText()).toContain(rootCause);
  expect(await page.locator('#app img, #app a').count()).toBe(0);
});

test('a half-typed note and an opened fold survive a reload', async () => {
  await panel.show(states.verified);
  await button('Values at the crash').click();
  await button('Revise').click();
  await page.getByLabel('What should be different?').fill('Keep the old key too');
  await panel.load({ keep: true });
  await panel.show(states.verified);
  expect(await page.getByLabel('What should be different?').inputValue()).toBe('Keep the old key too');
  expect(await page.getByRole('tree').count()).toBe(1);
});

test('a pasted screenshot is attached, and a refusal scrolls into sight', async () => {
  await panel.show(states.verified);
  await page.getByLabel('Ask a follow-up').focus();
  await page.evaluate(`{
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(['pixels'], 'image.png', { type: 'image/png' }));
    document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  }`);
  await expect.poll(panel.lastSent).toEqual({ kind: 'pastedImage', base64: btoa('pixels') });
  expect(await page.evaluate('scrollY')).toBeGreaterThan(200);
  await panel.show({ ...states.verified, notice: { message: 'It cannot be attached.', actions: [], tone: 'error' } });
  await expect.poll(async () => (await page.getByRole('alert').boundingBox())?.y).toBeGreaterThanOrEqual(0);
});

test('a 2,000-line diff builds only the rows near the screen, and a new state touches none of them', async () => {
  const state = states['long-diff'];
  await panel.show(state);
  await button('Show all 2,000 lines').click();
  await page.locator('.far').first().waitFor();
  expect(await page.locator('.line').count()).toBeLessThan(300);
  await page.keyboard.press('End');
  await page.locator('.line.added', { hasText: 'rate999' }).waitFor();
  await page.evaluate(`window.firstRow = document.querySelector('.line')`);
  await panel.show({ ...state, review: { ...state.review!, stale: true } });
  expect(await page.evaluate(`firstRow === document.querySelector('.line')`)).toBe(true);
});

test('a full list keeps the focused row when a failure arrives above it', async () => {
  await panel.show({ ...fullList, entries: fullList.entries.slice(1) });
  await button('Debug with AI').first().press('End');
  await panel.show(fullList);
  await page.keyboard.press('Enter');
  expect(await panel.lastSent()).toEqual({ kind: 'debug', entryId: '199' });
});

test('an indented line too long for the panel starts beside its number', async () => {
  const state = states['long-diff'];
  const text = '  response.send(request.query.amount.toFixed(2));';
  const hunks = [{ lines: [{ kind: 'added' as const, text, before: 1, after: 1 }] }];
  await panel.show({ ...state, review: { ...state.review!, files: [{ path: 'server.js', hunks }] } });
  const [sign, word] = await Promise.all(
    [page.locator('.line .sign'), page.locator('.line').getByText('send', { exact: true })].map((part) =>
      part.boundingBox(),
    ),
  );
  expect(Math.abs(word!.y - sign!.y)).toBeLessThan(5);
  expect(await page.locator('.line .text').textContent()).toBe(text);
});

test.each([
  ['consent', 'Command'],
  ['question', 'Your answer'],
] as const)('what is typed at a %s is stored only while it is asked', async (state, label) => {
  await panel.show(states[state]);
  await page.getByRole('textbox', { name: label }).fill('TOKEN=blue-staple-77 npm test');
  expect(await page.evaluate('sessionStorage.state')).toContain('blue-staple-77');
  await panel.show(states.verified);
  await expect.poll(() => page.evaluate('sessionStorage.state')).not.toContain('blue-staple-77');
});
