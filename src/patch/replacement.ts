import { countsFromFirstLine, indentUnit, translateIndent, type IndentPair } from './indentation';
import { indentOf, lineChanges, type TextEdit } from './lines';
import { squeeze, type TextMatch } from './match';

/** A line with something on it, and the blank lines before it. */
interface SpacedLine {
  readonly gap: string;
  readonly line: string;
}

function rowsOf(text: string): SpacedLine[] {
  const rows: SpacedLine[] = [];
  let gap = '';
  for (const line of text.split('\n')) {
    if (line.trim() !== '') rows.push({ gap, line });
    gap = line.trim() === '' ? `${gap}${line}\n` : '';
  }
  return rows;
}

const textsOf = (rows: readonly SpacedLine[]): string[] => rows.map((row) => row.line);
const countBreaks = (text: string): number => text.split('\n').length - 1;
const blankLinesBefore = (text: string): number => countBreaks(text.slice(0, text.length - text.trimStart().length));
const blankLinesAfter = (text: string): number => Math.max(0, countBreaks(text.slice(text.trimEnd().length)) - 1);

/** For each line of the replacement, the search line at or before its place, and whether it stands in for that line. */
function alignLines(search: string[], replace: string[]): { near: number; paired: boolean }[] {
  const places: { near: number; paired: boolean }[] = [];
  const end = { start: search.length, end: search.length, newStart: replace.length, newEnd: replace.length };
  for (const change of [...lineChanges(search, replace), end]) {
    while (places.length < change.newEnd) {
      const line = change.start + places.length - change.newStart;
      places.push({ near: Math.min(line, change.end - 1), paired: line < change.end });
    }
  }
  return places;
}

/** The lines whose indentation shows how the edit's relates to the file's. None means that the two agree. */
function indentPairs(search: string[], replace: string[], file: string[], startsLine: boolean): IndentPair[] {
  const pairs = file.map((line, index) => ({
    line: index,
    search: indentOf(search[index] ?? ''),
    file: indentOf(line),
  }));
  const [first, ...rest] = pairs;
  if (!first) return [];
  if (rest.length > 0) {
    const onlyFirstTrimmed = first.search === '' && rest.every((pair) => pair.search === pair.file);
    return onlyFirstTrimmed || !startsLine ? rest : pairs;
  }
  return first.search !== '' || first.file === '' || countsFromFirstLine(replace, first.file) ? pairs : [];
}

/** `replace` in the file's indentation. Lines that it leaves alone keep the file's own whitespace. */
function rewriteRows(text: string, lead: string, matched: string, search: SpacedLine[], replace: SpacedLine[]): string {
  const file = rowsOf(lead + matched);
  const [searchLines, replaceLines, fileLines] = [textsOf(search), textsOf(replace), textsOf(file)];
  const matchedLines = textsOf(rowsOf(matched));
  const lineForLine = matchedLines.every((line, index) => squeeze(line) === squeeze(searchLines[index] ?? ''));
  const startsLine = lead.trim() === '';
  const [searchIndent, firstIndent] = [indentOf(searchLines[0] ?? ''), indentOf(replaceLines[0] ?? '')];
  // Some edits quote the search text without its indentation, yet indent the replacement in full.
  const indentedInFull =
    firstIndent !== searchIndent &&
    firstIndent === indentOf(lead) &&
    !replaceLines.includes(searchLines[0] ?? '') &&
    squeeze(searchLines.join('\n')) !== squeeze(replaceLines.join('\n'));
  const known = lineForLine ? fileLines : fileLines.slice(0, 1);
  const pairs = indentedInFull ? [] : indentPairs(searchLines, replaceLines, known, startsLine);
  const fileUnit = indentUnit(text.split('\n'));
  const editUnit = indentUnit(replaceLines) ?? indentUnit(searchLines) ?? (fileUnit === '\t' ? undefined : fileUnit);
  const edit = editUnit ?? (replaceLines.some((line) => line.startsWith('\t')) ? '\t' : '    ');
  const agree = pairs.every((pair) => pair.search === pair.file) && (edit === '\t') === (fileUnit === '\t');
  const units = { edit, file: fileUnit ?? edit };
  const firstPair = [{ line: 0, search: searchIndent, file: indentOf(lead) }];

  const reindented = (line: string, near: number, isFirst: boolean): string => {
    if (indentedInFull || (agree && (!isFirst || searchIndent === indentOf(lead)))) return line;
    const indent = indentOf(line);
    return translateIndent(indent, near, isFirst ? firstPair : pairs, units) + line.slice(indent.length);
  };

  const lines = alignLines(searchLines, replaceLines).map(({ near, paired }, index) => {
    const { gap = '', line = '' } = replace[index] ?? {};
    const original = paired && lineForLine ? file[near] : undefined;
    const keepsGap = original && near > 0 && countBreaks(gap) === countBreaks(search[near]?.gap ?? '');
    const before = index === 0 ? '' : keepsGap ? original.gap : gap;
    if (index === 0 && !startsLine) return lead + line.trimStart();
    if (original && line === searchLines[near] && (near > 0 || startsLine)) return before + original.line;
    return before + reindented(line, near, index === 0);
  });
  return lines.join('\n');
}

/** Whole lines go with one line break: their own, or at the end of the file the one before them. */
function lineRemoval(text: string, start: number, lineEnd: number, search: string): TextEdit {
  if (lineEnd === text.length) return { start: Math.max(0, start - 1), end: lineEnd, text: '' };
  let end = lineEnd + 1;
  for (let count = blankLinesAfter(search); count > 0 && text[end] === '\n'; count--) end++;
  return { start, end, text: '' };
}

/** The edit with blank lines added above and below it, or for a negative count, taken from the file. */
function withBlankLines(text: string, { start, end, text: body }: TextEdit, above: number, below: number): TextEdit {
  for (; above < 0 && text[start - 1] === '\n' && (text[start - 2] ?? '\n') === '\n'; above++) start--;
  for (; below < 0 && text.startsWith('\n\n', end); below++) end++;
  return { start, end, text: '\n'.repeat(Math.max(0, above)) + body + '\n'.repeat(Math.max(0, below)) };
}

/** The edit that puts `replace` where `search` matched. All three texts have LF endings. */
export function fitReplacement(text: string, match: TextMatch, search: string, replace: string): TextEdit {
  const start = text.lastIndexOf('\n', match.start) + 1;
  const lineEnd = text.includes('\n', match.end) ? text.indexOf('\n', match.end) : text.length;
  const lead = text.slice(start, match.start);
  const startsLine = lead.trim() === '';
  const endsLine = text.slice(match.end, lineEnd).trim() === '';

  const literalStart = match.start - (search.length - search.trimStart().length);
  const withinLine = !search.includes('\n') && !replace.includes('\n') && !(startsLine && endsLine);
  if (withinLine && text.startsWith(search, literalStart) && !(startsLine && /^\s/.test(replace))) {
    return { start: literalStart, end: literalStart + search.length, text: replace };
  }

  const end = endsLine ? lineEnd : match.end;
  const rows = rowsOf(replace);
  if (rows.length === 0) {
    return startsLine && endsLine ? lineRemoval(text, start, end, search) : { ...match, text: '' };
  }

  let body = rewriteRows(text, lead, text.slice(match.start, end), rowsOf(search), rows);
  if (!endsLine) body = body.trimEnd();
  // Blank lines around the texts count only by how many the replacement adds or drops.
  const above = startsLine ? blankLinesBefore(replace) - blankLinesBefore(search) : 0;
  const below = endsLine ? blankLinesAfter(replace) - blankLinesAfter(search) : 0;
  return withBlankLines(text, { start, end, text: body }, above, below);
}
