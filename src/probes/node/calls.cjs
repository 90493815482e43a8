// Records the calls of the functions that Tracefix has marked in the copy. The marks are in the source, so it makes no
// difference what loads or compiles it.
'use strict';
const { types } = require('node:util');
const { report, snapshot, outcomeOf, replayAtEnd, state } = require('./call-replay.cjs');

/** @typedef {import('./call-replay.cjs').Callable} Callable */

const most = { calls: 40, errors: 10 };
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Set<number>} */
const reached = new Set();
/** The functions whose outermost call is under way. @type {Set<string>} */
const active = new Set();

const { env } = process;
/** When it is set, only the calls of this test are recorded. */
const onlyTest = env.TRACEFIX_CALLS_TEST;
const isInTest = () => !onlyTest || env.TRACEFIX_SPECTRUM_TEST === onlyTest;

/** @type {(most: number, key: string) => boolean} */
function isWithin(most, key) {
  counts.set(key, (counts.get(key) ?? 0) + 1);
  return Number(counts.get(key)) <= most;
}

/** @type {(id: string, run: () => unknown, values: unknown[]) => unknown} */
function recordCall(id, run, values) {
  const before = isWithin(most.calls, id) ? snapshot(values) : undefined;
  /** @type {(ending: { result: unknown } | { error: unknown }) => void} */
  const end = (ending) => {
    const args = before ?? ('error' in ending && isWithin(most.errors, `errors ${id}`) && snapshot(values));
    if (args) report({ call: { id, args, keywords: [] }, outcome: outcomeOf(values, ending) });
  };
  /** @type {(result: unknown) => unknown} */
  const pass = (result) => {
    end({ result });
    return result;
  };
  /** @type {(error: unknown) => never} */
  const fail = (error) => {
    end({ error });
    throw error;
  };
  active.add(id);
  try {
    const result = run();
    return types.isPromise(result) ? result.then(pass, fail) : pass(result);
  } catch (error) {
    return fail(error);
  } finally {
    active.delete(id);
  }
}

/** What the marks call. */
const marks = {
  /** @param {number} step */
  reach(step) {
    state.steps.add(step);
    if (reached.has(step) || state.isReplaying) return;
    reached.add(step);
    report({ reached: step });
  },
  /** @type {(id: string, target: Callable, isMethod?: boolean) => void} */
  define(id, target, isMethod = false) {
    state.functions.set(id, { target, isMethod });
    replayAtEnd();
  },
  /** @type {(id: string) => boolean} A declared function asks this first, and if so has `call` run it again. */
  isWanted: (id) => isInTest() && !state.isReplaying && !active.has(id) && state.functions.has(id),
  /** @type {(id: string, receiver: unknown, args: unknown[]) => unknown} */
  call: (id, receiver, args) => recordCall(id, () => state.functions.get(id)?.target.apply(receiver, args), [...args]),
  /** @type {(id: string, args: unknown[]) => void} For a declared generator, whose items only a replay can show. */
  note(id, args) {
    if (marks.isWanted(id)) recordCall(id, () => new Set().values(), [...args]);
  },
  /** @type {(id: string, target: Callable, isMethod?: boolean) => Callable} */
  watch(id, target, isMethod = false) {
    if (!target.name) Object.defineProperty(target, 'name', { value: id.split(/[#.]/).at(-1) });
    marks.define(id, target, isMethod);
    return new Proxy(target, {
      apply(_, receiver, args) {
        const run = () => Reflect.apply(target, receiver, args);
        return marks.isWanted(id) ? recordCall(id, run, isMethod ? [receiver, ...args] : args) : run();
      },
    });
  },
  /** @type {(id: string, name: string, holder: object) => object} For a method or getter of a class or an object. */
  watchMember(id, name, holder) {
    const found = Object.getOwnPropertyDescriptor(holder, name);
    const part = found?.get ? 'get' : 'value';
    if (typeof found?.[part] === 'function')
      Object.defineProperty(holder, name, { ...found, [part]: marks.watch(id, found[part], true) });
    return holder;
  },
};

function install() {
  /** @type {(realm: typeof globalThis) => typeof marks} */
  const tracefixCalls = (realm) => {
    state.realm = realm;
    return marks;
  };
  // Jest hides the real globals from a test, but copies `process` for it.
  Object.assign(process, { tracefixCalls });
}

module.exports = { install };
