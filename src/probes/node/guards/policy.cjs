// What a contained run may touch, as Tracefix states it in the environment. tracefix_guard.py is its twin for Python.
'use strict';
const { existsSync, readlinkSync, realpathSync } = require('node:fs');
const path = require('node:path');
const { isWithin, quietly } = require('../events.cjs');

/** @typedef {{ kind: 'network' | 'file' | 'program', target: string }} Access */

const devices =
  /^\/dev\/(null|zero|u?random|tty|std(out|err)|ptmx|(fd|pts|shm)\/.*)$|^\/proc\/self\/|(^|\\)(nul|con|conout\$)\\?$/i;
const pipePrefix = /^[\\/]{2}[.?][\\/]pipe[\\/]/i;

/** @type {(file: string) => string | undefined} The one spelling of a named pipe of Windows. */
const pipeName = (file) => (pipePrefix.test(file) ? file.replace(pipePrefix, '\\\\.\\pipe\\') : undefined);

/**
 * @param {string} file Absolute. It need not exist.
 * @param {boolean} followLast Whether a link in the last place is followed.
 * @returns {string}
 */
function resolveLinks(file, followLast = true, linksLeft = 40) {
  const parent = path.dirname(file);
  // Looking at a pipe would connect to it.
  if (parent === file || pipeName(file)) return pipeName(file) ?? file;
  if (followLast && existsSync(file)) return realpathSync.native(file);
  const folder = resolveLinks(parent, true, linksLeft);
  // Writing through a link to a missing file makes that file.
  const target = followLast && linksLeft > 0 ? quietly(() => readlinkSync(file)) : undefined;
  return target
    ? resolveLinks(path.resolve(folder, target), true, linksLeft - 1)
    : path.join(folder, path.basename(file));
}

class Policy {
  /** @param {NodeJS.ProcessEnv} env */
  constructor(env) {
    /** @type {(name: string, separator: string) => string[]} */
    const list = (name, separator) => (env[`TRACEFIX_${name}`] ?? '').split(separator).filter(Boolean);
    this.guards = list('GUARDS', ' ');
    this.folder = env.TRACEFIX_GUARD_FOLDER ?? '';
    this.paths = list('GUARD_PATHS', path.delimiter);
    this.caches = list('GUARD_CACHES', path.delimiter);
    this.addresses = list('GUARD_ADDRESSES', ' ');
    this.programs = list('GUARD_PROGRAMS', ' ');
    this.mounts = list('GUARD_MOUNTS', '\n');
    this.project = list(this.guards.includes('private') ? 'PROBE_ROOT' : 'PROBE_GUARDED', '\0');
  }

  /**
   * The real path that changing a file would harm, if any. A sandbox with private writes needs no guard, but a
   * program that names its own project would write in one place and read in another.
   * @param {string} file Absolute.
   * @param {boolean} [followLast]
   * @returns {string | undefined}
   */
  refusedWrite(file, followLast) {
    /** @type {(folders: string[], inner: string) => boolean} */
    const holds = (folders, inner) => folders.some((folder) => isWithin(inner, folder));
    const isPrivate = this.guards.includes('private');
    if (devices.test(file) || (isPrivate && (holds(this.paths, file) || /\/node_modules\//.test(file)))) return;
    const target = resolveLinks(file, followLast);
    if (holds(this.paths, target)) return;
    if (holds(this.project, target)) return target;
    return this.guards.includes('files') && !holds(this.caches, target) ? target : undefined;
  }
}

module.exports = { Policy, pipeName, resolveLinks };
