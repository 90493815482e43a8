import { expect, test } from 'vitest';
import { shareThread } from '../../src/system/share-thread';

test('lets the event loop turn during a long loop, and not at every call', async () => {
  let turns = 0;
  const count = () => (turns++ < 2 ? void setImmediate(count) : undefined);
  setImmediate(count);
  await shareThread();
  expect(turns).toBe(0);
  for (const deadline = Date.now() + 10_000; turns < 3 && Date.now() < deadline;) await shareThread();
  expect(turns).toBe(3);
});
