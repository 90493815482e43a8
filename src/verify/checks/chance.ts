import path from 'node:path';
import type { Patch } from '../../patch/patch';
import { describeCommand } from '../../system/recipe';
import { grammarFor } from '../../languages/syntax';
import { textBeforePatch } from '../suites/suite';
import { pathsOf, type CopyRunner } from '../../run/copy-runner';
import type { CopyRun } from '../../run/copy-run';
import { namesFile } from './patch-lines';

const signsOfChance = [
  /random|\brand\b|\bs?rand\(|shuffle|uuid|\bsecrets\b|faker|hypothesis|fast-check|mkd?s?temp/i,
  /\b(utc)?now\(|\btime(_ns)?\(|monotonic|perf_counter|new Date\b(?!\([^)])|hrtime|nanoTime|currentTimeMillis|\bdate \+/i,
  /getpid|process\.pid|\$\$|\b(hash|id)\(/,
  /thread|concurrent|multiprocessing|asyncio\.(wait|as_completed)|Promise\.(race|any)|setTimeout|\bgo (func|\w+\()/i,
  /\b(frozen)?set\(|\bHash(Map|Set)\b|\bmap\[/,
];
// Braces around values and no colon, which in Python alone make a set.
const pythonSet = /[=(,[ ]\{[^{}:\n]{1,200}(,| for )[^{}:\n]{1,200}\}/;
const mostFiles = 60;

/** Whether the code that runs seems to depend on luck, the clock or an order that nobody fixed. It earns more runs. */
export async function usesChance(runner: CopyRunner, run: CopyRun, patch?: Patch): Promise<boolean> {
  const { root } = runner.project;
  const code = runner.copy.files.filter((file) => grammarFor(file) ?? /\.(sh|c|cc|cpp|cs|rb|php)$/.test(file));
  const printed = [...new Set(run.failures.flatMap(({ frames }) => frames.map(({ file }) => file)))].slice(
    0,
    mostFiles,
  );
  const known = [
    ...pathsOf(patch),
    ...run.loaded,
    ...printed.flatMap((name) => code.find((file) => namesFile(root, name, file)) ?? []),
  ];
  const folders = new Set(known.map((file) => path.posix.dirname(file)));
  const near = code.filter((file) => code.length <= mostFiles || folders.has(path.posix.dirname(file)));
  const showsChance = (file: string, text: string): boolean =>
    signsOfChance.some((sign) => sign.test(text)) || (file.endsWith('.py') && pythonSet.test(text));
  if (showsChance('', describeCommand(runner.recipe.command))) return true;
  if (patch?.changes.some((change) => showsChance(change.path, change.after ?? ''))) return true;
  for (const file of [...new Set([...known, ...near])].slice(0, 2 * mostFiles)) {
    if (showsChance(file, await textBeforePatch(runner, file))) return true;
  }
  return false;
}
