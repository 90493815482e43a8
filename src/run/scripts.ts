import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'shell-quote';
import { parsePackageJson } from '../languages/javascript/package-json';
import { pathsUpFrom } from '../system/files';
import type { Command } from '../system/recipe';

const shells = /^(sh|bash|dash|zsh|ksh|fish|cmd|pwsh|powershell)$/;
const packageManagers = /^(npm|pnpm|yarn|bun)$/;
/** On Windows a backslash is part of a path. */
const escape = path.sep === '\\' ? '^' : '\\';
const largestScript = 256 * 1024;

/** A program's name without its folder or its Windows extension. */
export function programName(word = ''): string {
  return path.win32.basename(word).replace(/\.(exe|cmd|bat)$/i, '');
}

/** The line that a command gives to a shell, with a way to put another in its place. */
export function shellLineOf(
  command: Command,
): { line: string; shell: string; with(line: string): Command } | undefined {
  if (command.kind === 'shell') {
    const shell = command.shell ?? (process.platform === 'win32' ? 'cmd' : 'sh');
    return { line: command.line, shell: programName(shell), with: (line) => ({ ...command, line }) };
  }
  const { argv } = command;
  const shell = programName(argv[0]);
  const at = shells.test(shell) ? argv.findIndex((word) => /^(-[a-z]*c|\/c|-command)$/i.test(word)) + 1 : 0;
  const line = at > 0 ? argv[at] : undefined;
  return line === undefined
    ? undefined
    : { line, shell, with: (other) => ({ kind: 'argv', argv: argv.with(at, other) }) };
}

/** The simple commands of a shell text, each as its words. Variables stay unexpanded. */
export function splitShellText(text: string): string[][] {
  return text
    .replaceAll(/\\\r?\n/g, ' ')
    .split(/\r?\n/)
    .flatMap((line) => {
      const commands: string[][] = [[]];
      try {
        for (const token of parse(line, (name) => `$${name}`, { escape })) {
          if (typeof token === 'string') commands.at(-1)?.push(token);
          else if ('pattern' in token) commands.at(-1)?.push(token.pattern);
          else commands.push([]);
        }
      } catch {
        return [line.trim().split(/\s+/)];
      }
      return commands.filter((words) => words.length > 0);
    });
}

/** Undefined for a file that is missing or too large to be a script. */
export async function readScript(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(() => undefined);
  return stats?.isFile() && stats.size <= largestScript ? readFile(file, 'utf8').catch(() => undefined) : undefined;
}

function makeRules(makefile: string): { targets: string[]; needs: string; recipe: string }[] {
  return [...makefile.matchAll(/^([^\s:=#][^:=#\n]*):(?!=)([^\n]*)\n?((?:[\t#][^\n]*\n?|\r?\n)*)/gm)].map(
    ([, targets = '', needs = '', recipe = '']) => ({ targets: targets.trim().split(/\s+/), needs, recipe }),
  );
}

export function makeTargets(makefile: string): string[] {
  return makeRules(makefile).flatMap(({ targets }) => targets);
}

/** The recipe lines of make's targets, and of those that they depend on. */
function makeRecipes(makefile: string, given: readonly string[]): string {
  const rules = makeRules(makefile);
  const wanted = new Set(given.length > 0 ? given : rules.find(({ targets }) => targets[0] !== '.PHONY')?.targets);
  let text = '';
  for (const target of wanted) {
    for (const { needs, recipe } of rules.filter(({ targets }) => targets.includes(target))) {
      for (const need of needs.split(/\s+/)) wanted.add(need);
      text += `${recipe.replaceAll(/^\t[@-]*/gm, '')}\n`;
    }
  }
  return text;
}

/** What a command will start, as far as its text tells: through shells, package scripts, shell scripts and make. */
export class ScriptReader {
  readonly commands: string[][] = [];
  /** The files that those commands were read from. */
  readonly files = new Set<string>();
  private readonly seen = new Set<string>();

  /** `prepare` is told of each file before it is read. */
  constructor(private readonly prepare: (file: string) => void = () => undefined) {}

  async read(command: Command, cwd: string): Promise<this> {
    const shell = shellLineOf(command);
    if (shell) await this.readText(shell.line, cwd);
    else if (command.kind === 'argv') await this.readWords([...command.argv], cwd);
    return this;
  }

  private readFile(file: string): Promise<string | undefined> {
    this.prepare(file);
    return readScript(file);
  }

  private async readText(text: string, folder: string, file?: string): Promise<void> {
    if (this.seen.has(folder + text) || this.seen.size > 100) return;
    this.seen.add(folder + text);
    if (file) this.files.add(file);
    let cwd = folder;
    for (const words of splitShellText(text)) {
      if (words[0] === 'cd' && words[1]) cwd = path.resolve(cwd, words[1]);
      else if (shellLineOf({ kind: 'argv', argv: words })) await this.read({ kind: 'argv', argv: words }, cwd);
      else await this.readWords(words, cwd);
    }
  }

  private async readWords(all: string[], cwd: string): Promise<void> {
    const start = all.findIndex(
      (word) => !/^(\w+=|(env|exec|time|sudo|cross-env|call|then|do|else|if|!|\{)$)/.test(word),
    );
    const words = all.slice(Math.max(start, 0));
    this.commands.push(words);
    const program = programName(words[0]);
    const operands = words.slice(1).filter((word) => !word.startsWith('-'));
    if (packageManagers.test(program)) {
      for (const folder of pathsUpFrom(cwd)) {
        const file = path.join(folder, 'package.json');
        const manifest = await this.readFile(file);
        if (manifest === undefined) continue;
        const names = operands
          .flatMap((word) => (word === 't' ? 'test' : word))
          .flatMap((name) => [`pre${name}`, name, `post${name}`]);
        const scripts = Object.entries(parsePackageJson(manifest).scripts).filter(([name]) => names.includes(name));
        for (const [, script] of scripts) await this.readText(script, folder, file);
        break;
      }
    } else if (program === 'make') {
      const file = path.join(cwd, 'Makefile');
      const targets = operands.filter((word) => !word.includes('='));
      await this.readText(makeRecipes((await this.readFile(file)) ?? '', targets), cwd, file);
    } else {
      const isGivenToShell = shells.test(program) || program === '.' || program === 'source';
      const file = path.resolve(cwd, (isGivenToShell ? operands[0] : words[0]) ?? '');
      for (const each of path.sep === '\\' ? [file, `${file}.bat`, `${file}.cmd`] : [file]) {
        const text = await this.readFile(each);
        if (text && (isGivenToShell || /\.(bat|cmd)$/i.test(each) || /^#!.*\b(ba|da|z)?sh\b/.test(text)))
          await this.readText(text, cwd, each);
      }
    }
  }
}
