// The hang probe's part on the program's own thread. It answers the sampler for as long as the event loop turns.
'use strict';
const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { MessageChannel } = require('node:worker_threads');
const { quietly } = require('../events.cjs');
const { keepProbesInScripts } = require('../shell-lines.cjs');
const { takeStock, track } = require('./pending.cjs');
const { append, callSites, startWatcher } = require('./shared.cjs');

/** @typedef {Omit<ReturnType<typeof takeStock>, 'callbacks'> & { activeMs: number }} Stock */
/** @typedef {{ stock: Stock } | { blockedAt: import('./shared.cjs').Site[] | null }} Message */

/**
 * No debugger can see into these calls, so the sampler is told of them beforehand.
 * @param {(message: Message) => void} tell
 */
function announceBlockingCalls(tell) {
  for (const name of /** @type {const} */ (['spawnSync', 'execSync', 'execFileSync'])) {
    const announced = new Proxy(childProcess[name], {
      apply(call, receiver, args) {
        tell({ blockedAt: callSites() });
        try {
          return Reflect.apply(call, receiver, args);
        } finally {
          tell({ blockedAt: null });
        }
      },
    });
    Object.assign(childProcess, { [name]: announced });
  }
  syncBuiltinESMExports();
}

function install() {
  keepProbesInScripts();
  const { port1: port, port2 } = new MessageChannel();
  const wantsStack = new Int32Array(new SharedArrayBuffer(4));
  const intervalMs = Number(process.env.TRACEFIX_WATCH_INTERVAL_MS);
  startWatcher('sampler.cjs', { workerData: { port: port2, wantsStack, intervalMs }, transferList: [port2] });
  port.on('message', () => {
    const { callbacks, ...stock } = takeStock();
    Object.defineProperty(process, Symbol.for('tracefix.callbacks'), { value: callbacks, configurable: true });
    port.postMessage({ stock: { ...stock, activeMs: performance.eventLoopUtilization().active } });
  });
  port.unref();
  announceBlockingCalls((message) => port.postMessage(message));
  track(() => {
    // A loop that awaits a timer is on the stack only now, so this is when the sampler reads its variables.
    // eslint-disable-next-line no-debugger
    if (Atomics.exchange(wantsStack, 0, 0)) debugger;
  });
  // Node leaves quietly when nothing is left that could settle a promise.
  process.once('beforeExit', () => {
    const abandoned = takeStock().awaits.find(({ joins }) => !joins);
    const site = abandoned?.sites.find(({ file }) => file);
    if (site) quietly(() => append({ abandoned: site }));
  });
}

module.exports = { install };
