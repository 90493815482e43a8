// Records the user's frames as each exception is thrown: once it is reported they are gone. Which exceptions were
// failures is settled afterwards, against the output.
'use strict';
const { isMainThread, threadId } = require('node:worker_threads');
const { copy, fileOf, isProjectFile, quietly, write } = require('./events.cjs');
const { Budget, nowMs, throwerOf } = require('./values-budget.cjs');
const { stored, typeOf } = require('./values-describe.cjs');
const { isDisturbed, wasAnyReworded } = require('./values-disturbance.cjs');
const { currentTest, fetchObjects, variablesOf, watchContexts } = require('./values-frames.cjs');

/** @typedef {import('./values-frames.cjs').Ask} Ask */
/** @typedef {import('./values-frames.cjs').CallFrame} CallFrame */
/** @typedef {import('node:inspector').Runtime.RemoteObject & { uncaught?: boolean }} Thrown */

/** Their main threads start the project's code elsewhere, if at all. */
const launchers = /[\\/](?:(?:npm|npx|pnpm|yarn|tsc|tsx|vitest)(?:-cli)?(?:\.[cm]?js)?|tsx[\\/]dist[\\/]cli\.mjs)$/;
const keptFrames = { inner: 15, outer: 5 };
const most = { snapshots: 500, repeats: 50, frames: 1000 };
const { stringify } = JSON;
const prefix = `values-${process.pid}-${threadId}`;
/** @type {string[] | undefined} */
const sought = process.env.TRACEFIX_PROBE_SOUGHT ? JSON.parse(process.env.TRACEFIX_PROBE_SOUGHT) : undefined;
/** @type {Map<string, { file: string, mapUrl?: string, map?: string }>} The user's scripts, by id. */
const scripts = new Map();
/** @type {Map<string, number>} How often each stack has thrown each message. */
const repeats = new Map();
/** @type {WeakMap<object, { file: string, stack: string }>} */
const recordedErrors = new WeakMap();
/** @type {Set<string>} */
const skipped = new Set();
let count = 0;

/** @type {(frame: CallFrame | undefined) => string} */
const placeOf = (frame) => `${frame?.location.scriptId}:${frame?.location.lineNumber}:${frame?.location.columnNumber}`;

/** @type {(ask: Ask, frame: CallFrame, isInnermost: boolean) => object} */
function describeFrame(ask, frame, isInnermost) {
  const { scriptId, lineNumber, columnNumber = 0 } = frame.location;
  const script = scripts.get(scriptId);
  // A loader compiled it in memory, so its map is nowhere else.
  if (script?.mapUrl?.startsWith('data:') && !script.map) {
    script.map = `${prefix}-${scriptId}.map`;
    write(script.map, script.mapUrl);
  }
  return {
    file: script?.file,
    map: script?.map,
    line: lineNumber + 1,
    column: columnNumber + 1,
    function: frame.functionName || '<anonymous>',
    variables: variablesOf(ask, frame, isInnermost),
  };
}

function noteDisturbance() {
  write(`${prefix}.disturbed`, '');
}

/** @type {(which?: string) => void} Later exceptions of this thrower or stack, or of all, may go unrecorded. */
function noteSkipped(which = '*') {
  if (!skipped.has(which)) write(`${prefix}.skipped`, `${prefix} ${which}\n`, 'a');
  skipped.add(which);
}

/** @type {(ask: Ask, thrown: Thrown, frames: CallFrame[], thrower: string) => void} */
function record(ask, thrown, frames, thrower) {
  const stack = frames.map(placeOf).join();
  const key = `${stack} ${(thrown.description ?? String(thrown.value)).slice(0, 200)}`;
  const isFull = (repeats.get(key) ?? 0) >= most.repeats || count >= most.snapshots;
  if (isFull && !thrown.uncaught) return noteSkipped(stack);
  const [error = thrown.value] = thrown.objectId ? fetchObjects(ask, [thrown.objectId]) : [];
  if (thrown.subtype === 'error' && isDisturbed(error)) noteDisturbance();
  // Thrown again further out, where the frames that matter are gone.
  if (recordedErrors.has(error) && recordedErrors.get(error)?.stack !== stack) return;
  const message = thrown.objectId ? stored(error, 'message') : String(error);
  const name = stored(error, 'name');
  const snapshot = {
    version: 1,
    type: thrown.subtype === 'error' ? (typeof name === 'string' ? name : typeOf(error)) : null,
    message: typeof message === 'string' ? message.slice(0, 2000) : '',
    test: currentTest(),
    uncaught: thrown.uncaught,
    groups: ['*', thrower, stack].map((which) => `${prefix} ${which}`),
    cause: recordedErrors.get(/** @type {object} */ (stored(error, 'cause')))?.file,
    frames: frames.map((frame, index) => describeFrame(ask, frame, index === 0)).reverse(),
  };
  const file = `${prefix}-${count++}.snapshot`;
  write(file, stringify(snapshot));
  repeats.set(key, (repeats.get(key) ?? 0) + 1);
  if (thrown.objectId) recordedErrors.set(error, { file, stack });
}

/** @type {(ask: Ask, budget: InstanceType<typeof Budget>, frames: CallFrame[], thrown: Thrown) => void} */
function onException(ask, budget, frames, thrown) {
  const startedAt = nowMs();
  const own = frames.filter(({ location }) => scripts.has(location.scriptId));
  const kept = own.filter((_, index) => index < keptFrames.inner || index >= own.length - keptFrames.outer);
  const words = thrown.description ?? String(thrown.value);
  try {
    if (own.length > 0 && (sought?.some((message) => words.includes(message)) ?? true))
      record(ask, thrown, kept, throwerOf(frames[0]));
  } finally {
    budget.charge(frames, `${placeOf(frames[0])} ${placeOf(own[0])}`, nowMs() - startedAt);
  }
}

function start() {
  const session = new (require('node:inspector').Session)();
  /** @type {Ask} A session in the same thread answers at once. */
  const ask = (method, parameters) => {
    let answer;
    session.post(method, parameters, (_error, result) => (answer = result));
    return answer;
  };
  const budget = new Budget(ask, Boolean(sought), noteSkipped);
  session.connect();
  ask('Debugger.enable', { maxScriptsCacheSize: 0 });
  session.on('Debugger.scriptParsed', ({ params: { url, scriptId, sourceMapURL } }) =>
    quietly(() => {
      const file = fileOf(url);
      if (!isProjectFile(file, copy)) return;
      // What a runner throws while it starts is of no interest.
      if (scripts.size === 0) ask('Debugger.setPauseOnExceptions', { state: 'all' });
      scripts.set(scriptId, { file, mapUrl: sourceMapURL });
    }),
  );
  // The program resumes when this returns.
  session.on('Debugger.paused', ({ params: { callFrames, data } }) => {
    // A pause this deep is slow, and a runaway recursion may throw again at every level.
    const isTooDeep = callFrames.length > most.frames;
    if (isTooDeep) ask('Debugger.setPauseOnExceptions', { state: 'none' });
    if (callFrames.length === 0) return;
    quietly(() => {
      if (isTooDeep) noteSkipped();
      if (data) onException(ask, budget, callFrames, /** @type {Thrown} */ (data));
      else ask('Debugger.setBreakpointsActive', { active: false }); // A `debugger` statement.
    });
  });
  // Has the listener compiled now, since a stack that is nearly full leaves no room for that.
  session.emit('Debugger.paused', { params: { callFrames: [] } });
  process.on('exit', () => {
    quietly(() => wasAnyReworded() && noteDisturbance());
    // Else Node says that it is waiting for the debugger.
    session.disconnect();
  });
  watchContexts();
}

module.exports = {
  install() {
    const startsTests = process.execArgv.includes('--test') && !process.env.NODE_TEST_CONTEXT;
    if (!isMainThread || !(startsTests || launchers.test(process.argv[1] ?? ''))) quietly(start);
  },
};
