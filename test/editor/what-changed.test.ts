import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../src/system/limits';
import { change, commit, roundingFix, roundingHistory } from '../support/repository';
import { analysisReply, editsReply } from '../support/scripted-model';
import { openWindow, until } from './review-window';

const rates = (value: number) => ({ 'rates.py': `def rate():\n    return ${value}\n` });
const main = { 'main.py': 'from rates import rate\n\nassert rate() == 20\n' };

function searchUnaskedFor(ms: number) {
  const { unaskedBisectMs } = limits;
  onTestFinished(() => void Object.assign(limits, { unaskedBisectMs }));
  Object.assign(limits, { unaskedBisectMs: ms });
}

test('a regression eight commits back is named with no model, and fixed with one', async () => {
  searchUnaskedFor(100_000);
  const replies = [analysisReply({ rootCause: 'It rounds half to even.' }), editsReply([roundingFix])];
  const window = await openWindow({ files: {}, replies });
  const culprit = roundingHistory(window.root).slice(0, 7);
  vi.spyOn(window.host.models, 'open').mockResolvedValueOnce({ model: null, secrets: [] });
  const { consent, send } = window.start(await window.crash('python -B check.py'));
  const { whatChanged, choices } = await consent('run');
  expect(whatChanged?.findings).toEqual([`The failure came in with commit ${culprit} ("Tidy the money code").`]);
  expect(JSON.stringify(whatChanged?.files)).toMatch(/money\.py.*rounding=ROUND_HALF_UP/);
  expect(choices).toMatchObject([{ label: `Undo this part of commit ${culprit}` }]);

  expect((await send('retry')).verdict?.outcome).toBe('verified');
  expect(window.model.requests[0].text).toContain('-    return Decimal(amount).quantize(CENT, rounding=ROUND_HALF_UP)');
  await send('accept');
  expect(window.read('money.py')).toContain(roundingFix.replace);
});

test('a slow search is offered, can be cancelled, and ends in an undo that is verified and saved', async () => {
  searchUnaskedFor(1);
  const window = await openWindow({ files: { 'rates.py': 'RATE = 20\n\n\ndef rate():\n    return RATE\n', ...main } });
  commit(window.root, 'Start', {});
  commit(window.root, 'Take a share', { 'rates.py': 'RATE = 20\n\n\ndef rate():\n    return RATE / 100\n' });
  const { consent, send, post, review } = window.start(await window.crash('python -B main.py'));
  const offer = expect.stringContaining('earlier commits');
  expect((await consent('run')).whatChanged).toMatchObject({ findings: [], offer });

  void post('bisect');
  await until(() => review.view.phase === 'working');
  expect(await send('cancel')).toMatchObject({ phase: 'review', whatChanged: { offer } });

  const found = { findings: [expect.stringContaining('Take a share')], files: [{ path: 'rates.py' }], offer: null };
  expect((await send('bisect')).whatChanged).toMatchObject(found);
  expect(await send('choose', { index: 0 })).toMatchObject({ whatChanged: found, files: [{ path: 'rates.py' }] });
  expect((await window.reopen()).review.view).toMatchObject({ whatChanged: found, verdict: { outcome: 'verified' } });
});

test("the user's own changes are proved by a test that is among them", async () => {
  const window = await openWindow({ files: rates(2) });
  commit(window.root, 'Start', {});
  change(window.root, { 'test_rate.py': main['main.py'] });
  const capture = await window.crash('python -B test_rate.py');
  change(window.root, { 'rates.py': 'def rate():\n    return 2 * 10\n' });
  const { verdict } = await window.start(capture, 'ownChanges').consent('run');
  expect(verdict?.checks.slice(0, 2)).toMatchObject([{ status: 'passed' }, { status: 'passed' }]);
});
