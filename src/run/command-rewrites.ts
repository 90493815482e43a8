import { existsSync } from 'node:fs';
import path from 'node:path';
import { envArgumentWithProbes, nodeProbe, pythonProbes } from '../system/probe-loading';
import type { Command } from '../system/recipe';
import { programName, shellLineOf } from './scripts';

/** What goes in front of the value that a shell line gives to NODE_OPTIONS. */
export const nodeProbeAssignment = `'--require=${nodeProbe} '`;
/** Such a path needs no quotes in any shell, nor in the JSON around a package's script. */
const arePathsPlain = /^\/[\w./@+-]+$/.test(nodeProbe);

const watchOption = /^--watch(-path=.*|-preserve-output)?$/;
/** With these options Python ignores the variable that stops it from writing bytecode. */
const isolatingOption = /^-[bdOqsSuvP]*[IE][bdOqsSuvPIE]*[mc]?$/;
const setByCmd = /\bset +(?:\\?")?(PYTHONPATH|NODE_OPTIONS)=/gi;

/** Rewrites shell text so that a watch runs once, Python writes no bytecode, and an assignment keeps the probes. */
export function rewriteShellText(text: string): string {
  const assignment = (name: string): RegExp => new RegExp(String.raw`(?<=(?:^|[\s;&("])${name}=)`, 'gm');
  return text
    .replace(/\b(node|tsx)((?: +-[^\s"]+)+)/g, (_all, program: string, options: string) =>
      [program, ...options.split(' ').filter((word) => word && !watchOption.test(word))].join(' '),
    )
    .replace(/\btsx watch\b/g, 'tsx')
    .replace(/\b(python[\d.]*)((?: +-\w+)+)/g, (all, program: string, options: string) =>
      options.split(' ').some((word) => isolatingOption.test(word)) ? `${program} -B${options}` : all,
    )
    .replace(setByCmd, (all, name: string) =>
      path.sep === '/' ? all : all + (/^P/i.test(name) ? '%TRACEFIX_PYTHON_PROBES%;' : '%NODE_OPTIONS% '),
    )
    .replace(assignment('PYTHONPATH'), () =>
      arePathsPlain ? `${pythonProbes}:` : path.sep === '/' ? '${TRACEFIX_PYTHON_PROBES}:' : '',
    )
    .replace(assignment('NODE_OPTIONS'), (_empty, at: number, all: string) => {
      const isQuoted = all.slice(all.lastIndexOf('\n', at) + 1, at).split("'").length % 2 === 0;
      return arePathsPlain && !isQuoted ? nodeProbeAssignment : '';
    });
}

/** The same for a program with its arguments. */
export function rewriteArguments(argv: readonly string[]): string[] {
  const words = [...argv];
  const at = words.findIndex((word) => /^(python[\d.]*|node|tsx)$/.test(programName(word)));
  if (at >= 0) {
    const firstOperand = words.findIndex((word, index) => index > at && !word.startsWith('-'));
    const options = words.splice(at + 1, firstOperand < 0 ? words.length : firstOperand - at - 1);
    if (programName(words[at]) === 'tsx' && words[at + 1] === 'watch') words.splice(at + 1, 1);
    const added =
      programName(words[at]).startsWith('py') && options.some((word) => isolatingOption.test(word)) ? ['-B'] : [];
    words.splice(at + 1, 0, ...added, ...options.filter((word) => !watchOption.test(word)));
  }
  if (programName(words[0]) !== 'env') return words;
  return words.map(envArgumentWithProbes);
}

/**
 * The same shell line, but with a status that tells of a failure in a pipe, before `|| true` or before `; echo done`.
 * Undefined when the line has none of these, or there is no bash to run it.
 */
export function withHonestStatus(command: Command): Command | undefined {
  const shell = shellLineOf(command);
  if (!shell || !/^(sh|dash|bash|zsh)$/.test(shell.shell) || !/[|;\n]/.test(shell.line)) return undefined;
  const line = `set -e -o pipefail; ${shell.line.replace(/\|\|\s*(true|:|exit 0|echo\b[^;&|\n]*)\s*$/, '')}`;
  if (/^(bash|zsh)$/.test(shell.shell)) return shell.with(line);
  const bash = ['/bin/bash', '/usr/bin/bash'].find((file) => existsSync(file));
  if (!bash) return undefined;
  const changed = shell.with(line);
  return changed.kind === 'shell' ? { ...changed, shell: bash } : { kind: 'argv', argv: changed.argv.with(0, bash) };
}
