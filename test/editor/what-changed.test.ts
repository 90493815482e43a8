import { expect, onTestFinished, test, vi } from 'vitest';
import { investigate } from '../../src/engine/api/investigate';
import { limits } from '../../src/system/limits';
import { change, commit, roundingFix, roundingHistory } from '../support/repository';
import { analysisReply, editsReply, errorReply, type ScriptedReply } from '../support/scripted-model';
import { openWindow, until } from './review-window';

const rates = (value: number) => ({ 'rates.py': `def rate():\n    return ${value}\n` });
const main = { 'main.py': 'from rates import rate\n\nassert rate() == 20\n' };

/** Gives an engine on this thread, since the worker has limits of its own. */
function searchingUnaskedFor(ms: number) {
  const { unaskedBisectMs } = limits;
  onTestFinished(() => void Object.assign(limits, { unaskedBisectMs }));
  Object.assign(limits, { unaskedBisectMs: ms });
  return { investigate };
}

test('a regression eight commits back is named with no model, and fixed with one', async () => {
  const engine = searchingUnaskedFor(100_000);
  const replies = [analysisReply({ rootCause: 'It rounds half to even.' }), editsReply([roundingFix])];
  const window = await openWindow({ files: {}, replies, engine });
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

async function withSlowSearch(replies?: ScriptedReply[]) {
  const files = { 'rates.py': 'RATE = 20\n\n\ndef rate():\n    return RATE\n', ...main };
  const window = await openWindow({ files, replies, engine: searchingUnaskedFor(1) });
  commit(window.root, 'Start', {});
  commit(window.root, 'Take a share', { 'rates.py': 'RATE = 20\n\n\ndef rate():\n    return RATE / 100\n' });
  return window;
}

test('a search keeps the fix on show if the model then fails', async () => {
  const edit = { kind: 'replace', path: 'rates.py', search: 'RATE / 100', replace: 'RATE' } as const;
  const window = await withSlowSearch([
    analysisReply({ rootCause: 'It divides.' }),
    editsReply([edit]),
    errorReply(404, 'none'),
  ]);
  const { consent, send } = window.start(await window.crash('python -B main.py'));
  const { files, verdict } = await consent('run');
  expect(verdict?.outcome).toBe('verified');
  const whatChanged = { findings: [expect.stringContaining('Take a share')], offer: null };
  expect(await send('bisect')).toMatchObject({ files, verdict, whatChanged, problem: { actions: ['connectModel'] } });
  await send('accept');
  expect(window.read('rates.py')).toContain('return RATE\n');
});

test('a slow search is offered, can be cancelled, and ends in an undo that is verified and saved', async () => {
  const window = await withSlowSearch();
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
