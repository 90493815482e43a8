import type { Stats } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { readSource } from './source';
import { realPathOf, statOf } from '../system/files';
import { pathWithin, type Project } from '../system/project';
import { shareThread } from '../system/share-thread';
import { isPrivateKey, isSecretFile } from '../system/secrets/files';
import { linesOf } from '../system/text';

export async function statOrNothing(absolute: string): Promise<Stats | undefined> {
  await shareThread();
  return statOf(absolute);
}

/** Empty for a file that cannot be read. Nothing is checked, so a path from a failure goes to `readProjectFile`. */
export function textOrEmpty(absolute: string): Promise<string> {
  return readFile(absolute, 'utf8').catch(() => '');
}

/**
 * The project path of the regular file that `file` leads to, links resolved.
 * Undefined when it is absent, lies outside the project or holds secrets.
 */
export async function findProjectFile(project: Project, file: string): Promise<string | undefined> {
  const absolute = path.resolve(project.root, file);
  const named = pathWithin(project.root, absolute);
  if (!named || isSecretFile(named) || project.overlay.get(named) === null) return undefined;
  const stats = await statOrNothing(absolute);
  const real = stats && realPathOf(absolute);
  if (real === undefined) return project.overlay.has(named) ? named : undefined;
  const target = pathWithin(project.root, real);
  if (!target || isSecretFile(target) || project.overlay.get(target) === null) return undefined;
  return stats?.isFile() ? target : undefined;
}

/** The first of `files` that `findProjectFile` accepts. */
export async function firstProjectFile(project: Project, files: Iterable<string>): Promise<string | undefined> {
  for (const file of files) {
    const found = await findProjectFile(project, file);
    if (found) return found;
  }
  return undefined;
}

/**
 * The only way in which a path taken from a failure may be read.
 * Undefined for what `findProjectFile` refuses, and for a binary, oversized or unreadable file.
 */
export async function readProjectFile(project: Project, file: string): Promise<string | undefined> {
  const found = await findProjectFile(project, file);
  if (!found) return undefined;
  const text = await readSource(project, found).catch(() => null);
  return text === null || text.includes('\0') || isPrivateKey(text) ? undefined : text;
}

export async function readProjectLines(project: Project, file: string): Promise<string[] | undefined> {
  const text = await readProjectFile(project, file);
  return text === undefined ? undefined : linesOf(text);
}

/** The folders that hold a project path, nearest first and ending with the root, `.`. */
export function foldersAbove(file: string): string[] {
  const parts = file.split('/').slice(0, -1);
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join('/')), '.'];
}

/** How many leading folders two project paths share. */
export function sharedFolders(first: string, second: string): number {
  const others = second.split('/').slice(0, -1);
  const parts = first.split('/');
  const differs = others.findIndex((part, index) => part !== parts[index]);
  return differs < 0 ? others.length : differs;
}

const installedFolder = /^(?:node_modules|bower_components|(?:site|dist)-packages|__pypackages__|\.eggs)$/i;

export function isInstalledPath(file: string): boolean {
  return file.split('/').some((part) => installedFolder.test(part));
}

/** The names in a folder. Empty for one that cannot be read. */
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
