// The profile probe's part on the program's own thread: V8's CPU profiler, or its sampling heap profiler.
'use strict';
const { Session } = require('node:inspector');
const { setFlagsFromString } = require('node:v8');
const { quietly } = require('../events.cjs');
const { keepProbesInScripts } = require('../shell-lines.cjs');
const { Scripts } = require('./scripts.cjs');
const { append, callSites, isOwn, save, startWatcher } = require('./shared.cjs');

const session = new Session();
const now = performance.now.bind(performance);

/**
 * A session on the thread that it inspects answers at once.
 * @param {string} method
 * @param {object} [params]
 * @returns {object | undefined} The profile, for a method that gives one.
 */
function post(method, params) {
  let profile;
  session.post(method, params, (_error, result) => (profile = /** @type {{ profile?: object }} */ (result)?.profile));
  return profile;
}

/** @returns {Record<string, string>} The source map of each of the user's scripts, which may exist only in memory. */
function sourceMaps() {
  const scripts = new Scripts();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.add(params));
  post('Debugger.enable');
  post('Debugger.disable');
  return Object.fromEntries([...scripts.maps].map(([file, { url }]) => [file, url]));
}

/** @returns {(final: boolean) => void} */
function profileCpu() {
  post('Profiler.enable');
  post('Profiler.start');
  return (final) => {
    if (!final) return;
    const { user, system } = process.cpuUsage();
    save('cpuprofile', post('Profiler.stop') ?? {});
    save('json', { language: 'javascript', final, cpuMs: (user + system) / 1000, maps: sourceMaps() });
  };
}

/** A buffer's bytes lie outside the heap, where V8's profiler sees nothing, so the calls that make them are counted. */
function countBuffers() {
  /** @type {Map<string, import('./shared.cjs').Site & { amount: number }>} */
  const made = new Map();
  let uncounted = 0;
  for (const name of /** @type {const} */ (['alloc', 'allocUnsafe', 'from', 'concat'])) {
    const counted = new Proxy(Buffer[name], {
      apply(make, receiver, args) {
        const buffer = Reflect.apply(make, receiver, args);
        if ((uncounted += buffer.length) < 32 * 1024) return buffer;
        const site = callSites().find(({ file }) => isOwn(file));
        const key = `${site?.file}:${site?.line}`;
        if (site) made.set(key, { ...site, amount: uncounted + (made.get(key)?.amount ?? 0) });
        uncounted = 0;
        return buffer;
      },
    });
    Object.assign(Buffer, { [name]: counted });
  }
  return made;
}

/** @returns {(final: boolean) => void} */
function profileMemory() {
  const made = countBuffers();
  // Else a buffer that has just been collected would still be counted.
  setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  post('HeapProfiler.startSampling', { samplingInterval: 4096 });
  const atStart = process.memoryUsage().arrayBuffers;
  let spentMs = 0;
  return (final) => {
    const at = now();
    const heap = post('HeapProfiler.getSamplingProfile') ?? {};
    const bufferBytes = Math.max(0, process.memoryUsage().arrayBuffers - atStart);
    append({ at: at - spentMs, heap: { ...heap, samples: undefined }, bufferBytes, buffers: [...made.values()] });
    if (final) save('heapprofile', heap);
    save('json', { language: 'javascript', final, maps: final ? sourceMaps() : {} });
    spentMs += now() - at;
  };
}

/**
 * A script's variables are gone by its exit, but not yet when it prints its result.
 * @param {() => void} action
 */
function beforeFirstLines(action) {
  let left = 3;
  console.log = new Proxy(console.log, {
    apply(log, receiver, args) {
      if (left-- > 0) action();
      return Reflect.apply(log, receiver, args);
    },
  });
}

function install() {
  keepProbesInScripts();
  const isMemory = process.env.TRACEFIX_WATCH === 'memory';
  // An inlined function's cost would be charged to its caller.
  setFlagsFromString('--no-turbo-inlining');
  if (parseInt(process.versions.v8) >= 12) setFlagsFromString('--no-maglev-inlining');
  const ready = new Int32Array(new SharedArrayBuffer(4));
  startWatcher('timekeeper.cjs', { workerData: { takesSnapshots: isMemory, ready } });
  // A short program would be over before its first snapshot.
  if (isMemory) Atomics.wait(ready, 0, 0, 5000);
  session.connect();
  const measure = isMemory ? profileMemory() : profileCpu();
  let [finished, busy] = [false, false];
  const take = (final = true) => {
    if (finished || busy) return;
    [finished, busy] = [final, true];
    quietly(() => measure(final));
    busy = false;
  };
  Object.defineProperty(process, Symbol.for('tracefix.measure'), { value: take });
  process.on('exit', () => take());
  if (isMemory) beforeFirstLines(() => take(false));
  // Test runners end their workers with this signal.
  if (process.send) {
    process.once('SIGTERM', () => {
      take();
      if (process.listenerCount('SIGTERM') === 0) process.kill(process.pid, 'SIGTERM');
    });
  }
}

module.exports = { install };
