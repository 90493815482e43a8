import { isTestPath } from '../../system/test-paths';
import { estimateTokens } from '../../system/tokens';
import type { SourceFile } from '../code/codebase';
import { holdsLine, type Span } from '../../languages/nodes';
import type { LineWeights } from './line-weights';
import { spansOf, type ShownPiece } from './pieces';
import type { Suspects } from './suspects';
import { isFunctionUnit, type Unit } from './units';
import { identifiersIn } from '../code/words';

/** A function or a constant that is worth its tokens. */
export interface SuspectCode {
  /** Its most suspect part. */
  readonly best: ShownPiece;
  /** What to show of it, in the file's order. */
  readonly spans: readonly Span[];
  readonly isData: boolean;
}

/** However much room there is, code further down the ranking is more often in the way than at fault. */
const most = { functions: 16, tokens: 2_600, dataTokens: 350, parts: 3 };
/** Once `cheapTokens` are spent, a function must be at least this suspect, as a share of the best. */
const leastWorth = 0.05;
const cheapTokens = 700;
/** The first few are shown whole up to a greater length than the rest. */
const whole = { first: 3, firstLines: 130, otherLines: 25 };
/** Anything longer is a table. */
const longestConstant = 10;
const tokensPerSpan = 25;
const declaration =
  /^\s*(?:(?:export|const|let|var|static|readonly|private|protected|public) )*#?([\w$]+)\s*(?::[^=\n]+)?=(?![=>])/gm;

const textOf = (file: SourceFile, spans: readonly Span[]): string =>
  spans.flatMap(({ start, end }) => file.lines.slice(start - 1, end)).join('\n');
export const costOf = (file: SourceFile, spans: readonly Span[]): number =>
  estimateTokens(textOf(file, spans)) + tokensPerSpan * spans.length;
const linesIn = (spans: readonly Span[]): number[] =>
  spans.flatMap(({ start, end }) => Array.from({ length: end - start + 1 }, (_, index) => start + index));

export function isChanged({ unit: { file }, spans }: ShownPiece, changes: Suspects['changes']): boolean {
  return linesIn(spans).some((line) => (changes?.get(file.path)?.get(line) ?? 0) > 0.5);
}

/** The ways to show a function, longest first: with its documentation, its own code, then its suspect parts. */
function formsOf({ file, definition, lines }: Unit, parts: readonly ShownPiece[], place: number): (readonly Span[])[] {
  const longest = place < whole.first ? whole.firstLines : whole.otherLines;
  const partsUpTo = (count: number): Span[] =>
    spansOf(file, linesIn(parts.slice(0, count).flatMap(({ spans }) => spans)));
  return [
    ...(definition && definition.end - definition.start < longest ? [[definition]] : []),
    ...(lines.length <= longest ? [spansOf(file, lines)] : []),
    partsUpTo(most.parts),
    partsUpTo(1),
  ];
}

function chooseFunctions(pieces: readonly ShownPiece[], tokens: number): SuspectCode[] {
  const chosen: SuspectCode[] = [];
  const least = (pieces[0]?.worth ?? 0) * leastWorth;
  let spent = 0;
  for (const unit of new Set(pieces.map((piece) => piece.unit))) {
    const parts = pieces.filter((piece) => piece.unit === unit);
    const [best] = parts;
    if (!best || chosen.length === most.functions || (spent > cheapTokens && best.worth < least)) break;
    const isShown = ({ best: other, spans }: SuspectCode): boolean =>
      other.unit.file === unit.file && unit.lines.every((line) => spans.some((span) => holdsLine(span, line)));
    // The first ones may each take most of the room, so that one long function does not leave none for the next.
    const room = chosen.length < whole.first ? Math.max(tokens - spent, tokens * 0.6) : tokens - spent;
    const spans = chosen.some(isShown)
      ? []
      : formsOf(unit, parts, chosen.length).find((form) => costOf(unit.file, form) <= room);
    if (!spans) break;
    spent += costOf(unit.file, spans);
    if (spans.length > 0) chosen.push({ best, spans, isData: false });
  }
  return chosen;
}

/** The constants and attributes that the chosen code reads, and those that they are made of. Of a table, a few rows. */
function chooseData(
  pieces: readonly ShownPiece[],
  functions: readonly SuspectCode[],
  changes: Suspects['changes'],
): SuspectCode[] {
  const chosen: SuspectCode[] = [];
  const read = new Set(functions.flatMap(({ best, spans }) => identifiersIn(textOf(best.unit.file, spans))));
  const owners = new Set(functions.map(({ best }) => best.unit.definition?.parent));
  // Where several classes have an attribute of one name, only those that the code names or belongs to count.
  const isInReach = ({ definition }: Unit): boolean => {
    const owner = definition?.parent;
    if (owner?.kind !== 'class' || owners.has(owner) || read.has(owner.names[0] ?? '')) return true;
    return pieces.every(
      ({ unit }) => unit.definition === definition || unit.definition?.names[0] !== definition?.names[0],
    );
  };
  let room = most.dataTokens;
  // The second pass finds what the constants of the first one read.
  for (const piece of [...pieces, ...pieces]) {
    const { unit, spans } = piece;
    const text = textOf(unit.file, spans);
    const set = [...text.matchAll(declaration)];
    const names = unit.definition?.kind === 'variable' ? unit.definition.names : set.map(([, name = '']) => name);
    const isRead = linesIn(spans).length <= longestConstant && names.some((name) => read.has(name)) && isInReach(unit);
    const isWanted = (isRead || isChanged(piece, changes)) && !names.includes('__all__');
    if (!isWanted || costOf(unit.file, spans) > room || chosen.some(({ best }) => best === piece)) continue;
    room -= costOf(unit.file, spans);
    chosen.push({ best: piece, spans, isData: true });
    for (const name of identifiersIn(text)) read.add(name);
  }
  return chosen;
}

/** `pieces` come most suspect first. `ran` is what the failing tests ran, where that is known. */
export function chooseSuspects(
  pieces: readonly ShownPiece[],
  { ran, changes }: { readonly ran: LineWeights | undefined; readonly changes: Suspects['changes'] },
  tokens: number,
): SuspectCode[] {
  const own = pieces.filter(({ unit }) => !isTestPath(unit.file.path));
  // With no run to go by, a statement that shares the failure's words is as likely as a function.
  const isLive = ({ unit, line }: ShownPiece): boolean =>
    ran
      ? isFunctionUnit(unit) && ran.at(unit.file.path, line) > 0
      : isFunctionUnit(unit) || unit.lines.length <= longestConstant;
  const functions = chooseFunctions(own.filter(isLive), Math.min(tokens, most.tokens));
  const data = own.filter((piece) => !isLive(piece));
  return [...functions, ...chooseData(data, functions, changes)];
}
