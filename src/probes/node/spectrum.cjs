// Records the parts of the project's scripts that each test executes, from V8's own counters.
'use strict';
const { mkdirSync } = require('node:fs');
const path = require('node:path');
const { threadId } = require('node:worker_threads');
const { copy, reports, fileOf, isProjectFile, logTo, quietly } = require('./events.cjs');
const runners = require('./spectrum-runners.cjs');

/** @typedef {import('node:inspector').Profiler.FunctionCoverage} FunctionCoverage */

const processName = `${process.pid}-${threadId}`;
/** A process that a test starts works for that test. */
const inherited = process.env.TRACEFIX_SPECTRUM_OWNER ?? '';
const wanted = (process.env.TRACEFIX_SPECTRUM_WANTED ?? '').split('\n').filter(Boolean);
/** Past this much time spent on reading counters, only the tests that are known to fail are read. */
const allowanceMs = 8000;
const runsNoProjectCode = /[\\/](typescript|npm|pnpm|yarn|eslint)[\\/]bin[\\/][^\\/]+$|[\\/]bin[\\/]np[mx]$/;
// Tests replace these.
const { uptime, env } = process;
const record = logTo(`spectrum/node-${processName}.jsonl`);

/**
 * V8's ranges nest, and the innermost counts. This gives the start and end of each stretch that ran.
 * @param {FunctionCoverage[]} functions
 */
function executedStretches(functions) {
  const ranges = functions.flatMap((item) => item.ranges);
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  /** @type {number[]} */
  const edges = [];
  /** @type {typeof ranges} */
  const open = [];
  /** @param {number} offset */
  const mark = (offset) => {
    if (Boolean(open.at(-1)?.count) === (edges.length % 2 === 1)) return;
    if (edges.at(-1) === offset) edges.pop();
    else edges.push(offset);
  };
  /** @param {number} offset */
  const closeUpTo = (offset) => {
    for (let last = open.at(-1); last && last.endOffset <= offset; last = open.at(-1)) {
      open.pop();
      mark(last.endOffset);
    }
  };
  for (const range of ranges) {
    closeUpTo(range.startOffset);
    open.push(range);
    mark(range.startOffset);
  }
  closeUpTo(Infinity);
  return edges;
}

function start() {
  mkdirSync(path.join(reports, 'spectrum'), { recursive: true });
  const session = new (require('node:inspector').Session)();
  session.connect();
  /** The project's scripts by id, and whether their text is recorded. @type {Map<string, string | true>} */
  const scripts = new Map();
  /** The running tests, innermost last. @type {{ key: unknown, id: string, name: string, isRead: boolean }[]} */
  const running = [];
  let count = 0;
  let spentMs = 0;
  let holdsUnreadTests = false;

  /** A session in the program's own thread answers at once. */
  function flush() {
    if (scripts.size === 0) return;
    const startedAt = uptime();
    session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      for (const { scriptId, functions } of error || holdsUnreadTests ? [] : coverage.result) {
        const file = scripts.get(scriptId);
        if (file === undefined) continue;
        const script = `${processName}-${scriptId}`;
        if (file !== true) {
          scripts.set(scriptId, true);
          session.post('Debugger.getScriptSource', { scriptId }, (failed, answer) => {
            if (!failed) record({ kind: 'script', script, file, source: answer.scriptSource });
          });
        }
        record({
          kind: 'stretches',
          test: running.at(-1)?.id ?? inherited,
          script,
          edges: executedStretches(functions),
        });
      }
    });
    holdsUnreadTests = false;
    spentMs += (uptime() - startedAt) * 1000;
  }

  /** @type {import('./spectrum-runners.cjs').Tests} */
  const tests = {
    begin(key, name) {
      if (inherited) return;
      const isRead = spentMs < allowanceMs || wanted.some((title) => name.includes(title));
      if (isRead) flush();
      else holdsUnreadTests = true;
      running.push({ key, id: `${processName}-${++count}`, name, isRead });
      env.TRACEFIX_SPECTRUM_OWNER = running.at(-1)?.id;
      // Tells the probe of calls which test is running.
      env.TRACEFIX_SPECTRUM_TEST = name;
    },
    end(key, status) {
      const test = running.find((item) => item.key === key);
      if (!test) return;
      if (test.isRead) {
        flush();
        record({ kind: 'result', test: test.id, name: test.name, status });
      }
      running.splice(running.indexOf(test), 1);
      env.TRACEFIX_SPECTRUM_OWNER = running.at(-1)?.id ?? '';
      env.TRACEFIX_SPECTRUM_TEST = running.at(-1)?.name ?? '';
    },
  };

  session.on('Debugger.scriptParsed', ({ params }) => {
    const file = fileOf(params.url);
    if (!isProjectFile(file, copy)) return;
    scripts.set(params.scriptId, file);
    runners.watchVitest(tests);
  });
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  runners.watch(tests);
  process.on('exit', () => {
    // A test that is still running took the process down.
    for (const { key } of [...running].reverse()) tests.end(key, 'failed');
    flush();
  });
}

function install() {
  // Where Node has no inspector, the code is chosen without a spectrum.
  if (!runsNoProjectCode.test(process.argv[1] ?? '')) quietly(start);
}

module.exports = { install };
