import { replace } from '../edits';
import type { Replacement } from '../rule';
import { logicalLines, sure, type BrokenFile, type SyntaxRepair, type Token } from './tokens';

const clause = /^(?:else|elif|except|finally)$/;
const leaves = /^(?:return|raise|break|continue)$/;

/** A logical line: its first token, its indentation, and whether it opens a block. */
interface LogicalLine {
  readonly first: Token;
  readonly width: number;
  readonly opens: boolean;
  readonly lastLine: number;
}

/** A file's lines, the character that indents them, and the usual width of one level in spaces. */
interface Layout {
  readonly lines: readonly LogicalLine[];
  readonly unit: string;
  readonly step: number;
}

const widthOf = (line: LogicalLine | undefined): number => line?.width ?? 0;

const hasTab = (line: LogicalLine | undefined): boolean => line?.first.indent.includes('\t') ?? false;

const setIndent = ({ start, indent }: Token, text: string): Replacement =>
  replace({ start: start - indent.length, end: start }, text);

const shift = ({ lines, unit }: Layout, from: number, to: number, by: number): Replacement[] =>
  lines.slice(from, to).map(({ first, width }) => setIndent(first, unit.repeat(width + by)));

function endOfRun({ lines }: Layout, from: number, continues: (line: LogicalLine, index: number) => boolean): number {
  const end = lines.findIndex((line, index) => index > from && !continues(line, index));
  return end < 0 ? lines.length : end;
}

/** Python's indentation errors. Which block a line belongs to is its meaning, so two places that fit are choices. */
export function wrongIndentation({ tokens }: BrokenFile): SyntaxRepair | undefined {
  const lines = logicalLines(tokens).flatMap((line): LogicalLine[] => {
    const [first, last] = [line[0], line.at(-1)];
    return first && last ? [{ first, width: first.indent.length, opens: last.text === ':', lastLine: last.line }] : [];
  });
  const steps = lines
    .map(({ opens, width }, index) => (opens && !hasTab(lines[index + 1]) ? widthOf(lines[index + 1]) - width : 0))
    .filter((width) => width > 0);
  const step = steps.sort((a, b) => a - b)[Math.floor(steps.length / 2)] ?? 4;
  const isTabbed = lines.some(hasTab);
  if (isTabbed && lines.some(({ first }) => first.indent.includes(' '))) return expandTabs(lines, step);
  const layout = { lines, step, unit: isTabbed ? '\t' : ' ' };
  const levels = [0];
  for (const [index, line] of lines.entries()) {
    const [{ width }, level] = [line, levels.at(-1) ?? 0];
    if (lines[index - 1]?.opens) {
      if (width <= level) return width < level ? undefined : indentBlock(layout, line, index);
      levels.push(width);
    } else if (levels.includes(width)) levels.length = levels.indexOf(width) + 1;
    else return width > level ? alignDeeper(layout, line, index, levels) : alignBetween(layout, line, index, levels);
  }
  return undefined;
}

function expandTabs(lines: readonly LogicalLine[], step: number): SyntaxRepair {
  const tabbed = lines.filter(hasTab).map(({ first }) => first);
  const expand = (width: number): Replacement[] =>
    tabbed.map((first) => setIndent(first, first.indent.replaceAll('\t', ' '.repeat(width))));
  // A lone tab among spaces was typed to line up with its neighbour.
  const isBelowEight = (line: LogicalLine, index: number): boolean =>
    line.first.indent === '\t' && widthOf(lines[index - 1]) === 8;
  const isEight = lines.every(
    (line, index) => !hasTab(line) || (isBelowEight(line, index) && widthOf(lines[index + 1]) === 8),
  );
  const followsDeeper = lines.some(isBelowEight);
  const ways = (isEight ? [8] : followsDeeper ? [step, 8] : [step]).map((width) => ({
    label: `Take a tab as ${width} spaces`,
    replacements: expand(width),
  }));
  return { fault: 'tabs and spaces are mixed', ways };
}

/** The line is as deep as the header before it. */
function indentBlock(layout: Layout, { first, width, opens }: LogicalLine, index: number): SyntaxRepair | undefined {
  const { lines, unit, step } = layout;
  if (clause.test(first.text) || (/^(?:def|@)$/.test(first.text) && lines[index - 1]?.first.text !== 'class'))
    return undefined;
  const by = unit === '\t' ? 1 : step;
  // Lines that are already at the block's depth belong to it as they stand.
  const own =
    opens && widthOf(lines[index + 1]) <= width + by
      ? endOfRun(layout, index, (other) => other.width > width)
      : index + 1;
  const all = endOfRun(
    layout,
    index,
    (other, at) =>
      other.width >= width && !clause.test(other.first.text) && other.first.line === (lines[at - 1]?.lastLine ?? 0) + 1,
  );
  const isSettled = widthOf(lines[own]) !== width || all <= own || leaves.test(first.text);
  const endsAtClause = clause.test(lines[all]?.first.text ?? '') && widthOf(lines[all]) === width;
  const ways = (isSettled ? [own] : endsAtClause ? [all] : [own, all]).map((end) => ({
    label: `Indent ${end - index === 1 ? 'that line' : `the next ${end - index} lines`}`,
    replacements: shift(layout, index, end, by),
  }));
  return { fault: `the block at line ${first.line} is not indented`, ways };
}

const fitsNoBlock = ({ line }: Token): string => `line ${line} is indented like no block around it`;

/** The line is deeper than its block. `levels` are the widths of the open blocks. */
function alignDeeper(
  layout: Layout,
  { first, width }: LogicalLine,
  index: number,
  levels: readonly number[],
): SyntaxRepair {
  const { lines, step } = layout;
  const [level, earlier] = [levels.at(-1) ?? 0, lines[index - 2]];
  // The line before it may be the one that slipped out of its block.
  if (widthOf(earlier) === width || (earlier?.opens && level - earlier.width < step))
    return sure(
      `line ${lines[index - 1]?.first.line} is indented outside its block`,
      ...shift(layout, index - 1, index, width - level),
    );
  const end = endOfRun(
    layout,
    index,
    (other) => other.width === width || (other.width > width && !levels.includes(other.width)),
  );
  return sure(fitsNoBlock(first), ...shift(layout, index, end, level - width));
}

/** The line lies between the widths of two open blocks. */
function alignBetween(
  layout: Layout,
  { first, width, opens }: LogicalLine,
  index: number,
  levels: readonly number[],
): SyntaxRepair {
  const { lines, step } = layout;
  const level = levels.at(-1) ?? 0;
  const end = endOfRun(layout, index, (other) => other.width === width);
  const [outer = 0, inner = level] = [levels.findLast((other) => other < width), levels.find((other) => other > width)];
  const isInner = opens ? widthOf(lines[index + 1]) === inner + step : widthOf(lines[end]) === inner;
  const isOuter = opens && widthOf(lines[index + 1]) === inner;
  const isUnreachable = inner === level && leaves.test(lines[index - 1]?.first.text ?? '');
  const either = outer === 0 && first.text === 'return' ? [inner] : [inner, outer];
  const ways = (isInner ? [inner] : isOuter || isUnreachable ? [outer] : either).map((to) => ({
    label: `Indent it by ${to}`,
    replacements: shift(layout, index, end, to - width),
  }));
  return { fault: fitsNoBlock(first), ways };
}
