import { expect, test } from 'vitest';
import { roundingFix, roundingHistory } from '../support/repository';
import { analysisReply, editsReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

let culprit = '';
const bench = useWorkbench({
  provider: 'ollama',
  files: {},
  prepare: (folder) => void (culprit = roundingHistory(folder)),
});

test('a regression eight commits back is named with no model, and fixed with one', async () => {
  const { editor, model } = bench;
  await editor.setSettings({ 'tracefix.provider': 'none' });
  await editor.runInTerminal('clear; python -B check.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  const changed = editor.panel.getByRole('region', { name: 'What changed' });
  await changed.waitFor();
  // On a busy machine the search does not fit in its time, and is offered.
  if (await bench.button('Find what changed').isVisible()) await bench.click('Find what changed');
  await bench.sees(`The failure came in with commit ${culprit.slice(0, 7)} ("Tidy the money code").`);
  expect(await changed.innerText()).toMatch(/money\.py[^]*rounding=ROUND_HALF_UP/);
  await editor.panel.getByRole('group', { name: /^Undo this part of commit/ }).waitFor();
  await editor.screenshot('what-changed');

  await editor.setSettings({ 'tracefix.provider': 'ollama' });
  model.enqueue(analysisReply({ rootCause: 'It rounds half to even.' }), editsReply([roundingFix]));
  await bench.click('Try again');
  expect(await bench.verdict()).toContain('Verified');
  expect(model.requests[0]!.text).toContain('-    return Decimal(amount).quantize(CENT, rounding=ROUND_HALF_UP)');
  await editor.screenshot('what-changed-fixed');
  await bench.click('Accept');
  await expect.poll(() => bench.read('money.py')).toContain(roundingFix.replace);
});
