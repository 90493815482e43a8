// The profile probe's own thread. It makes the program's thread take its measurements, however busy that is.
'use strict';
const { existsSync } = require('node:fs');
const { Session } = require('node:inspector');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { workerData } = require('node:worker_threads');
const { folder } = require('./shared.cjs');

/** @param {boolean} final */
async function measure(final) {
  const session = new Session();
  session.connectToMainThread();
  const expression = `process[Symbol.for("tracefix.measure")](${final})`;
  await new Promise((resolve) => session.post('Runtime.evaluate', { expression, silent: true }, resolve));
  session.disconnect();
}

async function keepTime() {
  // A reply from the inspector does not keep a thread alive.
  const alive = setInterval(() => undefined, 60_000);
  Atomics.store(workerData.ready, 0, 1);
  Atomics.notify(workerData.ready, 0);
  let [due, from] = [0, performance.now()];
  while (!existsSync(path.join(folder, 'stop'))) {
    const before = performance.now();
    if (workerData.takesSnapshots && before >= due) {
      await measure(false);
      const after = performance.now();
      // The gaps grow with the program's own running time, so a long run has few more snapshots than a short one.
      from += after - before;
      due = after + Math.max((after - before) / 2, (after - from) / 6);
    }
    await sleep(workerData.takesSnapshots ? 5 : 100);
  }
  await measure(true);
  clearInterval(alive);
}

void keepTime();
