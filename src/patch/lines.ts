import { diffArrays } from 'diff';

/** Lines `start` up to `end` of the old text become lines `newStart` up to `newEnd` of the new one. */
export interface LineChange {
  readonly start: number;
  readonly end: number;
  readonly newStart: number;
  readonly newEnd: number;
}

export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

// The search costs the square of this. Past it, everything between the first and last difference is one change.
const mostChangedLines = 2000;

/** Each line keeps its ending. As in git, only LF ends a line. */
export function splitLines(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

export function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** The ending in use at line `index`, or just before it. */
export function endingNear(lines: readonly string[], index: number): string {
  const line = [lines[index], lines[index - 1], lines[index - 2]].find((each) => each?.endsWith('\n'));
  return line?.endsWith('\r\n') ? '\r\n' : '\n';
}

/** How many items two sequences share at their start, and then how many more at their end. */
function sharedEnds(first: ArrayLike<string>, second: ArrayLike<string>): [number, number] {
  const shorter = Math.min(first.length, second.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && first[head] === second[head]) head++;
  while (head + tail < shorter && first[first.length - 1 - tail] === second[second.length - 1 - tail]) tail++;
  return [head, tail];
}

export function lineChanges(before: readonly string[], after: readonly string[]): LineChange[] {
  const [head, tail] = sharedEnds(before, after);
  const whole = { start: head, end: before.length - tail, newStart: head, newEnd: after.length - tail };
  const parts = diffArrays(before.slice(head, whole.end), after.slice(head, whole.newEnd), {
    maxEditLength: mostChangedLines,
  });
  if (!parts) return [whole];
  const changes: LineChange[] = [];
  let [end, newEnd] = [head, head];
  for (const part of parts) {
    const [start, newStart] = [end, newEnd];
    if (!part.added) end += part.count;
    if (!part.removed) newEnd += part.count;
    if (!part.added && !part.removed) continue;
    const adjoining = changes.at(-1)?.end === start ? changes.pop() : undefined;
    changes.push({ start, newStart, ...adjoining, end, newEnd });
  }
  return changes;
}

/** Whether a cut at `offset` would part a CRLF or a surrogate pair, which no editor position can express. */
function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && /^(?:\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(text.slice(offset - 1, offset + 1));
}

/** The smallest replacements that turn `before` into `after`, in order, with offsets into `before`. */
export function textEdits(before: string, after: string): TextEdit[] {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  let line = 0;
  let offset = 0;
  return lineChanges(oldLines, newLines).map((change) => {
    for (; line < change.start; line++) offset += oldLines[line]?.length ?? 0;
    const removed = oldLines.slice(change.start, change.end).join('');
    const added = newLines.slice(change.newStart, change.newEnd).join('');
    let [head, tail] = sharedEnds(removed, added);
    if (splitsPair(removed, head) || splitsPair(added, head)) head--;
    if (splitsPair(removed, removed.length - tail) || splitsPair(added, added.length - tail)) tail--;
    return { start: offset + head, end: offset + removed.length - tail, text: added.slice(head, added.length - tail) };
  });
}

/** `edits` are in order and do not overlap. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join('') + text.slice(edits.at(-1)?.end ?? 0);
}

/** Gives `text`, which has LF endings, those of `model`: shared lines keep theirs, and new ones follow their place. */
export function withEndingsOf(model: string, text: string): string {
  if (!model.includes('\r\n')) return text;
  if (!/(?<!\r)\n/.test(model)) return text.replaceAll('\n', '\r\n');
  const [modelLines, lines] = [splitLines(model), splitLines(text)];
  const pieces: string[] = [];
  let next = 0;
  for (const { start, end, newStart, newEnd } of lineChanges(modelLines.map(withLineFeeds), lines)) {
    pieces.push(modelLines.slice(next, start).join(''));
    for (const [index, line] of lines.slice(newStart, newEnd).entries()) {
      pieces.push(line.replace('\n', endingNear(modelLines, Math.max(0, Math.min(start + index, end - 1)))));
    }
    next = end;
  }
  return pieces.join('') + modelLines.slice(next).join('');
}
