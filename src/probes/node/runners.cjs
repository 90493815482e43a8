// Recognises a test runner from inside its own process, so it makes no difference what started it: npm, a shell
// or make. Each is made to run once and to report every test.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { quietly, reports, record } = require('./events.cjs');

/**
 * @param {RegExp} dropped
 * @param {string[]} added
 */
function changeArguments(dropped, added) {
  const given = process.argv.splice(2);
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  process.argv.push(...given.slice(0, end).filter((word) => !dropped.test(word)), ...added, ...given.slice(end));
}

/** @type {(option: string) => boolean} */
const hasOption = (option) => process.argv.some((word) => word.startsWith(option));

function prepareJest() {
  const processor = `--testResultsProcessor=${path.join(__dirname, 'jest-results.cjs')}`;
  const cache = hasOption('--cacheDirectory') ? [] : [`--cacheDirectory=${path.join(reports, '..', 'jest-cache')}`];
  changeArguments(/^--watch(All)?(=.*)?$/, ['--watchAll=false', ...cache, processor]);
}

function prepareVitest() {
  if (process.argv[2] === 'watch' || process.argv[2] === 'dev') process.argv[2] = 'run';
  const report = [
    ...(hasOption('--reporter') ? [] : ['--reporter=default']),
    '--reporter=json',
    `--outputFile.json=${path.join(reports, `vitest-${process.pid}.json`)}`,
  ];
  changeArguments(/^(--watch(=.*)?|-w|--ui|--run)$/, ['--run', ...(hasOption('--outputFile') ? [] : report)]);
}

/** @typedef {{ type?: string, file?: string, parent?: MochaTest, titlePath(): string[] }} MochaTest */

/** @param {string} program */
function prepareMocha(program) {
  changeArguments(/^(--watch|-w)$/, ['--no-watch']);
  const folder = program.slice(0, program.lastIndexOf('/node_modules/mocha/'));
  const main = ['cjs', 'js'].map((type) => `${folder}/node_modules/mocha/lib/mocha.${type}`).find(fs.existsSync);
  if (!main) return;
  const { prototype } = require(main);
  const { run } = prototype;
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  prototype.run = function (...args) {
    // A test can pass and then fail, as by calling `done` twice, so only its last result is reported.
    /** @type {Map<MochaTest, Record<string, string>>} */
    const results = new Map();
    /** @type {(status: string) => (test: MochaTest, error?: unknown) => void} */
    const note = (status) => (test, error) =>
      results.set(test, {
        kind: 'test',
        file: test.file ?? test.parent?.file ?? '',
        name: test.titlePath().join(' > '),
        status: test.type === 'hook' ? 'broken' : status,
        message: error ? String(error) : '',
      });
    process.on('exit', () => results.forEach((result) => record(result)));
    const runner = run.apply(this, args);
    return runner.on('pass', note('passed')).on('fail', note('failed')).on('pending', note('skipped'));
  };
}

/** @type {[RegExp, (program: string) => void][]} */
const programs = [
  [/\/node_modules\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/, prepareJest],
  [/\/node_modules\/vitest\/vitest\.mjs$/, prepareVitest],
  [/\/node_modules\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/, prepareMocha],
  [/\/node_modules\/typescript\/bin\/tsc$/, () => changeArguments(/^(--watch|-w)$/, [])],
];

function install() {
  const given = process.argv[1];
  if (!given || !fs.statSync(given, { throwIfNoEntry: false })?.isFile()) return;
  const program = fs.realpathSync(given).split(path.sep).join('/');
  const prepare = programs.find(([pattern]) => pattern.test(program))?.[1];
  if (prepare) prepare(program);
  else require('./node-test.cjs').install(given);
}

// Without a report the run is judged by its status and output.
module.exports = { install: () => quietly(install) };
