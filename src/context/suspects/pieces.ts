import type { SourceFile } from '../code/codebase';
import type { Span } from '../../languages/nodes';
import type { LineWeights } from './line-weights';
import { headLine, isCode, textAt, type Unit } from './units';

/** Lines that are shown together or not at all. */
export interface ShownPiece {
  readonly unit: Unit;
  readonly spans: readonly Span[];
  /** Its most suspect line. */
  readonly line: number;
  /** Its suspicion for each character that it takes, blended with that of its most suspect line. */
  readonly worth: number;
}

const shortUnitLines = 16;
const longestRun = 24;
const longestGap = 4;
const peakShare = 0.4;
const contextLines = 2;
/** A section's title and fence. */
const charactersPerSpan = 55;

export function spansOf(file: SourceFile, lines: readonly number[]): Span[] {
  const spans: { start: number; end: number }[] = [];
  for (const line of [...new Set(lines)].sort((a, b) => a - b)) {
    const last = spans.at(-1);
    if (last?.end === line - 1) last.end = line;
    else if (textAt(file, line).trim() !== '') spans.push({ start: line, end: line });
  }
  return spans;
}

/** Runs of suspect lines that lie close together and are about equally suspect, as indexes. */
function runsOf(weights: readonly number[]): { first: number; last: number }[] {
  const runs: { first: number; last: number; weight: number }[] = [];
  for (const [index, weight] of weights.entries()) {
    if (weight === 0) continue;
    const run = runs.at(-1);
    const isAlike = run && weight < run.weight * 2 && run.weight < weight * 2;
    if (isAlike && index - run.last <= longestGap && index - run.first < longestRun) run.last = index;
    else runs.push({ first: index, last: index, weight });
  }
  return runs;
}

/** A short unit whole. Of a long one, each suspect part, with the lines around it and the unit's first line. */
export function piecesToShow(unit: Unit, weights: LineWeights): ShownPiece[] {
  const { file, definition, lines } = unit;
  const own = lines.map((line) => (isCode(file, line) ? weights.at(file.path, line) : 0));
  if (!own.some(Boolean)) return [];
  const runs = lines.length <= shortUnitLines ? [{ first: 0, last: lines.length - 1 }] : runsOf(own);
  return runs.map(({ first, last }) => {
    const shown = lines.slice(Math.max(0, first - contextLines), last + contextLines + 1);
    // A longer line has more in it to get wrong.
    const room = (index: number): number => Math.min(textAt(file, lines[index] ?? 0).trim().length + 15, 80);
    const suspicion = own.slice(first, last + 1).reduce((sum, weight, index) => sum + weight * room(first + index), 0);
    const spans = spansOf(file, [...(definition ? [headLine(file, definition)] : []), ...shown]);
    const characters = shown.reduce(
      (sum, line) => sum + (file.lines[line - 1]?.length ?? 0) + 1,
      charactersPerSpan * spans.length,
    );
    const peak = Math.max(...own.slice(first, last + 1));
    return {
      unit,
      spans,
      line: lines[own.indexOf(peak, first)] ?? 0,
      worth: (suspicion / characters) ** (1 - peakShare) * peak ** peakShare,
    };
  });
}
