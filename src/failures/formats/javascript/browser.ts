import type { FailureParts, FrameParts } from '../../make-failure';
import {
  collectFrames,
  parsePlace,
  trimmedLines,
  seek,
  skipWhile,
  type Format,
  type Lines,
  type PrintedReport,
} from '../format';
import { frameLine, framesIn, parseError, parseFrame, readStack } from './stack';

const uncaught = /^(?:(\S+:\d+) )?Uncaught(?: \(in promise\))?(?: (.*)|$)/;
const inlineFrame = /(?<=^|\s)at (?:(?:async |new )?\S+ \(\S+:\d+:\d+\)|\S+:\d+:\d+)/;
const trailingPlace = / (?:\(at (\S+:\d+:\d+)\)|(\S+\.(?:[cm]?[jt]sx?|html|vue)(?:\?\S*)?:\d+(?::\d+)?))$/;
// The list that Chrome shows below a message that has been expanded.
const listedFrame = /^(?:(.*\S)\s+)?@\s+(\S+:\d+)$/;
const logTitle = /CONSOLE(?:\(\d+\)|:\d+)\] "(.*)/;
const logSource = /", source: (.*) \((\d+)\)$/;

/** An uncaught error in a browser's console that names a place outside its stack, or has no stack. */
export const consoleError: Format = {
  starts: /(?:\S+:\d+ )?Uncaught(?: |$)/,
  read(lines, line) {
    const [, lead = '', text = ''] = uncaught.exec(line) ?? [];
    const inline = text.search(inlineFrame);
    if (inline !== -1) {
      // Several frames on the line: the paste has lost its line breaks, and is read once they are back.
      const frame = inlineFrame.exec(text)?.[0] === text.slice(inline) ? parseFrame(text.slice(inline)) : undefined;
      if (!frame) return undefined;
      const { frames, causes, end } = readStack(lines, 1);
      return { end, failure: { ...describe(text.slice(0, inline).trim()), frames: [...frames, frame], causes } };
    }
    if (text === '' && frameLine.test(lines.at(1) ?? '')) {
      const { frames, causes, end } = readStack(lines, 1);
      return { end, failure: { ...describe(''), frames, causes } };
    }
    return seek(lines, 1, 20, frameLine) === undefined ? readStackless(lines, lead, text) : undefined;
  },
};

function readStackless(lines: Lines, lead: string, text: string): PrintedReport | undefined {
  const trailing = trailingPlace.exec(text);
  const { frames: listed, end } = collectFrames(lines, 1, parseListedFrame);
  const place = parsePlace(trailing?.[1] ?? trailing?.[2] ?? lead);
  const frames = listed.length === 0 && place ? [place] : listed;
  if (frames.length === 0) return undefined;
  const failure = { ...describe(text.slice(0, trailing?.index)), frames };
  return { end, failure, unfinished: lines.at(end) === undefined };
}

/** A page's console as Chromium, Electron and Android's WebView write it to their own log. */
export const chromiumLog: Format = {
  contains: /CONSOLE[(:]\d/,
  read(lines, line) {
    const first = logTitle.exec(line)?.[1];
    if (first === undefined) return undefined;
    const last = skipWhile(lines, 0, (text, index) => index < 60 && !logSource.test(text));
    const [, file, number] = logSource.exec(lines.at(last) ?? '') ?? [];
    if (!number) return undefined;
    const rows = [first, ...trimmedLines(lines, 1, last + 1)].map((row) => row.replace(logSource, ''));
    const stack = framesIn(rows).reverse();
    const thrown = uncaught.exec(rows[0] ?? '')?.[2];
    const error = describe(thrown ?? rows[0] ?? '');
    if (thrown === undefined && (error.type === null || stack.length === 0)) return { end: last + 1 };
    const frames = stack.length === 0 && file ? [{ file, line: Number(number) }] : stack;
    return { end: last + 1, failure: { ...error, frames } };
  },
};

function describe(text: string): FailureParts {
  return { language: 'javascript', ...parseError(text) };
}

function parseListedFrame(line: string): FrameParts | undefined {
  const [, name, place = ''] = listedFrame.exec(line) ?? [];
  const frame = parsePlace(place);
  return frame && { ...frame, function: name?.startsWith('(') ? undefined : name };
}
