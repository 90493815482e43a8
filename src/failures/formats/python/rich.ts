import type { FrameParts } from '../../make-failure';
import { matchFrame, trimmedLines, seek, skipWhile, type Format, type Lines } from '../format';
import { readChain, readException, type Link } from './chain';

const boxTop = /^[╭┌+][─-]/;
const boxBottom = /^[╰└+][─-]/;
const placeLine = /^(?<file>.+?):(?<line>\d+)(?: ?in ?(?<name>\S+))?$/;
const pointedLine = /^[❱>] *\d+ ?(.*)/;

/** The boxed tracebacks of rich, which Typer and structlog use too. */
export const richTraceback: Format = {
  starts: /│ .*│$/,
  contains: /[─-] Traceback \(most recent call last\) [─-]/,
  read(lines, line) {
    // A row with no top above it is a traceback only if the head of the input was cut off.
    if (line.startsWith('│') && !lines.isFirst(0) && !lines.isFirst(-1)) return undefined;
    return readChain(lines, 0, readLink);
  },
};

function readLink(lines: Lines, from: number): Link | undefined {
  if (!/^│|[─-] Traceback /.test(lines.at(from) ?? '')) return undefined;
  const frames: FrameParts[] = [];
  let index = from;
  // A syntax error's place comes in a second box.
  do {
    const end = endOfBox(lines, index + 1);
    if (end === undefined) return undefined;
    frames.push(...readBox(lines, index, end));
    index = end + 1;
  } while (boxTop.test(lines.at(index) ?? '') && !lines.opens(index));
  const link = readException(lines, index);
  return link && { ...link, frames };
}

function endOfBox(lines: Lines, from: number): number | undefined {
  let index: number | undefined = from;
  while (index !== undefined && !boxBottom.test(lines.at(index) ?? '')) {
    const afterRows = skipWhile(lines, index, (line) => /^[│|]/.test(line));
    index = seek(lines, afterRows, 3, /^[│|]|^[╰└+][─-]/);
  }
  return index;
}

function readBox(lines: Lines, start: number, end: number): FrameParts[] {
  const rows = trimmedLines(lines, start, end).flatMap((line) => (/^[│|]/.test(line) ? line.slice(1, -1).trim() : []));
  const frames: FrameParts[] = [];
  // A long path is folded over several rows.
  let place = '';
  for (const row of [...rows, '']) {
    const isExcerpt = /^(?:\d+(?: (?!in )|$)|[❱>╭│╰▲]|\.\.\. )/.test(row) && !(place !== '' && /^\d+$/.test(row));
    const isSourceOfSyntaxError = /\.py:\d+$/.test(place) && !/^(?:in\b|\d)/.test(row);
    if (row !== '' && !isExcerpt && !isSourceOfSyntaxError && place.length < 1_000) {
      place += row;
      continue;
    }
    const frame = matchFrame(placeLine, place);
    if (frame) frames.push(frame);
    place = '';
    const [last, source] = [frames.at(-1), pointedLine.exec(row)?.[1]];
    if (last && source) frames[frames.length - 1] = { ...last, source: source.replace(/^[│ ]+/, '') };
  }
  return frames;
}
