import { existsSync } from 'node:fs';
import path from 'node:path';
import { parsePackageJson, type PackageJson } from '../../languages/javascript/package-json';
import { pathsUpFrom } from '../../system/files';
import { isBelow, pathWithin } from '../../system/project';
import type { Command } from '../../system/recipe';
import { remember } from '../../system/remember';
import { readScript } from '../../run/scripts';
import type { CopyRunner, PlacedCommand, RunSpec } from '../../run/copy-runner';
import type { CopyRun } from '../../run/copy-run';

/** A command that runs tests of the project. */
export interface Suite extends PlacedCommand {
  readonly env?: NodeJS.ProcessEnv;
  /** What the command runs in turn, where it names a package's script. */
  readonly script?: string;
  /** The project paths of its test files. */
  readonly files: readonly string[];
  /** The command for some of its files, given relative to `cwd`. */
  readonly only?: (files: readonly string[]) => Command;
}

export interface SuiteSearch {
  readonly runner: CopyRunner;
  /** The unpatched run of the user's command, which shows the interpreter and variables that the project needs. */
  readonly run: Pick<CopyRun, 'python' | 'interpreter'>;
  readonly signal: AbortSignal;
}

export interface SuiteFinder {
  /** The files whose change its suites are there to judge. */
  readonly sources: RegExp;
  find(search: SuiteSearch): Suite[] | Promise<Suite[]>;
}

export const argv = (...words: string[]): Command => ({ kind: 'argv', argv: words });

/** A project file's text before the patch, or nothing. */
export async function textBeforePatch({ project }: CopyRunner, file: string): Promise<string> {
  return project.overlay.get(file) ?? (await readScript(path.join(project.root, file))) ?? '';
}

export async function packageIn(runner: CopyRunner, folder: string): Promise<PackageJson> {
  return parsePackageJson(await textBeforePatch(runner, path.posix.join(folder, 'package.json')));
}

/** The folders that hold a file with one of these names. The root is `.`. */
export function foldersWith({ copy }: CopyRunner, name: RegExp): string[] {
  const files = copy.files.filter((file) => name.test(path.posix.basename(file)));
  return [...new Set(files.map((file) => path.posix.dirname(file)))];
}

/** Gives each file to the nearest of `folders` above it, or else to the root. */
export function groupByFolder(files: readonly string[], folders: readonly string[]): Map<string, string[]> {
  const deepestFirst = folders.toSorted((a, b) => b.length - a.length).filter((folder) => folder !== '.');
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const folder = deepestFirst.find((candidate) => isBelow(candidate, file)) ?? '.';
    remember(groups, folder, () => []).push(file);
  }
  return groups;
}

/** The nearest installed program, as npm would find it, or else the bare name for PATH. */
export function installedProgram(start: string, name: string): string {
  const files = pathsUpFrom(start).map((folder) => path.join(folder, 'node_modules', '.bin', name));
  return files.find((file) => existsSync(file)) ?? name;
}

/** A file as an argument of a command that runs in `folder`. Its name cannot pass for an option. */
export function asArgument(folder: string, file: string): string {
  return path.posix.relative(folder, file).replace(/^-/, './-');
}

/** Project files as arguments of a command that runs in `cwd`. */
export function asArguments({ project }: CopyRunner, cwd: string, files: readonly string[]): string[] {
  return files.map((file) => asArgument(pathWithin(project.root, cwd) || '.', file));
}

/** A run of a suite: of only these project files, if there are any and it can pick them. */
export function specOf(runner: CopyRunner, suite: Omit<Suite, 'files'>, files: readonly string[] = []): RunSpec {
  const { command, cwd, env, only } = suite;
  return { command: only && files.length > 0 ? only(asArguments(runner, cwd, files)) : command, cwd, env, seed: 1 };
}
