// Learns from inside each test runner when a test begins and ends. With any other runner, the run is one test.
'use strict';
const { createHook } = require('node:async_hooks');
const { EventEmitter } = require('node:events');
const Module = require('node:module');

/**
 * @typedef {object} Tests
 * @property {(key: unknown, name: string) => void} begin
 * @property {(key: unknown, status: 'passed' | 'failed' | 'skipped') => void} end
 */
/** A runner's own object, whose shape no published type describes. @typedef {any} Internal */

/** @type {(tests: Tests, runner: Internal, event: string | symbol, subject: Internal) => void} */
function observeMocha(tests, runner, event, subject) {
  if (event === 'fail' && subject?.type === 'hook') tests.end(subject.ctx?.currentTest, 'failed');
  if (subject?.type !== 'test' || typeof runner?.runTest !== 'function') return;
  if (event === 'test') tests.begin(subject, subject.fullTitle());
  else if (event === 'retry' || event === 'pending') tests.end(subject, 'skipped');
  else if (event === 'pass' || event === 'fail') tests.end(subject, event === 'pass' ? 'passed' : 'failed');
}

/** @type {(tests: Tests, test: Internal, event: string | symbol) => void} */
function observeTape(tests, test, event) {
  if ((event !== 'prerun' && event !== 'end') || typeof test?._assert !== 'function') return;
  if (event === 'prerun') tests.begin(test, String(test.name));
  else tests.end(test, test._skip ? 'skipped' : test._ok ? 'passed' : 'failed');
}

/** Mocha and tape announce their tests as events. @param {Tests} tests */
function watchEmitters(tests) {
  const { emit } = EventEmitter.prototype;
  /** @type {(this: Internal, event: string | symbol, ...details: Internal[]) => boolean} */
  EventEmitter.prototype.emit = function (event, ...details) {
    observeMocha(tests, this, event, details[0]);
    observeTape(tests, this, event);
    return emit.call(this, event, ...details);
  };
}

/** Jest tells a test file's environment of each test, and hands that environment to its runner. @param {Tests} tests */
function watchJest(tests) {
  /** @type {Internal} */
  const loader = Module;
  const load = loader._load;
  /** @type {(test: Internal) => string} */
  const titleOf = (test) => (test.parent?.parent ? `${titleOf(test.parent)} ${test.name}` : test.name);
  /** @type {(this: unknown, request: string, ...rest: unknown[]) => unknown} */
  loader._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (!/[\\/]jest-circus[\\/](build[\\/])?runner\.js$/.test(request)) return loaded;
    /** @type {(...parts: Internal[]) => unknown} */
    return (...parts) => {
      const environment = parts[2];
      const own = environment.handleTestEvent;
      /** @type {(event: Internal, state: unknown) => unknown} */
      environment.handleTestEvent = (event, state) => {
        const { name, test } = event;
        if (name === 'test_start') tests.begin(test, titleOf(test));
        else if (name === 'test_skip' || name === 'test_todo') tests.end(test, 'skipped');
        else if (name === 'test_done') tests.end(test, test.errors.length > 0 ? 'failed' : 'passed');
        return own?.call(environment, event, state);
      };
      return (loaded.default ?? loaded)(...parts);
    };
  };
}

/** node:test exports no class for its tests, but each is an async resource. @param {Tests} tests */
function watchNodeTest(tests) {
  const hook = createHook({
    /** @type {(id: number, type: string, trigger: number, resource: Internal) => void} */
    init(_id, type, _trigger, resource) {
      if (type !== 'Test' || resource.constructor.name !== 'Test') return;
      hook.disable();
      const { prototype } = resource.constructor;
      const { run, postRun } = prototype;
      /** @type {(this: Internal, ...rest: unknown[]) => unknown} */
      prototype.run = function (...rest) {
        if (this.parent && this.constructor === resource.constructor) tests.begin(this, String(this.name));
        return run.apply(this, rest);
      };
      /** @type {(this: Internal, ...rest: unknown[]) => unknown} */
      prototype.postRun = function (...rest) {
        const isAside = this.skipped || this.isTodo || this.error?.failureType === 'subtestsFailed';
        tests.end(this, isAside ? 'skipped' : this.passed ? 'passed' : 'failed');
        return postRun.apply(this, rest);
      };
    },
  }).enable();
}

const watchedStates = new WeakSet();

/** A Vitest worker keeps its current test in a global, which exists once a test file loads. @param {Tests} tests */
function watchVitest(tests) {
  const state = Reflect.get(globalThis, '__vitest_worker__');
  if (!state || watchedStates.has(state)) return;
  watchedStates.add(state);
  let { current } = state;
  /** @type {(task: Internal) => string} */
  const titleOf = (task) => (task.suite?.name ? `${titleOf(task.suite)} ${task.name}` : task.name);
  Object.defineProperty(state, 'current', {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(task) {
      if (task === current) return;
      const outcome = current?.result?.state;
      tests.end(current, outcome === 'pass' ? 'passed' : outcome === 'fail' ? 'failed' : 'skipped');
      current = task;
      if (task?.type === 'test') tests.begin(task, titleOf(task));
    },
  });
}

/** @param {Tests} tests */
function watch(tests) {
  watchEmitters(tests);
  watchJest(tests);
  watchNodeTest(tests);
}

module.exports = { watch, watchVitest };
