import { randomBytes } from 'node:crypto';
import { accessSync, constants, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { TracefixError } from '../../system/errors';
import { stateFolder } from '../../system/state-folder';

const keptFiles = 20;

const freshName = (extension: string): string =>
  `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}-${randomBytes(3).toString('hex')}.${extension}`;

const isFolder = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isDirectory() === true;

/** A new path for a profile: in or at `place`, else in the state folder, which keeps the latest twenty. */
export function profileFile(extension: string, place?: string): string {
  if (place !== undefined) return isFolder(place) ? path.resolve(place, freshName(extension)) : path.resolve(place);
  const folder = stateFolder('profiles');
  for (const old of readdirSync(folder)
    .sort()
    .slice(0, 1 - keptFiles))
    rmSync(path.join(folder, old), { force: true, recursive: true });
  return path.join(folder, freshName(extension));
}

/** Refuses, before anything runs, a place that cannot be written, or a file that is no profile. */
export function checkPlace(place: string): void {
  const refuse = (why: string): TracefixError =>
    new TracefixError(
      'bad-output',
      `The profile cannot be saved to ${place}: ${why}.`,
      'Name a new file, or a folder that exists.',
    );
  try {
    accessSync(isFolder(place) ? place : path.join(path.dirname(place), path.sep), constants.W_OK);
  } catch {
    throw refuse('its folder is missing or cannot be written');
  }
  const isOtherFile =
    statSync(place, { throwIfNoEntry: false })?.isFile() &&
    !/\.(prof|pstats|cpuprofile|heapprofile|tracemalloc)$/.test(place);
  if (isOtherFile) throw refuse('that would replace a file which is not a profile');
}
