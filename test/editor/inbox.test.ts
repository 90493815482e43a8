import { expect, test } from 'vitest';
import { noRerun, type Capture } from '../../src/editor/inbox/capture';
import { Inbox } from '../../src/editor/inbox/inbox';
import { Mutes } from '../../src/editor/inbox/mutes';
import { makeFailure } from '../../src/failures';
import { memoryStorage } from './storage';

const runOf = (command: string, endedAt?: number) => ({ commandKey: command, muteKey: command, endedAt });

function capture(type: string, more: Partial<Capture> = {}, test?: string): Capture {
  const frames = [{ file: '/shop/cart.py', line: 3, function: 'total', library: false }];
  const failure = { ...makeFailure({ language: 'python', type, message: 'no price', frames }), test };
  return {
    failure,
    source: 'terminal',
    label: 'python cart.py',
    run: runOf('python cart.py'),
    rerun: noRerun(''),
    ...more,
  };
}

function inboxWith(captures: Capture[], storage = memoryStorage()) {
  const inbox = new Inbox(new Mutes(storage));
  for (const each of captures) inbox.add(each);
  return inbox;
}

test('repeats are one entry with a count, and Ctrl+C is none', () => {
  const inbox = inboxWith([...Array(500).fill(capture('KeyError')), capture('KeyboardInterrupt')]);
  expect(inbox.entries.map(({ count }) => count)).toEqual([500]);
});

test("a group holds the newest run's tests", () => {
  const [first, second] = [runOf('pytest'), runOf('pytest')];
  const inbox = inboxWith(['a', 'b', 'c'].map((name) => capture('KeyError', { run: first }, name)));
  expect(inbox.entries.map(({ tests }) => tests)).toEqual([['a', 'b', 'c']]);
  inbox.add(capture('KeyError', { run: second }, 'b'));
  expect(inbox.entries.map(({ tests }) => tests)).toEqual([['b']]);
});

test('an entry clears when its own command passes, and can still be judged against', () => {
  const inbox = inboxWith([capture('KeyError'), capture('TypeError', { run: runOf('pytest') })]);
  inbox.runSettled(runOf('pytest', 1));
  expect(inbox.entries.map((entry) => entry.capture.failure.type)).toEqual(['KeyError']);
  expect(inbox.listedAndCleared.map(({ failure }) => failure.type)).toEqual(['KeyError', 'TypeError']);
});

test("a crash seen by the terminal and the debugger counts once, in either order, with the debugger's values", () => {
  const values = [{ scope: 'total', name: 'item', value: '{}' }];
  const both = [capture('KeyError'), capture('KeyError', { source: 'debugger', values, run: runOf('debug') })];
  for (const order of [both, both.toReversed()]) {
    expect(inboxWith(order).entries).toMatchObject([{ count: 1, capture: { source: 'debugger', values } }]);
  }
  const longAgo = capture('KeyError', { run: runOf('python cart.py', Date.now() - 60_000) });
  expect(inboxWith([longAgo, both[1]]).entries).toMatchObject([{ count: 2 }]);
});

test('the oldest entries go past 200', () => {
  const { entries } = inboxWith(Array.from({ length: 230 }, (_, index) => capture(`Error${index}`)));
  expect([entries.length, entries.at(-1)?.capture.failure.type]).toEqual([200, 'Error30']);
});

test('mutes last, by error or by command, until they are removed', async () => {
  const storage = memoryStorage();
  const mutes = new Mutes(storage);
  await mutes.add('error', capture('KeyError'), 'KeyError');
  await mutes.add('command', capture('OSError', { run: runOf('make') }), 'make');
  const captures = [capture('KeyError'), capture('TypeError', { run: runOf('make') }), capture('ValueError')];
  expect(inboxWith(captures, storage).entries.map((entry) => entry.capture.failure.type)).toEqual(['ValueError']);
  await mutes.remove(mutes.list());
  expect(inboxWith(captures, storage).entries).toHaveLength(3);
});
