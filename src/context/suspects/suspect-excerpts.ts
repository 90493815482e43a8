import type { Failure } from '../../failures/failure';
import { isTestPath } from '../../system/test-paths';
import { estimateTokens } from '../../system/tokens';
import type { Codebase } from '../code/codebase';
import type { Span } from '../code/nodes';
import { ranks, type Excerpt } from '../selection/excerpt';
import type { Hit } from '../selection/likely-code';
import { piecesOf, type Piece } from './pieces';
import type { Suspects } from './suspects';
import { weighLines } from './weigh-lines';

const mostPieces = { withSpectrum: 250, without: 24 };
const reportedPieces = 8;
const namedPieces = 4;
/** The most suspect functions are shown whole, with their documentation, if they are no longer than this. */
const whole = { functions: 2, lines: 60 };
/** The share of the budget that the failure's own code may take before any suspect is shown. */
const ownShare = { inTest: 0.16, inSource: 0.3 };
const compactLines = { failing: 40, other: 22 };
/** With no spectrum, a piece must be at least this suspect, as a share of the best, to be worth its tokens. */
const leastWorth = 0.04;

const lengthOf = ({ start, end }: Span): number => end - start + 1;

/**
 * Adds the suspect code to what the stack leads to, which is `traced`. Both are in order of rank.
 * The notes tell why that code is shown.
 */
export async function addSuspects(
  codebase: Codebase,
  view: { readonly failure: Failure; readonly spots: readonly Hit[]; readonly tokens: number },
  traced: readonly Excerpt[],
  suspects: Suspects,
): Promise<{ excerpts: Excerpt[]; notes: string[] }> {
  const { units, weights } = await weighLines(codebase, view.failure, view.spots, suspects);
  const all = units.flatMap((unit) => piecesOf(unit, weights)).sort((a, b) => b.worth - a.worth);
  const least = suspects.spectrum ? 0 : (all[0]?.worth ?? 0) * leastWorth;
  const pieces = all
    .filter(({ worth }) => worth > least)
    .slice(0, mostPieces[suspects.spectrum ? 'withSpectrum' : 'without']);
  const found = pieces.flatMap((piece, index) => toExcerpts(piece, index));
  const notes = describe(pieces, suspects);
  if (suspects.spectrum) return { excerpts: [...compact(traced, view.spots, view.tokens), ...found, ...traced], notes };
  // Words and history are weaker signs than a stack, or than the calls that lead from it.
  const firstWeak = view.spots.length > 0 ? ranks.usedIndirectly : ranks.usedByFailingLine;
  const [strong, weak] = [
    traced.filter(({ rank }) => rank < firstWeak),
    traced.filter(({ rank }) => rank >= firstWeak),
  ];
  const soon = found.slice(0, view.spots.length > 0 ? 4 : 12);
  return { excerpts: [...strong, ...soon, ...weak, ...found.slice(soon.length)], notes };
}

function toExcerpts({ unit: { file, definition }, spans }: Piece, index: number): Excerpt[] {
  const rank = index < reportedPieces ? ranks.suspect : ranks.filler;
  const [name] = definition?.names ?? [];
  const owner = definition?.parent?.kind === 'class' ? definition.parent : undefined;
  const needsOwner = owner && (index < reportedPieces || definition?.kind === 'variable');
  const ownerLine = needsOwner
    ? file.lines.findIndex((text, at) => at >= owner.start - 1 && /\bclass\b/.test(text)) + 1
    : 0;
  const along = [...(ownerLine > 0 ? [{ start: ownerLine, end: ownerLine }] : []), ...spans.slice(0, -1)];
  const piece = { file, sizes: spans.slice(-1), along, rank, name };
  const isWhole = index < whole.functions && definition?.kind === 'function' && lengthOf(definition) <= whole.lines;
  return isWhole ? [piece, { file, sizes: [definition], rank: ranks.filler }] : [piece];
}

/** In short form: the frames, the test's helpers, and what a line that raised uses. The rest is left to the spectrum. */
function compact(traced: readonly Excerpt[], [spot]: readonly Hit[], tokens: number): Excerpt[] {
  const isInSource = spot !== undefined && !isTestPath(spot.path);
  let room = tokens * ownShare[isInSource ? 'inSource' : 'inTest'];
  return traced.flatMap((excerpt) => {
    const { file, rank } = excerpt;
    const isFrame = rank === ranks.failingCode || Math.floor(rank) === ranks.nearCaller;
    const isOfTest = isTestPath(file.path) && excerpt.name !== 'imports' && rank < ranks.usedIndirectly;
    const explainsLine = isInSource ? rank <= ranks.failingImports : rank === ranks.namedFile;
    if (!isFrame && !isOfTest && !explainsLine) return [];
    const most = rank === ranks.failingCode ? compactLines.failing : compactLines.other;
    const cost = ({ start, end }: Span): number => estimateTokens(file.lines.slice(start - 1, end).join('\n')) + 20;
    const size = excerpt.sizes.find((span) => lengthOf(span) <= most && cost(span) <= room);
    if (!size) return [];
    room -= cost(size);
    return [{ ...excerpt, sizes: excerpt.sizes.slice(excerpt.sizes.indexOf(size)), rank: ranks.filler }];
  });
}

function describe(pieces: readonly Piece[], { spectrum, changes }: Suspects): string[] {
  const nameOf = ({ unit: { file, definition }, spans }: Piece): string =>
    definition?.names[0] ? `${definition.names[0]} in ${file.path}` : `${file.path}:${spans.at(-1)?.start}`;
  const list = (some: readonly Piece[]): string => [...new Set(some.map(nameOf))].slice(0, namedPieces).join(', ');
  const passing = spectrum?.tests.filter(({ failed }) => !failed).length ?? 0;
  const own = pieces.filter(({ unit }) => !isTestPath(unit.file.path));
  const changed = own
    .slice(0, reportedPieces)
    .filter(({ unit: { file, lines } }) => lines.some((line) => (changes?.get(file.path)?.get(line) ?? 0) > 0.5));
  return [
    passing > 0 && own.length > 0
      ? `Most suspect, by what the failing and ${passing} passing tests ran: ${list(own)}.`
      : '',
    changed.length > 0 ? `Changed lately: ${list(changed)}.` : '',
  ].filter(Boolean);
}
