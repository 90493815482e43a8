import type { Failure } from '../../failures/failure';
import { distinctBy } from '../../system/lists';
import type { Project } from '../../system/project';
import { isTestPath } from '../../system/test-paths';
import { Codebase, type Found } from '../code/codebase';
import type { Span } from '../../languages/nodes';
import { enclosingFunction, importExcerpts, ranks, type Excerpt } from '../selection/excerpt';
import { placeFrames, type Spot } from '../selection/place-frames';
import { findCallerPlaces } from './callers';
import { chooseSuspects, costOf, isChanged, type SuspectCode } from './choose-suspects';
import type { LineWeights } from './line-weights';
import { failingLines, findFailingTest } from './ochiai';
import { piecesToShow } from './pieces';
import type { Suspects } from './suspects';
import { headLine } from './units';
import { weighLines } from './weigh-lines';

const namedSuspects = 4;
const suspectsWithCallers = 2;
/** With a stack and no run, only so many are added by words and history. */
const guessesBesideStack = 4;
/** The most that each kind of code takes beside the suspects: as a share of the budget, and in tokens. */
const rooms = {
  test: { share: 0.16, tokens: 600 },
  stack: { share: 0.3, tokens: 1_600 },
  callers: { share: 0.2, tokens: 600 },
  imports: { share: 0.05, tokens: 150 },
};
const longestOwnLines = { test: 40, raising: 130, other: 22 };

interface View {
  readonly failure: Failure;
  /** The failure's frames, innermost first. */
  readonly spots: readonly Spot[];
  readonly tokens: number;
}

const lengthOf = ({ start, end }: Span): number => end - start + 1;

/** The functions that ran which are most likely at fault, most likely first. */
async function findSuspectCode(codebase: Codebase, view: View, suspects: Suspects): Promise<SuspectCode[]> {
  const { units, weights } = await weighLines(codebase, view.failure, view.spots, suspects);
  const pieces = units.flatMap((unit) => piecesToShow(unit, weights)).sort((a, b) => b.worth - a.worth);
  const ran = suspects.spectrum && failingLines(suspects.spectrum.tests);
  return chooseSuspects(pieces, { ran, changes: suspects.changes }, view.tokens * 0.6);
}

/** Where the likeliest functions lie, and the failing test's name. Those on the stack are left out: their values are known. */
export async function findLikeliest(
  project: Project,
  failure: Failure,
  cwd: string | undefined,
  suspects: Suspects,
  signal: AbortSignal,
): Promise<{ test: string; places: (Spot & { text: string })[] } | undefined> {
  if (!suspects.spectrum) return undefined;
  const codebase = new Codebase(project, signal);
  const { spots } = await placeFrames(codebase, failure, cwd, undefined);
  const test = findFailingTest(suspects.spectrum, failure, spots);
  const places = (await findSuspectCode(codebase, { failure, spots, tokens: Infinity }, suspects))
    .filter(({ isData }) => !isData)
    .slice(0, suspectsWithCallers)
    .map(({ best }) => best)
    .filter(({ unit }) => !spots.some(({ path, line }) => path === unit.file.path && unit.lines.includes(line)))
    .map(({ unit: { file }, line }) => ({ path: file.path, text: file.text, line }));
  return test && places.length > 0 ? { test: test.name, places } : undefined;
}

/**
 * Joins the suspect code and its callers to what the stack leads to, which is `traced`. Both are in order of rank.
 * The notes name the suspects.
 */
export async function addSuspects(
  codebase: Codebase,
  view: View,
  traced: readonly Excerpt[],
  suspects: Suspects,
): Promise<{ excerpts: Excerpt[]; notes: string[] }> {
  const { spectrum } = suspects;
  const most = spectrum || view.spots.length === 0 ? Infinity : guessesBesideStack;
  const chosen = (await findSuspectCode(codebase, view, suspects)).slice(0, most);
  const found = chosen.flatMap((suspect, index) => toExcerpts(suspect, index, suspects));
  const notes = describe(chosen, suspects);
  const ran = failingLines(spectrum?.tests ?? []);
  const functions = await likeliestFunctions(codebase, view.spots, spectrum ? chosen : []);
  const calling = await Promise.all(functions.map((each) => findCallerPlaces(codebase, each, ran)));
  const callers = fitToRoom(rooms.callers, view.tokens, calling.flat());
  if (!spectrum) {
    // Words and history are weaker signs than a stack, or than the calls that lead from it.
    const firstWeak = view.spots.length > 0 ? ranks.usedIndirectly : ranks.usedByFailingLine;
    const strong = traced.filter(({ rank }) => rank < firstWeak);
    const weak = traced.filter(({ rank }) => rank >= firstWeak);
    const guesses = [...callers, ...found].map((excerpt) => ({ ...excerpt, leads: false }));
    return { excerpts: [...strong, ...guesses, ...weak], notes };
  }
  const imports = functions.slice(0, 1).flatMap(({ file }) => importExcerpts(file, ranks.filler));
  const own = ownCode(traced, view, ran);
  return { excerpts: [...own, ...found, ...callers, ...fitToRoom(rooms.imports, view.tokens, imports)], notes };
}

/** The function that raised, unless it is a test, and the first suspects. */
async function likeliestFunctions(
  codebase: Codebase,
  [spot]: readonly Spot[],
  chosen: readonly SuspectCode[],
): Promise<Found[]> {
  const file = spot && !isTestPath(spot.path) ? await codebase.open(spot.path) : undefined;
  const raising = spot && file ? [{ file, definition: enclosingFunction(file, spot.line) }] : [];
  const all = [...raising, ...chosen.filter(({ isData }) => !isData).map(({ best }) => best.unit)].flatMap(
    ({ file: home, definition }) => (definition ? { file: home, definition } : []),
  );
  return distinctBy(all, ({ definition }) => definition).slice(0, suspectsWithCallers);
}

/** The excerpts that fit a room, each at its largest size that does. */
function fitToRoom(room: { share: number; tokens: number }, budget: number, excerpts: readonly Excerpt[]): Excerpt[] {
  let left = Math.min(room.tokens, budget * room.share);
  return excerpts.flatMap((excerpt) => {
    const { file, sizes } = excerpt;
    const size = sizes.find((span) => costOf(file, [span]) <= left);
    if (!size) return [];
    left -= costOf(file, [size]);
    return [{ ...excerpt, sizes: sizes.slice(sizes.indexOf(size)) }];
  });
}

/** In short form: the frames, the test's helpers that ran, and what a function that raised uses. */
function ownCode(traced: readonly Excerpt[], { spots: [spot], tokens }: View, ran: LineWeights): Excerpt[] {
  const isInSource = spot !== undefined && !isTestPath(spot.path);
  const wanted = traced.filter(({ file, rank, name, sizes: [span] }) => {
    if (rank <= ranks.loggedCode || Math.floor(rank) === ranks.nearCaller || rank === ranks.namedFile) return true;
    const definition = file.definitions.find(({ start }) => start === span?.start);
    const isIdle =
      definition?.kind === 'function' &&
      ![...(ran.get(file.path)?.keys() ?? [])].some((line) => definition.start < line && line <= definition.end);
    if (isTestPath(file.path)) return name !== 'imports' && rank < ranks.usedIndirectly && !isIdle;
    return (
      isInSource &&
      (rank <= ranks.failingImports || (rank <= ranks.usedByFailingFunction && definition?.kind === 'variable'))
    );
  });
  const short = wanted.map((excerpt) => {
    const isFailing = excerpt.rank === ranks.failingCode;
    const longest = longestOwnLines[isFailing ? (isInSource ? 'raising' : 'test') : 'other'];
    const sizes = excerpt.sizes.filter((span) => lengthOf(span) <= longest);
    return { ...excerpt, sizes, leads: isFailing ? isInSource : excerpt.rank === ranks.loggedCode };
  });
  return fitToRoom(rooms[short.some(({ leads }) => leads) ? 'stack' : 'test'], tokens, short);
}

function toExcerpts(suspect: SuspectCode, index: number, suspects: Suspects): Excerpt[] {
  const { best, spans, isData } = suspect;
  const { file, definition } = best.unit;
  const owner = isData && definition?.parent?.kind === 'class' ? headLine(file, definition.parent) : undefined;
  const ownerLine = owner === undefined ? [] : [{ start: owner, end: owner }];
  const shared = { file, name: definition?.names[0], why: reasonFor(suspect, index, suspects), leads: !isData };
  const shownAs = (parts: readonly Span[], rank: number): Excerpt => ({
    ...shared,
    sizes: parts.slice(-1),
    along: [...ownerLine, ...parts.slice(0, -1)],
    rank,
  });
  // The second adds nothing, unless there is no room for the first.
  return [shownAs(spans, ranks.suspect), shownAs(best.spans, ranks.filler)];
}

function reasonFor({ best, isData }: SuspectCode, index: number, { spectrum, changes }: Suspects): string {
  const changed = isChanged(best, changes) ? 'recently changed' : '';
  if (isData) return changed || 'used by the suspected code';
  if (!spectrum) return changed || 'matches words in the failure';
  const tally = (failed: boolean): string => {
    const tests = spectrum.tests.filter((test) => test.failed === failed);
    return `${tests.filter(({ lines }) => lines.get(best.unit.file.path)?.has(best.line)).length} of ${tests.length}`;
  };
  const runs = spectrum.tests.some(({ failed }) => !failed)
    ? `run by ${tally(true)} failing and ${tally(false)} passing tests`
    : 'run by the failure';
  const owner = best.unit.definition?.parent;
  const where = owner?.kind === 'class' ? `in class ${owner.names[0]}` : '';
  return [`suspect ${index + 1}`, where, index < namedSuspects ? runs : '', changed].filter(Boolean).join(', ');
}

function describe(chosen: readonly SuspectCode[], { spectrum, changes }: Suspects): string[] {
  const nameOf = ({ best: { unit, line } }: SuspectCode): string =>
    unit.definition?.names[0] ? `${unit.definition.names[0]} in ${unit.file.path}` : `${unit.file.path}:${line}`;
  const list = (some: readonly SuspectCode[]): string =>
    [...new Set(some.map(nameOf))].slice(0, namedSuspects).join(', ');
  const passing = spectrum?.tests.filter(({ failed }) => !failed).length ?? 0;
  const changed = chosen.filter(({ best }) => isChanged(best, changes));
  return [
    passing > 0 && chosen.length > 0
      ? `Likely places, from comparing the failure with ${passing} passing ${passing === 1 ? 'test' : 'tests'}: ${list(chosen)}.`
      : '',
    changed.length > 0 ? `Recently changed: ${list(changed)}.` : '',
  ].filter(Boolean);
}
