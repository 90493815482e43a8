// Required, through NODE_OPTIONS, by every Node under a debug session. It opens the inspector and waits for Tracefix.
'use strict';
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { isMainThread } = require('node:worker_threads');

const folder = process.env.TRACEFIX_DEBUG_FOLDER;
const script = realPath(process.argv[1] ?? '').replaceAll('\\', '/');
const packageManager = /\/(?:npm|npx|pnpm|pnpx|yarn|corepack|cross-env)(?:-cli|-[\d.]+)?(?:\.[cm]?js)?$/;
const noTimeLimit = '--testTimeout=2000000000';

/** @param {string} file */
function realPath(file) {
  try {
    return file && fs.realpathSync(file);
  } catch {
    return file;
  }
}

/** One test file at a time, and no test that fails because it stood at a breakpoint. */
function calmTestRunner() {
  /** @type {(option: string, unless: RegExp) => void} */
  const add = (option, unless) => {
    const end = process.argv.indexOf('--');
    if (!process.argv.some((word) => unless.test(word)))
      process.argv.splice(end < 0 ? process.argv.length : end, 0, option);
  };
  if (/\/jest(?:-cli)?\/bin\/jest\.js$/.test(script)) {
    add('--runInBand', /^(?:-i$|-w|--runInBand|--max-?workers)/i);
    add(noTimeLimit, /^--test-?timeout/i);
  } else if (/\/vitest\/vitest\.mjs$/.test(script)) {
    add('--no-file-parallelism', /file-?parallelism/i);
    // Worker threads have no inspector of their own to open.
    add('--pool=forks', /^--pool/);
    add(noTimeLimit, /^--test-?timeout/i);
  }
}

/**
 * Strips types as Node does, but for its warning that the function is experimental.
 * @param {string} code
 * @param {string} filename
 * @returns {string}
 */
function withoutTypes(code, filename) {
  const { emitWarning } = process;
  const mode = /** @type {any} */ (process.features).typescript;
  const options = { mode, sourceMap: mode === 'transform', sourceUrl: mode === 'transform' ? filename : undefined };
  process.emitWarning = () => undefined;
  try {
    return /** @type {any} */ (Module).stripTypeScriptTypes(code, options);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * V8 pauses before each script and module, so that breakpoints can be placed in it, but not before code that is
 * compiled as a function, as CommonJS is. An empty script that runs in between makes up for that.
 */
function pauseBeforeFunctions() {
  const { compileFunction, Script } = vm;
  let count = 0;
  /** @type {(file: unknown) => boolean} */
  const isOwn = (file) => typeof file === 'string' && !/[\\/]node_modules[\\/]/.test(file);
  /** @type {<Compiled>(compiled: Compiled) => Compiled} It holds on to what was compiled until the pause is over. */
  const pause = (compiled) => {
    new Script(String(++count), { filename: 'tracefix:pause' }).runInThisContext();
    return compiled;
  };
  vm.compileFunction = (code, parameters, options) => {
    const compiled = compileFunction(code, parameters, options);
    return isOwn(options?.filename) ? pause(compiled) : compiled;
  };
  const prototype = /** @type {any} */ (Module.prototype);
  const { _compile } = prototype;
  prototype._compile = function (
    /** @type {string} */ code,
    /** @type {string} */ filename,
    /** @type {any[]} */ ...rest
  ) {
    if (isOwn(filename)) {
      try {
        // Node would strip the types only in the call below, and the twin must have the very text that runs.
        if (rest[0] === 'typescript' || rest[0] === 'commonjs-typescript') {
          code = withoutTypes(code, filename);
          rest[0] = rest[0] === 'typescript' ? undefined : 'commonjs';
        }
        // Node compiles and runs in one go. Breakpoints are set by the text's hash, so those of this twin carry over.
        pause(compileFunction(code, [], { filename }));
      } catch {
        // Node reports the syntax error, or runs the file as an ES module.
      }
    }
    return _compile.call(this, code, filename, ...rest);
  };
}

/** @param {string} folder Where Tracefix looks for new processes. */
function waitForTracefix(folder) {
  const inspector = require('node:inspector');
  if (inspector.url()) inspector.close();
  inspector.open(0, '127.0.0.1');
  const file = path.join(folder, String(process.pid));
  fs.writeFileSync(file, inspector.url() ?? '');
  fs.renameSync(file, `${file}.url`);
  inspector.waitForDebugger();
}

// Node's own test runner has no inspector when it only starts a child for each file.
const onlyStartsTests = process.execArgv.includes('--test') && !/isolation[= ]none/.test(process.execArgv.join(' '));

if (folder && isMainThread && !onlyStartsTests) {
  if (packageManager.test(script)) require('./shell-lines.cjs').keepProbesInScripts();
  else {
    // A tool may run the program in a child. The program's own children are left to run freely.
    const isTool = script.includes('/node_modules/') && !process.send;
    if (!isTool) delete process.env.TRACEFIX_DEBUG_FOLDER;
    calmTestRunner();
    pauseBeforeFunctions();
    waitForTracefix(folder);
  }
}
