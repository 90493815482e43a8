import type { CauseParts, FrameParts } from '../../make-failure';
import {
  messageOf,
  seek,
  seekBack,
  skipBlank,
  skipWhile,
  dedentedText,
  type Format,
  type Lines,
  type PrintedStack,
} from '../format';
import { chainMarker, parseExceptionLine, readException } from './chain';
import { parseFrame, tracebackHeader } from './traceback';

const boxTitle = /Exception has occurred: ([\w.]+)(?: +\(note: [^()]*\))?$/;
const firstFrame = new RegExp(`^File ".+", line \\d|${chainMarker.source}`);
const statedError = /^(?:[\w.]*(?:Error|Exception)|Runtime\.\w+|\[ERROR\] [\w.]+)(?::|$)/;
const lambdaFolder = /^\/var\/(?:task|lang)\/|^\/opt\/python\//;

/** The box that VS Code shows when Python's debugger stops: the exception, then each stack innermost first. */
export const exceptionBox: Format = {
  starts: /Exception has occurred: /,
  read(lines, line) {
    const type = boxTitle.exec(line)?.[1];
    if (!type) return undefined;
    const first = seek(lines, 1, 40, firstFrame);
    if (first === undefined) {
      // The box of another language has frames of its own, and a log may use the same words.
      const isBare = lines.isFirst(0) && !lines.at(2) && !/^(?:javax?|org|com)\./.test(type);
      return isBare ? { end: 2, failure: { language: 'python', type, message: lines.at(1) ?? '' } } : undefined;
    }
    // A cause that was raised in a library is listed with no frames.
    const start = chainMarker.test(lines.at(first) ?? '') ? (seekBack(lines, first, 2, statedError) ?? first) : first;
    const { frames, causes, end } = readStacks(lines, Math.max(start, 1), type);
    return { end, failure: { language: 'python', type, message: dedentedText(lines, 1, start), frames, causes } };
  },
};

/** The causes' stacks come first. Newer versions of the debugger close each stack with its exception. */
function readStacks(lines: Lines, start: number, type: string): PrintedStack & { causes: CauseParts[] } {
  const causes: CauseParts[] = [];
  for (let from = start; ;) {
    const { frames, end: framesEnd } = readFrames(lines, from);
    const stated = parseExceptionLine(lines.at(framesEnd) ?? '');
    const closing = stated?.isCertain || stated?.type.endsWith(type) ? readException(lines, framesEnd) : undefined;
    const end = closing?.end ?? framesEnd;
    const marker = skipBlank(lines, end);
    frames.reverse();
    if (!chainMarker.test(lines.at(marker) ?? '')) return { frames, causes, end };
    causes.unshift({ type: closing?.type ?? null, message: closing?.message ?? '', frames });
    from = skipBlank(lines, marker + 1);
  }
}

/** AWS Lambda prints the exception above its traceback, and not below. */
export const lambdaTraceback: Format = {
  starts: /Traceback \(most recent call last\):$/,
  read(lines) {
    const start = seekBack(lines, 0, 8, statedError);
    const stated =
      start === undefined ? undefined : parseExceptionLine((lines.at(start) ?? '').replace('[ERROR] ', ''));
    if (start === undefined || !stated) return undefined;
    const { frames, end } = readFrames(lines, 1);
    const isLambda = stated.type.startsWith('Runtime.') || frames.some(({ file }) => lambdaFolder.test(file));
    const isClosed = parseExceptionLine(lines.at(end) ?? '') && !tracebackHeader.test(lines.at(end + 1) ?? '');
    if (!isLambda || isClosed) return undefined;
    const message = messageOf(lines, stated.message, start, 0);
    const failure = { language: 'python', type: stated.type, message, frames } as const;
    return { start, end, failure, unfinished: lines.at(end) === undefined };
  },
};

/** In printed order. */
function readFrames(lines: Lines, from: number): { frames: FrameParts[]; end: number } {
  const frames: FrameParts[] = [];
  const frameAt = (index: number): FrameParts | undefined =>
    parseFrame((lines.at(index) ?? '').replace(/" Line (?=\d+$)/, '", line '));
  let end = from;
  for (let frame = frameAt(end); frame; frame = frameAt(end)) {
    const at = end;
    const isSource = (line: string, index: number): boolean =>
      line !== '' &&
      !frameAt(index) &&
      (lines.indent(index) > lines.indent(at) || /^[~^]+$/.test(line) || frameAt(index + 1) !== undefined);
    end = skipWhile(lines, at + 1, isSource);
    const hasSource = lines.indent(at + 1) > lines.indent(at) && end > at + 1;
    frames.push({ ...frame, source: hasSource ? lines.at(at + 1) : undefined });
  }
  return { frames, end };
}
