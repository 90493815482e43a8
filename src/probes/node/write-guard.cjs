// Refuses writes to the user's own project, which an absolute path or a linked package would let through.
'use strict';
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { guarded, record, isWithin } = require('./events.cjs');

const { existsSync } = fs;
const realpath = fs.realpathSync.native;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;

/** The positions of the paths that each function changes. */
const changedPaths = {
  appendFile: [0],
  chmod: [0],
  copyFile: [1],
  cp: [1],
  link: [1],
  mkdir: [0],
  mkdtemp: [0],
  open: [0],
  rename: [0, 1],
  rm: [0],
  rmdir: [0],
  symlink: [1],
  truncate: [0],
  unlink: [0],
  writeFile: [0],
};

/**
 * @param {string} file Absolute. It need not exist.
 * @param {boolean} followLast Whether a link in the last place is followed.
 * @returns {string}
 */
function resolveLinks(file, followLast) {
  const parent = path.dirname(file);
  if (parent === file) return file;
  return followLast && existsSync(file) ? realpath(file) : path.join(resolveLinks(parent, true), path.basename(file));
}

/**
 * @param {string} name
 * @param {number[]} positions
 * @param {unknown[]} args
 * @returns {Error | undefined}
 */
function refusal(name, positions, args) {
  if (name === 'open') {
    const flags = args[1];
    const writing = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND;
    if (typeof flags === 'number' ? !(flags & writing) : typeof flags !== 'string' || !/[wa+]/.test(flags)) return;
  }
  for (const given of positions.map((position) => args[position])) {
    if (typeof given !== 'string' && !(given instanceof URL) && !Buffer.isBuffer(given)) continue;
    try {
      const file = path.resolve(given instanceof URL ? fileURLToPath(given) : String(given));
      const target = resolveLinks(file, !['rename', 'rm', 'unlink'].includes(name));
      if (!isWithin(target, guarded) || (name === 'mkdir' && existsSync(target))) continue;
      record({ kind: 'blocked', path: target });
      const message = `EACCES: Tracefix does not let a trial change this, ${name} '${target}'`;
      return Object.assign(new Error(message), { code: 'EACCES', syscall: name, path: target });
    } catch {
      // The real function reports a bad path in its own words.
    }
  }
}

/**
 * @param {object} owner
 * @param {string} property
 * @param {(args: unknown[]) => Error | undefined} check
 * @param {(error: Error, args: unknown[]) => unknown} fail
 */
function guard(owner, property, check, fail) {
  const original = Reflect.get(owner, property);
  if (typeof original !== 'function') return;
  /** @type {ProxyHandler<Function>} */
  const handler = {
    apply(target, self, args) {
      const error = check(args);
      return error ? fail(error, args) : Reflect.apply(target, self, args);
    },
  };
  Reflect.set(owner, property, new Proxy(original, handler));
}

function install() {
  for (const [name, positions] of Object.entries(changedPaths)) {
    /** @type {(args: unknown[]) => Error | undefined} */
    const check = (args) => refusal(name, positions, args);
    guard(fs, `${name}Sync`, check, (error) => {
      throw error;
    });
    guard(fs, name, check, (error, args) => process.nextTick(/** @type {Function} */ (args.at(-1)), error));
    guard(fs.promises, name, check, (error) => Promise.reject(error));
  }
  syncBuiltinESMExports();
}

module.exports = { install };
