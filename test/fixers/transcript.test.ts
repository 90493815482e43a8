import { expect, it } from 'vitest';
import { fitTurns, shortenOldTurns, type Turn } from '../../src/fixers/investigator/transcript';
import { tokensOf } from '../../src/providers/turns';

it('rewrites earlier turns seldom, so that a server can keep its cache and reasoning', () => {
  const room = 20_000;
  let turns: Turn[] = [];
  let before = '';
  let rewrites = 0;
  for (let step = 0; step < 25; step++) {
    const answers = [{ call: { id: `call${step}`, name: 'read_file', arguments: '{}' }, text: 'a line\n'.repeat(600) }];
    turns = shortenOldTurns([...turns, { text: '', native: true, answers, firstStep: step }], room);
    const { messages, dropped } = fitTurns(turns, room);
    expect([dropped, tokensOf(messages) <= room]).toEqual([0, true]);
    const sent = messages.map(({ content }) => content).join();
    if (!sent.startsWith(before)) rewrites++;
    before = sent;
  }
  expect(rewrites).toBeGreaterThan(0);
  expect(rewrites).toBeLessThan(5);
});
