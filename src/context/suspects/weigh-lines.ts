import path from 'node:path';
import type { Failure } from '../../failures/failure';
import { isTestPath } from '../../system/test-paths';
import type { Codebase, SourceFile } from '../code/codebase';
import { whyNotPatchable } from '../patchable';
import { enclosingFunction } from '../selection/excerpt';
import type { Hit } from '../selection/likely-code';
import { quotedNames } from '../selection/quoted-names';
import { followCalls } from './calls';
import { followData } from './data-flow';
import { LineWeights } from './line-weights';
import { discountCleared, findFailingTest, ochiaiWeights, raisingWeights } from './ochiai';
import type { Suspects } from './suspects';
import { filesWithTerms, fitToTerms, readTerms, TermFinder } from './terms';
import { identifiersIn, isConstructor, textAt, unitsOf, type Unit } from './units';

export interface WeighedLines {
  readonly units: readonly Unit[];
  readonly weights: LineWeights;
}

const mostFiles = { executed: 60, named: 12, changed: 12, imported: 20 };
/** How many times over each sign multiplies a line's weight, at its strongest. */
const boosts = { words: 3, calls: 2, namesake: 1, changed: 8, raised: 10, builder: 4 };
/** The weight that a sign gives to a line which no test ran, where the most suspect line that ran has 1. */
const unexecuted = { words: 0.15, changed: 0.6 };
const testCodeShare = 0.03;
/** A module's top level runs once, in whichever test needs it first. */
const loadingShare = 0.1;
/** Below 1, it leaves a chance to code that many passing tests run as well. */
const spectrumPower = 0.8;

const stemOf = (file: string): string =>
  path.posix
    .basename(file)
    .replace(/^test[_-]|^_+|(?:[._-](?:tests?|spec))?\.\w+$/g, '')
    .toLowerCase();

/** The code that leads up to a frame's line. */
function codeBefore(file: SourceFile, line: number): string {
  const start = Math.max(enclosingFunction(file, line)?.start ?? 1, line - 15);
  return file.lines.slice(start - 1, line + 1).join('\n');
}

/** Weighs each line by how likely it is to hold the fault. `spots` are the failure's frames, innermost first. */
export async function weighLines(
  codebase: Codebase,
  failure: Failure,
  spots: readonly Hit[],
  { spectrum, changes, description = '' }: Suspects,
): Promise<WeighedLines> {
  const testSpot = spots.findLast((spot) => isTestPath(spot.path));
  const test = testSpot && (await codebase.open(testSpot.path));
  const origins = await Promise.all(
    [...spots.slice(0, 2), ...(testSpot ? [testSpot] : [])].map(async ({ path: file, line }) => {
      const source = await codebase.open(file);
      return source ? codeBefore(source, line) : '';
    }),
  );
  const origin = origins.join('\n');
  const title = failure.test?.replace(/^\S+\.\w+(?:::| > )/, '') ?? '';
  const finder = new TermFinder(readTerms([description, 2], [title, 1.5], [failure.message, 1], [origin, 0.5]));

  const target = spectrum && findFailingTest(spectrum, failure, spots);
  const ran = spectrum && target ? ochiaiWeights(spectrum, target) : new LineWeights();
  if (target && test) discountCleared(ran, target, test, testSpot.line);
  for (const [file, lines] of spectrum && target ? raisingWeights(spectrum, target) : []) {
    // The stack shows the failure's own exception.
    const isHidden = (line: number): boolean => !spots.some((spot) => spot.path === file && spot.line === line);
    for (const [line, weight] of lines) if (isHidden(line)) ran.raise(file, line, weight * boosts.raised);
  }
  const isLoaded = (file: string): boolean => !spectrum || ran.has(file) || spectrum.loading.has(file);
  const named = await filesWithTerms(
    codebase,
    finder,
    spots[0]?.path ?? '',
    (file) => isLoaded(file) && !isTestPath(file),
  );
  const files = await openSources(codebase, [
    ...ran.heaviestFiles().slice(0, mostFiles.executed),
    ...named.slice(0, mostFiles.named),
    ...[...(changes?.keys() ?? [])].filter(isLoaded).slice(0, mostFiles.changed),
  ]);
  for (const file of await openSources(codebase, await homesOfImports(codebase, files, ran))) files.add(file);
  const units = [...files].flatMap(unitsOf);
  const fits = fitToTerms(units, finder);
  const nearness = followCalls(units, ran, origin);

  // As in "'Cart' object has no attribute": what an object lacks was not set when it was built.
  const quoted = new Set(quotedNames(failure));

  const weights = new LineWeights();
  for (const unit of units) {
    const { file, lines, definition } = unit;
    const isNamesake = test !== undefined && stemOf(file.path) === stemOf(test.path);
    const factor =
      (1 + boosts.words * (fits.get(unit) ?? 0)) *
      (1 + boosts.calls * (nearness.get(unit) ?? 0)) *
      (1 + boosts.namesake * Number(isNamesake)) *
      (1 + boosts.builder * Number(isConstructor(definition) && quoted.has(definition?.parent?.names[0] ?? ''))) *
      (isTestPath(file.path) ? testCodeShare : 1) *
      (definition?.kind === 'function' ? 1 : loadingShare);
    // The first line of a function also runs when the function is only defined.
    const wasCalled =
      definition?.kind !== 'function' ||
      lines.length === 1 ||
      lines.slice(1).some((line) => ran.at(file.path, line) > 0);
    for (const line of wasCalled ? lines : []) {
      const weight = ran.at(file.path, line) ** spectrumPower * factor;
      if (weight > 0) weights.put(file.path, line, weight);
    }
  }
  const peak = [...weights.values()].flatMap((lines) => [...lines.values()]).reduce((a, b) => Math.max(a, b), 0) || 1;
  if (spectrum) followData(units, weights, spectrum.loading, { finder, fits });

  for (const unit of units.filter(({ file }) => !isTestPath(file.path))) {
    const { file, lines, definition } = unit;
    // A function that did not run cannot be at fault, but data that nothing names may still have been read.
    if (target && definition?.kind === 'function') continue;
    const weight = peak * (target ? unexecuted.words : 1) * (fits.get(unit) ?? 0) ** 3;
    for (const line of lines.filter(
      (other) => !file.imports.some(({ start, end }) => start <= other && other <= end),
    )) {
      const isMatch = finder.termsIn(textAt(file, line)).size > 0;
      weights.raise(file.path, line, weight * (isMatch ? 1 : Math.min(0.6, 10 / lines.length)));
    }
  }
  for (const { file, lines, definition } of changes ? units : []) {
    const didRun = !target || definition?.kind !== 'function' || lines.some((line) => weights.at(file.path, line) > 0);
    for (const line of didRun ? lines : []) {
      const recency = changes?.get(file.path)?.get(line) ?? 0;
      const boosted = weights.at(file.path, line) * (1 + boosts.changed * recency);
      weights.raise(file.path, line, Math.max(boosted, peak * unexecuted.changed * recency ** 2));
    }
  }
  return { units, weights };
}

async function openSources(codebase: Codebase, paths: readonly string[]): Promise<Set<SourceFile>> {
  const files = new Set<SourceFile>();
  for (const file of new Set(paths)) {
    const source = (await whyNotPatchable(codebase.project, file)) ? undefined : await codebase.open(file);
    if (source) files.add(source);
  }
  return files;
}

/** Files that may hold only constants, and so never ran: those whose names the executed lines use. */
async function homesOfImports(codebase: Codebase, files: Iterable<SourceFile>, ran: LineWeights): Promise<string[]> {
  const homes = new Set<string>();
  for (const file of files) {
    const used = new Set([...(ran.get(file.path)?.keys() ?? [])].flatMap((line) => identifiersIn(textAt(file, line))));
    for (const item of file.imports.filter(({ local = '' }) => local === '*' || used.has(local))) {
      const defined = item.local === '*' ? undefined : await codebase.find(file, item.local ?? '');
      const paths = defined
        ? [defined.file.path]
        : [...(await codebase.submodule(file, item)), ...(await codebase.resolve(file, item.module))];
      for (const home of paths.slice(0, 1)) if (!ran.has(home)) homes.add(home);
      if (homes.size >= mostFiles.imported) return [...homes];
    }
  }
  return [...homes];
}
