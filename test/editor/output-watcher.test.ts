import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { OutputWatcher } from '../../src/editor/capture/output-watcher';
import type { Failure } from '../../src/failures';

function heapBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

async function watchRun(number: number) {
  const failures: Failure[] = [];
  const watcher = new OutputWatcher((failure) => failures.push(failure));
  const log = `run ${number}: ${'all is well '.repeat(50)}\n`.repeat(800);
  await watcher.write(`${log}RangeError: there is no stock left\n    at order (/shop/orders/stock.js:3:1)\n`);
  const tail = await watcher.end();
  expect(tail).toMatch(/stock\.js:3:1\)\n$/);
  expect(failures).toMatchObject([{ type: 'RangeError' }]);
  return { watcher, failures, printed: log.length };
}

test("an ended run's watcher and failures do not keep its output in memory", async () => {
  await watchRun(0);
  const before = heapBytes();
  const kept = [];
  for (let number = 1; number <= 40; number++) kept.push(await watchRun(number));
  const grown = heapBytes() - before;
  expect(grown).toBeLessThan(kept.reduce((sum, { printed }) => sum + printed, 0) / 4);
});
