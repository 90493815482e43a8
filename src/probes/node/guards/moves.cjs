// The sandbox's layers are separate file systems, so it fails some renames that would succeed outside. These copy.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { isWithin } = require('../events.cjs');
const { policy, wrap } = require('./guard.cjs');
const { resolveLinks } = require('./policy.cjs');

const { cpSync, renameSync, rmSync } = fs;
const { TRACEFIX_PROBE_COPY: copy = '', TRACEFIX_PROBE_ROOT: root = '' } = process.env;

/** @param {string} file */
function realMountOf(file) {
  const real = resolveLinks(file, false);
  return policy.mounts.find((point) => point === '/' || isWithin(isWithin(real, copy) ? root : real, point));
}

/**
 * Throws `error` again, unless the sandbox alone caused it.
 * @param {any} error
 * @param {any[]} args
 */
function moveByCopying(error, args) {
  if (error?.code !== 'EXDEV') throw error;
  const [from = '', to = ''] = args
    .slice(0, 2)
    .map((given) => path.resolve(given instanceof URL ? fileURLToPath(given) : String(given)));
  if (realMountOf(from) !== realMountOf(to)) throw error;
  const beside = path.join(path.dirname(to), `.tracefix-move-${process.pid}`);
  try {
    cpSync(from, beside, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    renameSync(beside, to);
  } finally {
    rmSync(beside, { recursive: true, force: true });
  }
  rmSync(from, { recursive: true });
}

function install() {
  wrap(fs, 'renameSync', (call, args) => {
    try {
      call();
    } catch (error) {
      moveByCopying(error, args);
    }
  });
  wrap(fs.promises, 'rename', (call, args) =>
    call().catch((/** @type {unknown} */ error) => moveByCopying(error, args)),
  );
  wrap(fs, 'rename', (call, args) => {
    const [from, to, callback] = args;
    /** @param {unknown} error */
    const onEnd = (error) => {
      try {
        if (error) moveByCopying(error, args);
      } catch (remaining) {
        return callback(remaining);
      }
      return callback(null);
    };
    return call(typeof callback === 'function' ? [from, to, onEnd] : args);
  });
}

module.exports = { install };
