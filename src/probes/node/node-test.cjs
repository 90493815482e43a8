// Reads node:test's own stream of results. Adding a reporter instead would clash with the user's, and would stop
// an older Node from starting at all.
'use strict';
const { readFileSync } = require('node:fs');
const { record } = require('./events.cjs');

/**
 * @typedef {object} TestEvent
 * @property {string} type
 * @property {{ name: string, nesting: number, skip?: unknown, todo?: unknown,
 *   details?: { type?: string, error?: { failureType?: string, cause?: unknown } } }} data
 */

/**
 * @param {TestEvent} event A pass or a failure.
 * @returns {'passed' | 'failed' | 'skipped' | 'broken' | undefined} Undefined for a group that only sums up its tests.
 */
function statusOf({ type, data: { skip, todo, details } }) {
  const isSuite = details?.type === 'suite';
  if (details?.error?.failureType === 'subtestsFailed' || (isSuite && type === 'test:pass')) return undefined;
  if (skip || todo) return 'skipped';
  return type === 'test:pass' ? 'passed' : isSuite ? 'broken' : 'failed';
}

/** @param {string} file The program that this process runs. */
function install(file) {
  // With --test this process only starts the others, and each of them reports for itself.
  if (process.execArgv.includes('--test') && !process.env.NODE_TEST_CONTEXT) return;
  const startedByRunner = Boolean(process.env.NODE_TEST_CONTEXT) && !process.env.TRACEFIX_PROBE_IN_TEST;
  if (
    !startedByRunner &&
    (process.env.TRACEFIX_PROBE_IN_TEST || !/['"]node:test['"]/.test(readFileSync(file, 'latin1')))
  )
    return;
  // A program that a test starts is not a test.
  process.env.TRACEFIX_PROBE_IN_TEST = '1';

  /** @type {string[]} */
  const titles = [];
  let anyFailed = false;
  /** @param {TestEvent | null} event */
  function observe(event) {
    if (event?.type === 'test:start') titles[event.data.nesting] = event.data.name;
    if (event?.type !== 'test:pass' && event?.type !== 'test:fail') return;
    const { name, nesting, details } = event.data;
    const status = statusOf(event);
    if (!status) return;
    anyFailed ||= status === 'failed' || status === 'broken';
    const message = event.type === 'test:fail' ? String(details?.error?.cause ?? '') : '';
    record({ kind: 'test', file, name: [...titles.slice(0, nesting), name].join(' > '), status, message });
  }

  const { prototype } = require('node:stream').Readable;
  const { push } = prototype;
  /** @type {(this: import('node:stream').Readable, event: TestEvent | null) => boolean} */
  function observeAndPush(event) {
    observe(event);
    return push.call(this, event);
  }
  // A getter, so that no other stream gains a frame in its stacks.
  Object.defineProperty(prototype, 'push', {
    configurable: true,
    get() {
      return this.constructor.name === 'TestsStream' ? observeAndPush : push;
    },
    set(value) {
      Object.defineProperty(this, 'push', { value, writable: true, configurable: true, enumerable: true });
    },
  });
  process.on('exit', (code) => {
    if (code && !anyFailed) record({ kind: 'test', file, name: '', status: 'broken', message: '' });
  });
}

module.exports = { install };
