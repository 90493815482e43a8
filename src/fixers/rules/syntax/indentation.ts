import { replace } from '../imports/answers';
import type { Replacement } from '../rule';
import { logicalLines, sure, type Broken, type Repair, type Token } from './tokens';

const clause = /^(?:else|elif|except|finally)$/;
const widthOf = (line: readonly Token[] | undefined): number => line?.[0]?.indent.length ?? 0;

/** Python's indentation errors. Which block a line belongs to is its meaning, so two places that fit are choices. */
export function wrongIndentation({ tokens }: Broken): Repair | undefined {
  const lines = logicalLines(tokens);
  const firsts = lines.flatMap((line) => line[0] ?? []);
  const steps = lines.flatMap((line, index) =>
    line.at(-1)?.text === ':' && !firsts[index + 1]?.indent.includes('\t')
      ? widthOf(lines[index + 1]) - widthOf(line)
      : [],
  );
  const step =
    steps.filter((width) => width > 0).sort((a, b) => a - b)[
      Math.floor(steps.filter((width) => width > 0).length / 2)
    ] ?? 4;
  const tabbed = firsts.filter(({ indent }) => indent.includes('\t'));
  const setIndent = ({ start, indent }: Token, text: string): Replacement =>
    replace({ start: start - indent.length, end: start }, text);
  if (tabbed.length > 0 && firsts.some(({ indent }) => indent.includes(' '))) {
    const expand = (width: number): Replacement[] =>
      tabbed.map((first) => setIndent(first, first.indent.replaceAll('\t', ' '.repeat(width))));
    // A lone tab among spaces was typed to line up with its neighbour.
    const isEight = tabbed.every(
      (first) =>
        first.indent === '\t' &&
        firsts[firsts.indexOf(first) - 1]?.indent.length === 8 &&
        (firsts[firsts.indexOf(first) + 1]?.indent.length ?? 0) === 8,
    );
    const followsDeeper = tabbed.some(
      (first) => first.indent === '\t' && firsts[firsts.indexOf(first) - 1]?.indent.length === 8,
    );
    const ways = (isEight ? [8] : followsDeeper ? [step, 8] : [step]).map((width) => ({
      label: `Take a tab as ${width} spaces`,
      replacements: expand(width),
    }));
    return { fault: 'tabs and spaces are mixed', ways };
  }
  const unit = tabbed.length > 0 ? '\t' : ' ';
  const shift = (from: number, to: number, by: number): Replacement[] =>
    firsts.slice(from, to).map((first) => setIndent(first, unit.repeat(first.indent.length + by)));
  const endOfRun = (from: number, continues: (index: number) => boolean): number => {
    let end = from + 1;
    while (end < lines.length && continues(end)) end++;
    return end;
  };
  const levels = [0];
  for (const [index, line] of lines.entries()) {
    const [width, level, first] = [widthOf(line), levels.at(-1) ?? 0, line[0]];
    const opened = lines[index - 1]?.at(-1)?.text === ':';
    if (!first) continue;
    if (opened && width > level) levels.push(width);
    else if (opened) {
      if (
        width < level ||
        clause.test(first.text) ||
        (/^(?:def|@)$/.test(first.text) && firsts[index - 1]?.text !== 'class')
      )
        return undefined;
      const by = unit === '\t' ? 1 : step;
      // Lines that are already at the block's depth belong to it as they stand.
      const own =
        line.at(-1)?.text === ':' && widthOf(lines[index + 1]) <= width + by
          ? endOfRun(index, (other) => widthOf(lines[other]) > width)
          : index + 1;
      const all = endOfRun(
        index,
        (other) =>
          widthOf(lines[other]) >= width &&
          !clause.test(firsts[other]?.text ?? '') &&
          firsts[other]?.line === (lines[other - 1]?.at(-1)?.line ?? 0) + 1,
      );
      const isSettled =
        widthOf(lines[own]) !== width || all <= own || /^(?:return|raise|break|continue)$/.test(first.text);
      const ends = isSettled
        ? [own]
        : clause.test(firsts[all]?.text ?? '') && widthOf(lines[all]) === width
          ? [all]
          : [own, all];
      const ways = ends.map((end) => ({
        label: `Indent ${end - index === 1 ? 'that line' : `the next ${end - index} lines`}`,
        replacements: shift(index, end, by),
      }));
      return { fault: `the block at line ${first.line} is not indented`, ways };
    } else if (!levels.includes(width)) {
      const fault = `line ${first.line} is indented like no block around it`;
      const end = endOfRun(
        index,
        (other) =>
          widthOf(lines[other]) === width ||
          (widthOf(lines[other]) > width && !levels.includes(widthOf(lines[other])) && width > level),
      );
      // The line before it may be the one that slipped out of its block.
      const slippedOut = width > level && widthOf(lines[index - 2]) === width;
      if (
        slippedOut ||
        (width > level && lines[index - 2]?.at(-1)?.text === ':' && level - widthOf(lines[index - 2]) < step)
      )
        return sure(
          `line ${firsts[index - 1]?.line} has slipped out of its block`,
          ...shift(index - 1, index, width - level),
        );
      if (width > level) return sure(fault, ...shift(index, end, level - width));
      const [outer = 0, inner = level] = [
        levels.findLast((other) => other < width),
        levels.find((other) => other > width),
      ];
      const isInner = widthOf(lines[end]) === inner && line.at(-1)?.text !== ':';
      const isOuter = line.at(-1)?.text === ':' && widthOf(lines[index + 1]) === inner;
      const isUnreachable = inner === level && /^(?:return|raise|break|continue)$/.test(firsts[index - 1]?.text ?? '');
      const isHeader = line.at(-1)?.text === ':' && widthOf(lines[index + 1]) === inner + step;
      const fitting =
        isInner || isHeader
          ? [inner]
          : isOuter || isUnreachable
            ? [outer]
            : outer === 0 && first.text === 'return'
              ? [inner]
              : [inner, outer];
      return {
        fault,
        ways: fitting.map((to) => ({ label: `Indent it by ${to}`, replacements: shift(index, end, to - width) })),
      };
    } else levels.length = levels.indexOf(width) + 1;
  }
  return undefined;
}
