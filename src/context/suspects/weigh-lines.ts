import path from 'node:path';
import type { Failure } from '../../failures/failure';
import { isTestPath } from '../../system/test-paths';
import type { Codebase, SourceFile } from '../code/codebase';
import { holdsLine } from '../../languages/nodes';
import { whyNotPatchable } from '../patchable';
import { enclosingFunction } from '../selection/excerpt';
import type { Spot } from '../selection/place-frames';
import { followCalls } from './calls';
import { followData } from './data-flow';
import { LineWeights } from './line-weights';
import { discountCleared, findFailingTest, ochiaiWeights, raisingWeights } from './ochiai';
import type { Spectrum, Suspects, TestRun } from './suspects';
import { filesWithTerms, fitToTerms, readTerms, TermFinder } from './terms';
import { isConstructor, isFunctionUnit, textAt, unitsOf, type Unit } from './units';
import { identifiersIn, quotedNames } from '../code/words';

const mostFiles = { executed: 60, named: 12, changed: 12, imported: 20 };
/** How many times over each sign multiplies a line's weight, at its strongest. */
const boosts = { words: 3, calls: 2, namesake: 1, changed: 8, raised: 10, builder: 4 };
/** The weight that a sign gives to a line which no test ran, where the most suspect line that ran has 1. */
const unexecuted = { words: 0.15, changed: 0.6 };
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
async function codeBefore(codebase: Codebase, { path: name, line }: Spot): Promise<string> {
  const file = await codebase.open(name);
  if (!file) return '';
  const start = Math.max(enclosingFunction(file, line)?.start ?? 1, line - 15);
  return file.lines.slice(start - 1, line + 1).join('\n');
}

/** The lines that the failing test ran, by how much more the failing tests ran them than the passing ones. */
async function weighRuns(
  codebase: Codebase,
  spectrum: Spectrum,
  failingTest: TestRun,
  spots: readonly Spot[],
): Promise<LineWeights> {
  const ran = ochiaiWeights(spectrum, failingTest);
  const testSpot = spots.findLast((spot) => isTestPath(spot.path));
  const test = testSpot && (await codebase.open(testSpot.path));
  if (test) discountCleared(ran, failingTest, test, testSpot.line);
  for (const [file, lines] of raisingWeights(spectrum, failingTest)) {
    // The stack shows the failure's own exception.
    const isHidden = (line: number): boolean => !spots.some((spot) => spot.path === file && spot.line === line);
    for (const [line, weight] of lines) if (isHidden(line)) ran.raise(file, line, weight * boosts.raised);
  }
  return ran;
}

/** The weights of the lines that ran, each multiplied by its unit's factor. */
function weighExecuted(units: readonly Unit[], ran: LineWeights, factorOf: (unit: Unit) => number): LineWeights {
  const weights = new LineWeights();
  for (const unit of units) {
    const { file, lines } = unit;
    // The first line of a function also runs when the function is only defined.
    if (isFunctionUnit(unit) && lines.length > 1 && !ran.hasAny(file.path, lines.slice(1))) continue;
    const factor = factorOf(unit) * (isFunctionUnit(unit) ? 1 : loadingShare);
    for (const line of lines) weights.raise(file.path, line, ran.at(file.path, line) ** spectrumPower * factor);
  }
  return weights;
}

function raiseMatches(weights: LineWeights, { file, lines }: Unit, finder: TermFinder, weight: number): void {
  for (const line of lines.filter((other) => !file.imports.some((item) => holdsLine(item, other)))) {
    const isMatch = finder.termsIn(textAt(file, line)).size > 0;
    weights.raise(file.path, line, weight * (isMatch ? 1 : Math.min(0.6, 10 / lines.length)));
  }
}

function raiseChanges(weights: LineWeights, { file, lines }: Unit, changes: Suspects['changes'], peak: number): void {
  for (const line of lines) {
    const recency = changes?.get(file.path)?.get(line) ?? 0;
    const boosted = weights.at(file.path, line) * (1 + boosts.changed * recency);
    weights.raise(file.path, line, Math.max(boosted, peak * unexecuted.changed * recency ** 2));
  }
}

/** Weighs each line by how likely it is to hold the fault. `spots` are the failure's frames, innermost first. */
export async function weighLines(
  codebase: Codebase,
  failure: Failure,
  spots: readonly Spot[],
  suspects: Suspects,
): Promise<{ units: Unit[]; weights: LineWeights }> {
  const { spectrum, changes, description = '' } = suspects;
  const testSpots = spots.filter((spot) => isTestPath(spot.path)).slice(-1);
  const origins = [...spots.slice(0, 2), ...testSpots].map((spot) => codeBefore(codebase, spot));
  const origin = (await Promise.all(origins)).join('\n');
  const title = failure.test?.replace(/^\S+\.\w+(?:::| > )/, '') ?? '';
  const finder = new TermFinder(readTerms([description, 2], [title, 1.5], [failure.message, 1], [origin, 0.5]));
  const failingTest = spectrum && findFailingTest(spectrum, failure, spots);
  const ran = failingTest ? await weighRuns(codebase, spectrum, failingTest, spots) : new LineWeights();
  const units = await findUnits(codebase, ran, finder, spots[0]?.path ?? '', suspects);

  const fits = fitToTerms(units, finder);
  const nearness = followCalls(units, ran, origin);
  // As in "'Cart' object has no attribute": what an object lacks was not set when it was built.
  const quoted = new Set(quotedNames(failure.message));
  const factorOf = (unit: Unit): number =>
    (1 + boosts.words * (fits.get(unit) ?? 0)) *
    (1 + boosts.calls * (nearness.get(unit) ?? 0)) *
    (1 + boosts.namesake * Number(testSpots.some((test) => stemOf(test.path) === stemOf(unit.file.path)))) *
    (1 +
      boosts.builder * Number(isConstructor(unit.definition) && quoted.has(unit.definition?.parent?.names[0] ?? '')));
  const weights = weighExecuted(units, ran, factorOf);
  const peak = weights.peakOf(weights.heaviestFiles()[0] ?? '') || 1;
  if (spectrum) followData(units, weights, spectrum.loading, { finder, fits });

  // A function that did not run cannot be at fault, but data that nothing names may still have been read.
  const needsRun = (unit: Unit): boolean => failingTest !== undefined && isFunctionUnit(unit);
  for (const unit of units.filter((each) => !isTestPath(each.file.path) && !needsRun(each)))
    raiseMatches(weights, unit, finder, peak * (failingTest ? unexecuted.words : 1) * (fits.get(unit) ?? 0) ** 3);
  for (const unit of changes ? units : [])
    if (!needsRun(unit) || weights.hasAny(unit.file.path, unit.lines)) raiseChanges(weights, unit, changes, peak);
  return { units, weights };
}

/** The code worth weighing: what ran, what shares the failure's words, what changed, and the constants of those. */
async function findUnits(
  codebase: Codebase,
  ran: LineWeights,
  finder: TermFinder,
  near: string,
  { spectrum, changes }: Suspects,
): Promise<Unit[]> {
  const isLoaded = (file: string): boolean => !spectrum || ran.has(file) || spectrum.loading.has(file);
  const named = await filesWithTerms(codebase, finder, near, (file) => isLoaded(file) && !isTestPath(file));
  const files = await openSources(codebase, [
    ...ran.heaviestFiles().slice(0, mostFiles.executed),
    ...named.slice(0, mostFiles.named),
    ...[...(changes?.keys() ?? [])].filter(isLoaded).slice(0, mostFiles.changed),
  ]);
  for (const file of await openSources(codebase, await homesOfImports(codebase, files, ran))) files.add(file);
  return [...files].flatMap(unitsOf);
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
      const [home] = await codebase.homesOf(file, item);
      if (home !== undefined && !ran.has(home)) homes.add(home);
      if (homes.size >= mostFiles.imported) return [...homes];
    }
  }
  return [...homes];
}
