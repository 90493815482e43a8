import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { errorReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const bench = useWorkbench({ provider: 'ollama', files: { 'test_cart.py': 'def test_total():\n    assert True\n' } });
const textOf = (selector: string) => async () =>
  (await bench.editor.page.locator(selector).allInnerTexts()).join('\n').replaceAll('\u00a0', ' ');

/** The editor shows no toast for a fourth notification within 800 ms, and no person answers that fast. */
async function tryAgain() {
  await sleep(1000);
  await bench.editor.page.getByRole('button', { name: 'Try Again' }).click();
}

test('the picker finds Ollama, says what a model offers, downloads another and tests it', async () => {
  const { editor, model } = bench;
  await editor.runCommand('Tracefix: Connect a Model');
  await bench.pick(`1 model at ${model.url}`);
  await expect.poll(textOf('.quick-input-list')).toMatch(/scripted\s*16,384 tokens of context, tools, vision/);
  await bench.pick('Download a model');
  await bench.answer('The model to download', 'absent');
  await expect.poll(textOf('.notification-list-item-message')).toContain('found no model named "absent"');
  await tryAgain();
  model.enqueue(...Array(3).fill(errorReply(500, 'out of memory')), 'OK');
  await bench.answer('The model to download', 'coder:7b');
  await expect.poll(textOf('.notification-list-item-message')).toContain('out of memory');
  await tryAgain();
  await bench.sees('Model: coder:7b (ollama)');
  expect(model.lookUps.findLast(({ path }) => path === '/api/pull')?.body.name).toBe('coder:7b');
});

test('the doctor reports on terminals, tools and the model', async () => {
  const { editor, model } = bench;
  await editor.runInTerminal('python --version');
  await editor.runCommand('Tracefix: Doctor');
  const report = textOf('.editor-instance .view-lines');
  await expect.poll(report).toMatch(/ok +Terminals +Tracefix sees failures/);
  for (const line of [/ok +Python +3\./, /ok +Tests .*pytest/, /ok +Model +ollama/, /ok +Context +16,384/]) {
    expect(await report()).toMatch(line);
  }
  await editor.screenshot('doctor');
  expect(model.requests).toEqual([]);
});
