// Refuses writes and deletions outside the copy, which an absolute path or a link would let through.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { policy, report, wrap } = require('./guard.cjs');

const { existsSync } = fs;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;

/** The positions of the paths that each function changes. A hard link would let its source be written. */
const changedPaths = {
  appendFile: [0],
  chmod: [0],
  chown: [0],
  copyFile: [1],
  cp: [1],
  lchown: [0],
  link: [0, 1],
  lutimes: [0],
  mkdir: [0],
  mkdtemp: [0],
  open: [0],
  rename: [0, 1],
  rm: [0],
  rmdir: [0],
  symlink: [1],
  truncate: [0],
  unlink: [0],
  utimes: [0],
  writeFile: [0],
};
const actOnLinks = ['rename', 'rm', 'symlink', 'unlink', 'lchown', 'lutimes'];

/** @param {unknown} flags */
function isWriting(flags) {
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC | O_APPEND)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

/**
 * @param {string} name
 * @param {unknown} given
 * @returns {string | undefined}
 */
function refusedPath(name, given) {
  if (typeof given !== 'string' && !(given instanceof URL) && !Buffer.isBuffer(given)) return;
  try {
    const file = path.resolve(given instanceof URL ? fileURLToPath(given) : String(given));
    const target = policy.refusedWrite(file, !actOnLinks.includes(name));
    // Making a folder that is there, or removing one that is not, changes nothing.
    const isIdle = name === 'mkdir' ? existsSync(file) : /^(rm|rmdir|unlink)$/.test(name) && !existsSync(file);
    return target && !isIdle ? target : undefined;
  } catch {
    // The real function reports a bad path in its own words.
  }
}

/**
 * @param {string} name
 * @param {number[]} positions
 * @param {any[]} args
 * @returns {Error | undefined}
 */
function refusal(name, positions, args) {
  if (name === 'open' && !isWriting(args[1])) return;
  const target = positions.map((position) => refusedPath(name, args[position])).find(Boolean);
  if (!target) return;
  report('file', target);
  const message = `EACCES: Tracefix does not let this run change a real file, ${name} '${target}'`;
  return Object.assign(new Error(message), { code: 'EACCES', syscall: name, path: target });
}

function install() {
  for (const [name, positions] of Object.entries(changedPaths)) {
    /** @type {(owner: object, property: string, fail: (error: Error, args: any[]) => unknown) => void} */
    const guard = (owner, property, fail) =>
      wrap(owner, property, (call, args) => {
        const error = refusal(name, positions, args);
        return error ? fail(error, args) : call();
      });
    guard(fs, `${name}Sync`, (error) => {
      throw error;
    });
    guard(fs, name, (error, args) => process.nextTick(args.at(-1), error));
    guard(fs.promises, name, (error) => Promise.reject(error));
  }
}

module.exports = { install };
