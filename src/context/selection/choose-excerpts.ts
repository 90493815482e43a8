import type { Failure } from '../../failures/failure';
import { notebookCells, notebookOf, type Codebase, type SourceFile } from '../code/codebase';
import { holdsLine } from '../../languages/nodes';
import {
  because,
  classContext,
  enclosingFunction,
  excerptAround,
  excerptOf,
  firstLines,
  importExcerpts,
  ranks,
  wholeFile,
  type Excerpt,
} from './excerpt';
import type { Spot } from './place-frames';
import { namedFiles } from './named-files';
import { quotedNames } from '../code/words';
import { fixtures, usedDefinitions } from './used-definitions';

const nearCallers = 2;
const shortFileLines = 80;

/** Everything worth showing for a failure whose `spots` are given innermost first, best first. */
export async function chooseExcerpts(codebase: Codebase, failure: Failure, spots: readonly Spot[]): Promise<Excerpt[]> {
  const excerpts: Excerpt[] = [];
  const isTraced = failure.frames.some(({ library }) => !library);
  let naming = [failure, ...failure.causes].map(({ message }) => message.slice(0, 2_000)).join('\n');
  for (const [depth, { path, line: given }] of spots.entries()) {
    const file = await codebase.open(path);
    if (!file) continue;
    const line = Math.max(1, Math.min(given, file.lines.length));
    if (depth === 0) {
      excerpts.push(...(await failingCode(codebase, failure, file, line)));
      const quoted = file.lines[line - 1]?.slice(0, 500).match(/(['"`])[^'"`]+\1/g) ?? [];
      naming += `\n${quoted.join(' ')}`;
      continue;
    }
    const rank = (depth <= nearCallers ? ranks.nearCaller : ranks.farCaller) + depth / 100;
    const why = isTraced ? 'on the stack' : 'matches words in the failure';
    excerpts.push(
      { ...excerptAround(file, line, rank), why },
      ...importExcerpts(file, ranks.otherImports + depth / 100),
    );
    if (depth > nearCallers) continue;
    // A bad value often comes from something that a caller called first.
    const around = enclosingFunction(file, line) ?? { start: Math.max(1, line - 12), end: line };
    const used = await usedDefinitions(codebase, file, line, around, 1);
    excerpts.push(...used.map((item) => ({ ...item, rank: ranks.usedIndirectly + 5 + item.rank / 100 })));
  }
  excerpts.push(
    ...because('named by the failure', await namedFiles(codebase, failure, naming)),
    ...because('another cell', await otherCells(codebase, spots)),
  );
  return excerpts.sort((a, b) => a.rank - b.rank);
}

/** The innermost frames of an exception that was only logged. */
export async function loggedCode(codebase: Codebase, spots: readonly Spot[]): Promise<Excerpt[]> {
  const excerpts: Excerpt[] = [];
  for (const { path, line } of spots.slice(0, nearCallers + 2)) {
    const file = await codebase.open(path);
    if (file && line <= file.lines.length) excerpts.push(excerptAround(file, line, ranks.loggedCode));
  }
  return because('on the stack of the exception in the output', excerpts);
}

async function failingCode(codebase: Codebase, failure: Failure, file: SourceFile, line: number): Promise<Excerpt[]> {
  const why = failure.location ? `fails at line ${line}` : 'the likeliest place';
  const own = { ...excerptAround(file, line, ranks.failingCode), why };
  // A wrong result may come from anywhere beneath a test, so its calls are followed further.
  const isAssertion = failure.test !== undefined || /assert/i.test(failure.type ?? '');
  const given = await fixtures(codebase, file, line);
  const alsoInReach = given.map((item) => item.file);
  const excerpts = [
    own,
    ...importExcerpts(file, ranks.failingImports),
    ...classContext(file, enclosingFunction(file, line), ranks.usedByFailingFunction),
    ...(await usedDefinitions(codebase, file, line, own.sizes[1] ?? wholeFile(file), isAssertion ? 4 : 2, alsoInReach)),
    ...given,
  ];
  for (const name of quotedNames(failure.message).slice(0, 5)) {
    const found = await codebase.find(file, name);
    const named = found ? [excerptOf(found.file, found.definition, ranks.usedByFailingLine + 1)] : [];
    excerpts.push(...because('named by the failure', named));
  }
  // An import that fails is explained by the module that it asks for.
  for (const module of new Set(file.imports.filter((item) => holdsLine(item, line)).map((item) => item.module))) {
    const imported = await codebase.load(file, module);
    if (!imported) continue;
    const sizes = firstLines(wholeFile(imported), [150, 60, 20]);
    excerpts.push({ file: imported, sizes, rank: ranks.usedByFailingLine + 2, why: 'imported by the failing line' });
  }
  if (file.lines.length <= shortFileLines) excerpts.push({ file, sizes: [wholeFile(file)], rank: ranks.filler });
  return excerpts;
}

/** A notebook's state comes from all its cells: earlier ones first, and the nearest of those first. */
async function otherCells(codebase: Codebase, spots: readonly Spot[]): Promise<Excerpt[]> {
  const failing = spots.find(({ path }) => notebookOf(path) !== undefined)?.path ?? '';
  const cells = notebookCells(codebase.project, notebookOf(failing) ?? '');
  const position = cells.indexOf(failing);
  const ordered = [...cells.slice(0, position + 1).reverse(), ...cells.slice(position + 1)];
  const files = await Promise.all(ordered.slice(0, 200).map((cell) => codebase.open(cell)));
  return files.flatMap((file) =>
    file?.text.trim() ? [{ file, sizes: [wholeFile(file)], rank: ranks.otherCell }] : [],
  );
}
