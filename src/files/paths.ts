import { realpathSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { systemErrorCode, TracefixError } from '../system/errors';
import { pathWithin } from '../system/project';

// Windows ignores case and trailing dots, and knows .git by a short name too.
const protectedName = /^(?:\.git|git~\d|\.hg|\.svn|node_modules|\.venv|site-packages|dist-packages)[. ]*(?::.*)?$/i;
const windowsDeviceOrStream = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|[:*?"<>|]|[. ]$/i;

function refusePath(given: string, why: string): TracefixError {
  const nextStep = "Change only the project's own files, by paths relative to its folder.";
  return new TracefixError('patch-path', `The path ${JSON.stringify(given)} ${why}.`, nextStep);
}

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(systemErrorCode(error) ?? '');
}

export function exists(absolute: string): Promise<boolean> {
  return fs.lstat(absolute).then(
    () => true,
    () => false,
  );
}

/** `given` as a project path, by its spelling alone. */
export function normalisePath(root: string, given: string): string {
  if (/\p{Cc}/u.test(given)) throw refusePath(given, 'holds a control character');
  const slashed = given.replaceAll('\\', '/');
  const relative = path.isAbsolute(given) ? pathWithin(root, slashed) : path.posix.normalize(slashed);
  if (relative === undefined || /^(?:\.\.(?:\/|$)|\/|~\/|[a-z]:)/i.test(relative)) {
    throw refusePath(given, 'is outside the project');
  }
  return relative;
}

/** Where a project path really leads, whether or not its last parts exist yet. */
export async function followLinks(root: string, relative: string): Promise<string> {
  const missing: string[] = [];
  for (let existing = path.join(root, relative); ; existing = path.dirname(existing)) {
    let real: string;
    try {
      real = realpathSync.native(existing);
    } catch (error) {
      if (!isMissing(error) && systemErrorCode(error) !== 'ELOOP') throw error;
      if (await exists(existing)) throw refusePath(relative, 'goes through a broken link');
      if (existing === path.dirname(existing)) throw error;
      missing.unshift(path.basename(existing));
      continue;
    }
    const within = pathWithin(realpathSync.native(root), path.join(real, ...missing));
    if (within === undefined) throw refusePath(relative, 'leads outside the project through a link');
    return within;
  }
}

async function checkFolders(root: string, given: string, relative: string): Promise<void> {
  const parts = relative.split('/');
  for (const [depth, part] of parts.entries()) {
    if (protectedName.test(part)) throw refusePath(given, `is inside ${part}, which Tracefix never changes`);
    if (process.platform === 'win32' && windowsDeviceOrStream.test(part)) throw refusePath(given, 'is not a file name');
    // After `python -m venv .` the project's own files lie beside those of the environment.
    if (depth === 0 && !/^(?:bin|Scripts|lib|Lib|lib64|pyvenv\.cfg)$/.test(part)) continue;
    const folder = path.join(root, ...parts.slice(0, depth));
    if ((await exists(path.join(folder, 'pyvenv.cfg'))) || (await exists(path.join(folder, 'conda-meta')))) {
      throw refusePath(given, 'is inside a virtual environment, which Tracefix never changes');
    }
  }
}

/** The project path of the file that a write to `given` would change. Throws unless a patch may change it. */
export async function patchablePath(root: string, given: string): Promise<string> {
  const relative = normalisePath(root, given);
  if (relative === '' || relative === '.' || relative.endsWith('/')) throw refusePath(given, 'names no file');
  await checkFolders(root, given, relative);
  const real = await followLinks(root, relative);
  if (real !== relative) await checkFolders(root, given, real);
  const obstacle = await fs.stat(path.join(root, real)).then(
    (stats) => (stats.isFile() ? undefined : 'is not a regular file'),
    (error: unknown) => (systemErrorCode(error) === 'ENOENT' ? undefined : 'cannot be a file'),
  );
  if (obstacle) throw refusePath(given, obstacle);
  return real;
}

/** Whether two different paths are one file on macOS and Windows. */
export function differOnlyInCase(first: string, second: string): boolean {
  return first !== second && first.toLowerCase() === second.toLowerCase();
}
