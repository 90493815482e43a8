import type { CauseParts, FrameParts } from '../../make-failure';
import { matchFrame, messageOf, parsePlace, seek, type Lines, type PrintedStack } from '../format';

/** A V8 frame, with or without a place, or a Firefox or Safari frame. */
export const frameLine =
  /^(?:at (?:.*(?<![ T]\d\d?):\d+:\d+\)?|\S+\.(?:html|js):\d+|.* \((?:<anonymous>|native|index \d+|[^()]*:\d+|[^()]*\.[cm]?[jt]sx?)\)|<anonymous>)(?: \{|,)?$|[\w$./<>*]*(?: [\w$./<>*]+)?@(?:https?|file|webpack[\w-]*):\/\/.*:\d+:\d+$|[\w$./<>]+ https?:\/\/\S+\.\w+(?:\?\S*)?:\d+$)/;

const filler = /^(?:\.\.\. \d+ lines? matching cause|--- \w+ ---$|Emitted 'error' event.* at:$|[\w ]*@\[native code\])/;
const header = /^(?:<ref \*\d+> )?\[?([A-Za-z_$][\w$.]*)(?: \[[\w ]+\])?(?::(?: (.*))?|\]?(?: \{)?)$/;
const causeLabel = /^(?:\[cause\]|cause|[Cc]aused by): /;
const errorName = /(?:Error|Exception|Rejection)$/;

interface ErrorStack extends PrintedStack {
  readonly causes: CauseParts[];
  readonly unfinished: boolean;
}

/** Reads `Type: message`, `Type [CODE]: message` or `[Type: message]`. `isCertain`: only an error has such a name. */
export function parseHeader(line: string): { type: string; message: string; isCertain: boolean } | undefined {
  const [, type, rest = ''] = header.exec(line) ?? [];
  if (!type) return undefined;
  const message = line.startsWith('[') ? rest.replace(/\](?: \{|,)?$/, '') : rest;
  return { type, message, isCertain: errorName.test(type) };
}

/** The error that a text starts with, where a test runner or a browser may have left out the type. */
export function parseError(text: string): CauseParts {
  const [first = '', ...rest] = text.split('\n');
  const stated = parseHeader(first);
  if (!stated?.isCertain) return { type: null, message: text };
  return { type: stated.type, message: [stated.message, ...rest].join('\n') };
}

export function parseFrame(line: string): FrameParts | undefined {
  const text = line.replace(/^at (?:async )?|(?: \{|,)$/g, '');
  if (text.includes('eval at ')) return undefined;
  let [name, place] = ['', text];
  if (text.endsWith(')') && text.includes(' (')) {
    name = text.slice(0, text.indexOf(' ('));
    place = text.slice(name.length + 2, -1);
  } else if (!line.startsWith('at ')) {
    const separator = text.search(/[@ ][\w-]{1,20}:\/\//);
    [name, place] = [text.slice(0, Math.max(separator, 0)), text.slice(separator + 1)];
  }
  const frame = parsePlace(place);
  return frame && { ...frame, function: name };
}

/** The frames among some rows, in their printed order. */
export function framesIn(rows: readonly string[]): FrameParts[] {
  return rows.flatMap((row) => (frameLine.test(row) ? (parseFrame(row) ?? []) : []));
}

/** Reads frames from line `from`, then the error's properties and causes as Node prints them. */
export function readStack(lines: Lines, from: number): ErrorStack {
  const { frames, end: framesEnd } = readFrames(lines, from);
  const causes: CauseParts[] = [];
  let end = framesEnd;
  if (lines.at(end - 1)?.endsWith(' {')) return { frames, ...readProperties(lines, end) };
  while (causeLabel.test(lines.at(end) ?? '')) {
    const cause = readCause(lines, end);
    causes.push(cause);
    end = cause.end;
  }
  return { frames, causes, end, unfinished: false };
}

const placesInMessages = [
  /^(?<file>.+?\.[cm]?[jt]sx?): .*\((?<line>\d+):(?<column>\d+)\)$/,
  /^(?<file>.+?):(?<line>\d+):(?<column>\d+)(?: - error TS|: ERROR: )/,
];

/** Babel, esbuild and ts-jest name the broken line only in their message. */
export function placeInMessage(message: string): FrameParts[] {
  const rows = message.split('\n', 3).map((row) => row.slice(0, 600));
  return rows.flatMap((row) => placesInMessages.flatMap((pattern) => matchFrame(pattern, row) ?? [])).slice(0, 1);
}

function readFrames(lines: Lines, from: number): PrintedStack {
  const frames: FrameParts[] = [];
  let end = from;
  let isEmitter = false;
  for (let line = lines.at(end); line !== undefined; line = lines.at(end)) {
    if (frameLine.test(line)) {
      const frame = isEmitter ? undefined : parseFrame(line);
      if (frame) frames.push(frame);
      end++;
      if (/[{,]$/.test(line)) break;
    } else if (filler.test(line)) {
      isEmitter ||= line.startsWith('Emitted');
      end++;
    } else if (end > from && isInterruption(lines, end)) end++;
    else break;
  }
  return { frames: frames.reverse(), end };
}

/** One line of another writer between two frames. */
function isInterruption(lines: Lines, index: number): boolean {
  const line = lines.at(index) ?? '';
  if (line === '' || lines.opens(index) || /Error|Exception|Warning|^Trace\b|^[Cc]aused by/.test(line)) return false;
  const next = lines.at(index + 1) ?? '';
  return (frameLine.test(next) || filler.test(next)) && !/^[A-Z][\w$]*: /.test(line);
}

function readProperties(lines: Lines, from: number): Omit<ErrorStack, 'frames'> {
  const causes: CauseParts[] = [];
  // For each open bracket, whether it holds the properties of an error in the chain, as opposed to a member or a value.
  const brackets = [true];
  let index = from;
  for (let line = lines.at(index); line !== undefined && brackets.length > 0; line = lines.at(index)) {
    if (line.startsWith('Node.js v') || (lines.opens(index) && lines.indent(index) < lines.indent(from))) break;
    if (brackets.at(-1) && causeLabel.test(line)) {
      const cause = readCause(lines, index);
      causes.push(cause);
      index = cause.end;
      if (/[{[]$/.test(lines.at(index - 1) ?? '')) brackets.push(cause.type !== null);
      continue;
    }
    if (/^[}\]]/.test(line)) brackets.pop();
    if (/[{[]$/.test(line)) brackets.push(false);
    index++;
  }
  return { causes, end: index, unfinished: brackets.length > 0 };
}

function readCause(lines: Lines, at: number): CauseParts & { end: number } {
  const text = (lines.at(at) ?? '').replace(causeLabel, '');
  const stated = parseHeader(text);
  const isError = stated && (stated.isCertain || /^[A-Z]\w*: /.test(text));
  if (!isError) return { type: null, message: text, end: at + 1 };
  const first = text.startsWith('[') ? undefined : seek(lines, at + 1, 20, frameLine);
  if (first === undefined) return { ...stated, end: at + 1 };
  return { type: stated.type, message: messageOf(lines, stated.message, at, first), ...readFrames(lines, first) };
}
