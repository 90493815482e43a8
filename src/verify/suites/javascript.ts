import path from 'node:path';
import type { Command } from '../../system/recipe';
import {
  argv,
  asArgument,
  foldersWith,
  groupByFolder,
  installedProgram,
  packageIn,
  textBeforePatch,
  type Suite,
  type SuiteFinder,
  type SuiteSearch,
} from './suite';

const testFile = /([._-](test|spec)|(^|\/)(test(-[^/]*)?|(tests?|__tests__)\/.*))\.[cm]?[jt]sx?$/;
const notTests = /(^|\/)(dist|build|out|coverage|\.next|(__)?fixtures(__)?)\//;
/** What `npm init` writes, and other scripts that test nothing. */
const placeholder = /^\s*(echo\b[^&;|]*)?(&&|;)?\s*(exit \d+|true)?\s*$/;

/** The command for files that no `test` script covers, by what they import and what the project installs. */
function runnerFor(file: string, text: string, surroundings: string): string[] | undefined {
  if (/['"]node:test['"]/.test(text)) return ['node', '--test'];
  const declaresTests = /\b(test|it|describe)(\.\w+)?\(\s*['"`[]/.test(text.replaceAll(/\.test\(/g, ''));
  const isPlainScript = !declaresTests && /\bassert\b/.test(text) && /test|spec/.test(path.posix.basename(file));
  if (isPlainScript) return ['node', '--test'];
  // An end-to-end test needs a browser and a server.
  if (/@playwright\/test|\bcy\./.test(text) || !declaresTests) return undefined;
  const usual =
    /\bexpect\(/.test(text) && !/['"]chai['"]/.test(text) ? 'jest' : /\btest\b[.(]/.test(text) ? 'jest' : 'mocha';
  const named = /['"](vitest|mocha)['"]/.exec(text)?.[1] ?? /\b(vitest|jest|mocha)\b/.exec(surroundings)?.[1] ?? usual;
  return [named];
}

async function find({ runner }: SuiteSearch): Promise<Suite[]> {
  const { root } = runner.project;
  const files = runner.copy.files.filter((file) => testFile.test(file) && !notTests.test(file));
  const packages = foldersWith(runner, /^package\.json$/).filter((folder) => !notTests.test(`${folder}/`));
  const scripts = new Map<string, string>();
  for (const folder of packages) {
    const script = (await packageIn(runner, folder)).scripts.test ?? '';
    // A script that only calls the other packages' scripts would run each twice.
    const delegates =
      packages.length > 1 && /--workspaces|\s-ws\b|pnpm (run )?(-r|--recursive)|\b(turbo|lerna|nx)\b/.test(script);
    if (!placeholder.test(script) && !delegates) scripts.set(folder, script);
  }
  const groups = groupByFolder(files, [...scripts.keys()]);
  const suites = [...scripts].map<Suite>(([folder, script]) => ({
    script,
    command: argv('npm', 'test'),
    cwd: path.join(root, folder),
    files: groups.get(folder) ?? [],
    only: (some) => argv('npm', 'test', '--', ...some),
  }));
  if (scripts.has('.')) return suites;

  const { command } = runner.recipe;
  for (const [folder, group] of groupByFolder(groups.get('.') ?? [], packages)) {
    const surroundings = [
      JSON.stringify(command),
      ...(await packageIn(runner, folder)).toolWords,
      ...(await packageIn(runner, '.')).toolWords,
    ].join();
    const byRunner = new Map<string, string[]>();
    for (const file of group) {
      const line = runnerFor(file, await textBeforePatch(runner, file), surroundings)?.join(' ');
      if (line) byRunner.set(line, [...(byRunner.get(line) ?? []), file]);
    }
    const cwd = path.join(root, folder);
    for (const [line, own] of byRunner) {
      const [program = '', ...options] = line.split(' ');
      const only = (some: readonly string[]): Command => argv(installedProgram(cwd, program), ...options, ...some);
      const findsItsFiles = program === 'jest' || program === 'vitest';
      const named = findsItsFiles ? [] : own.map((file) => asArgument(folder, file));
      suites.push({ command: only(named), cwd, files: own, only });
    }
  }
  return suites;
}

export const javascriptSuites: SuiteFinder = { sources: /\.([cm]?[jt]sx?|vue|svelte)$/, find };
