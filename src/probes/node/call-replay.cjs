// Makes the calls that Tracefix asks for, once the program or a test file has ended.
'use strict';
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { format, inspect, types } = require('node:util');
const vm = require('node:vm');
const { toJson, fromJson, isLazy } = require('./call-values.cjs');
const { copy, logTo, quietly, reports } = require('./events.cjs');

/** @typedef {(this: unknown, ...args: unknown[]) => unknown} Callable */
/** @typedef {import('../../verify/behaviour/values').CallValue} Value */
/** @typedef {import('../../verify/behaviour/values').RecordedCall} Call */
/** @typedef {{ result: unknown } | { error: unknown }} Ending */
/** @typedef {{ afterAll?: (hook: () => Promise<void>) => void, expect?: { getState(): { currentTestName?: string } } }} Runner */

const most = { callMs: 250, replayMs: 1000, items: 100 };
// Tests replace the clock and the timers, so the real ones are kept.
const { setTimeout, clearTimeout } = globalThis;
const now = performance.now.bind(performance);
const state = {
  /** @type {Map<string, { target: Callable, isMethod: boolean }>} */
  functions: new Map(),
  /** @type {Set<number>} */
  steps: new Set(),
  realm: globalThis,
  isReplaying: false,
};
/** @type {WeakSet<object>} */
const hooked = new WeakSet();
/** @type {Set<number>} */
const replayed = new Set();
/** @type {Set<string>} */
const loaded = new Set();
let [printed, wasStopped, spentMs] = ['', false, 0];

const report = logTo(`calls-${process.pid}.jsonl`);

/** @type {(values: unknown[]) => Value[]} */
function snapshot(values) {
  return quietly(() => values.map((value) => toJson(value))) ?? values.map(() => ({ type: 'cut' }));
}

/** @type {(values: unknown[], ending: Ending) => object} */
function outcomeOf(values, ending) {
  const args = snapshot(values);
  if ('result' in ending) return { result: snapshot([ending.result])[0], args };
  return { error: types.isNativeError(ending.error) ? ending.error.name : 'Error', args };
}

/** @returns {never} */
function stop() {
  wasStopped = true;
  throw new Error('Tracefix stopped this call.');
}

/** @type {(result: unknown) => unknown} */
function drained(result) {
  if (!isLazy(result) || !(Symbol.iterator in result)) return result;
  const items = [];
  for (const item of result) if (items.push(item) >= most.items) break;
  return items;
}

/** @type {{ script: vm.Script, context: vm.Context } | undefined} */
let timed;

/** @type {(run: () => unknown) => Ending} Only `vm` can end a loop that never yields. */
function runBriefly(run) {
  timed ??= { script: new vm.Script('run()'), context: vm.createContext() };
  timed.context.run = () => {
    try {
      return { result: drained(run()) };
    } catch (error) {
      return { error };
    }
  };
  return timed.script.runInContext(timed.context, { timeout: most.callMs });
}

/** @type {(promise: Promise<unknown>) => Promise<Ending>} */
function settled(promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, most.callMs);
    void promise
      .then(
        (result) => resolve({ result }),
        (error) => resolve({ error }),
      )
      .finally(() => clearTimeout(timer));
  });
}

/** @type {(call: Call) => { values: unknown[], ending: Ending }} */
function start({ id, args }) {
  const { target, isMethod } = state.functions.get(id) ?? stop();
  const values = args.map((value) => fromJson(value, state.realm));
  [printed, wasStopped] = ['', false];
  state.steps.clear();
  return {
    values,
    ending: runBriefly(() => (isMethod ? target.call(values[0], ...values.slice(1)) : target(...values))),
  };
}

/** @returns {() => void} Undoes it. A made-up argument must not choose a process to end, or reach the run's output. */
function isolate() {
  /** @type {(...parts: unknown[]) => boolean} */
  const print = (...parts) => Boolean((printed = `${printed}${format(...parts)}\n`.slice(0, 2000)));
  const { console, process: own } = state.realm;
  /** @type {[object, object][]} */
  const changes = [
    [console, { log: print, info: print, table: print, warn() {}, error() {}, debug() {} }],
    [process.stdout, { write: (/** @type {unknown} */ text) => print(text) }],
    [own, { exit: stop, kill: stop, abort: stop, exitCode: own.exitCode }],
  ];
  const undo = changes.map(([holder, parts]) => {
    const old = Object.fromEntries(Object.keys(parts).map((name) => [name, Reflect.get(holder, name)]));
    Object.assign(holder, parts);
    return () => Object.assign(holder, old);
  });
  return () => undo.forEach((each) => each());
}

/** @param {string} file A caller's module that the run had no use for. */
function load(file) {
  loaded.add(file);
  return settled(import(pathToFileURL(path.join(copy, file)).href));
}

/** @param {boolean} canWait False while the process exits, when no promise settles any more. */
async function replay(canWait) {
  if (state.isReplaying) return;
  /** @type {Call[]} */
  const calls = JSON.parse(readFileSync(path.join(reports, '..', 'calls.json'), 'utf8'));
  if (calls.length === 0) return state.functions.clear();
  const [restore, startedAt] = [isolate(), now()];
  state.isReplaying = true;
  const fileOf = (/** @type {string} */ id) => id.slice(0, id.indexOf('#'));
  for (const id of state.functions.keys()) loaded.add(fileOf(id));
  const isNew = (/** @type {Call} */ { id }) => Number(!loaded.has(fileOf(id)));
  for (const [index, call] of [...calls.entries()].sort(([, a], [, b]) => isNew(a) - isNew(b))) {
    if (replayed.has(index) || spentMs + now() - startedAt > most.replayMs) continue;
    try {
      if (canWait && isNew(call)) await load(fileOf(call.id));
      const outcomes = [];
      // Twice, to tell a result from chance and from state that the call leaves behind.
      while (outcomes.length < 2) {
        const { values, ending } = start(call);
        const promise = 'result' in ending && types.isPromise(ending.result) ? settled(ending.result) : undefined;
        promise?.catch(() => undefined);
        const last = promise ? (canWait ? await promise : stop()) : ending;
        // A system error tells of the files that earlier calls have left, and not of the code.
        if (wasStopped || ('error' in last && 'syscall' in Object(last.error))) stop();
        outcomes.push({ ...outcomeOf(values, last), printed, steps: [...state.steps] });
      }
      replayed.add(index);
      report({ replayed: index, outcomes });
    } catch {
      // It could not be made, which proves nothing.
    }
  }
  spentMs += now() - startedAt;
  state.functions.clear();
  state.isReplaying = false;
  restore();
}

/** @param {unknown} error */
function replayAfterCrash(error) {
  if (process.listenerCount('uncaughtException') > 1 || state.isReplaying) return;
  process.stderr.write(`${inspect(error)}\n`);
  void replay(true).finally(() => process.exit(1));
}

/** Jest and Vitest take a file's modules down before the process ends, so there the replay is the file's last hook. */
function replayAtEnd() {
  if (state.isReplaying) return;
  const { realm } = state;
  /** @type {Runner | undefined} */
  const runner = Reflect.get(realm, '__vitest_index__') ?? (realm === globalThis ? undefined : realm);
  if (runner) {
    const isFirst = state.functions.size === 1;
    if (isFirst && !runner.expect?.getState().currentTestName) runner.afterAll?.(() => replay(true));
  } else if (!hooked.has(realm)) {
    hooked.add(realm);
    // A replay may leave a timer or a server behind. A test runner's own last words come first.
    process.once(
      'beforeExit',
      () => void replay(true).finally(() => setTimeout(() => process.exit(), most.callMs).unref()),
    );
    process.once('exit', () => void replay(false));
    process.on('uncaughtException', replayAfterCrash);
  }
}

module.exports = { state, report, snapshot, outcomeOf, replayAtEnd };
