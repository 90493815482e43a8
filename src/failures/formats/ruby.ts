import type { CauseParts, FrameParts } from '../make-failure';
import {
  collectFrames,
  matchFrame,
  messageOf,
  seek,
  skipBlank,
  skipWhile,
  dedentedText,
  type Format,
  type Lines,
} from './format';

const frameLine = /^(?:from |# )?(?<file>.+?):(?<line>\d+)(?::in [`'](?<name>.*)')?$/;
const errorLine = /^(?<file>(?:[A-Za-z]:|<internal:)?[^:]+):(?<line>\d+)(?::in [`'](?<name>.*?)')?: (?<message>.*)/;
const classSuffix = /(?:^| \()((?:[A-Z]\w*::)*[A-Z]\w*)\)?$/;

/** An uncaught exception, with its causes below it. */
export const rubyException: Format = {
  contains: /:\d+:in [`'].*': |\.rb:\d+: syntax error/,
  read(lines) {
    const error = readException(lines, 0);
    if (!error) return undefined;
    const causes: CauseParts[] = [];
    let { end } = error;
    while (/:\d+:in [`']/.test(lines.at(end) ?? '')) {
      const cause = readException(lines, end);
      if (!cause) break;
      causes.push(cause);
      end = cause.end;
    }
    return { end, failure: { language: 'ruby', ...error, causes } };
  },
};

function readException(lines: Lines, at: number): (CauseParts & { end: number }) | undefined {
  const line = (lines.at(at) ?? '').replace(/^\S+: (?=\S+\.rb:\d+: syntax)/, '');
  const site = matchFrame(errorLine, line);
  const text = site?.message ?? '';
  const suffix = classSuffix.exec(text);
  // Frames on the error's own line: the paste has lost its line breaks, and is read once they are back.
  if (/ from \S+:\d+:in /.test(text)) return undefined;
  if (!site || text.startsWith('warning: ') || !(suffix || text.startsWith('syntax error'))) return undefined;

  const first = seek(lines, at + 1, 40, /^from .*:\d/);
  const isMore = (next: string, index: number): boolean =>
    /^from .*:\d|^\.\.\. \d+ levels/.test(next) ||
    (!lines.opens(index) && /^from .*:\d/.test(lines.at(index + 1) ?? ''));
  const messageEnd = first ?? endOfHints(lines, at + 1);
  const end = first === undefined ? messageEnd : skipWhile(lines, first, isMore);
  // A syntax error in a required file is raised at the `require`, and names the broken line in its message.
  const broken = matchFrame(/^(?<file>.+?\.rb):(?<line>\d+): syntax error/, text);
  const frames = [...readFrames(lines, messageEnd, end), site, ...(broken ? [broken] : [])];
  const message = messageOf(lines, suffix ? text.slice(0, suffix.index) : text, at, messageEnd);
  return { type: suffix?.[1] ?? null, message, frames, end };
}

/** With no frames below it, a message goes on only through the interpreter's own excerpt and suggestions. */
function endOfHints(lines: Lines, from: number): number {
  const excerpt = skipBlank(lines, from);
  const start = /^\^+$/.test(lines.at(excerpt + 1) ?? '') ? excerpt + 2 : from;
  return skipWhile(lines, start, (line) => /^Did you mean\?|^(?:> *)?\d* *\|/.test(line));
}

function readFrames(lines: Lines, start: number, end: number): FrameParts[] {
  return collectFrames(lines, start, (row, index) => index < end && (matchFrame(frameLine, row) ?? true)).frames;
}

/** One failing test of Minitest, which Rails uses too. */
export const minitestReport: Format = {
  starts: /(?:\d+\) )?(?:Failure|Error):$/,
  read(lines) {
    const [, test, file, number] = /^(\S.*#.+?)(?: \[(.+):(\d+)\])?:$/.exec(lines.at(1) ?? '') ?? [];
    if (!test) return undefined;
    if (file) {
      const end = skipWhile(lines, 2, (line) => line !== '');
      const frames = [{ file, line: Number(number) }];
      return { end, failure: { language: 'ruby', type: null, message: dedentedText(lines, 2, end), frames, test } };
    }
    const [, type, text = ''] = /^([A-Z][\w:]*): (.*)/.exec(lines.at(2) ?? '') ?? [];
    const first = seek(lines, 3, 40, /:\d+:in [`']/);
    if (!type || first === undefined) return undefined;
    const end = skipWhile(lines, first, (line) => line !== '');
    const frames = readFrames(lines, first, end);
    return { end, failure: { language: 'ruby', type, message: messageOf(lines, text, 2, first), frames, test } };
  },
};

/** One failing example of RSpec, or a spec file that could not be loaded. */
export const rspecReport: Format = {
  starts: /\d+\) \S|An error occurred while loading /,
  read(lines, line) {
    const quote = seek(lines, 1, 2, /^Failure\/Error:|^# /);
    // A pending example starts with its reason, as a comment.
    if (quote === undefined || lines.at(quote)?.startsWith('#')) return undefined;
    const first = seek(lines, quote + 1, 200, /^# .*:\d+/);
    if (first === undefined) return undefined;
    const stackEnd = skipWhile(lines, first, (text) => /^# .*:\d+/.test(text));
    const end = skipWhile(
      lines,
      stackEnd,
      (text, index) => text.startsWith('# ') || (text !== '' && lines.indent(index) >= lines.indent(first)),
    );

    const classLine = seek(lines, quote + 1, first - quote - 1, /^[A-Z][\w:]*:$/);
    const type = classLine === undefined ? null : (lines.at(classLine) ?? '').slice(0, -1);
    const message = dedentedText(lines, (classLine ?? quote) + 1, first);
    const causeAt = lines.at(stackEnd + 1) === '# --- Caused by: ---' ? stackEnd + 2 : undefined;
    const causes = causeAt
      ? [{ type: lines.at(causeAt)?.slice(2, -1) ?? null, message: lines.at(causeAt + 1)?.slice(1) ?? '' }]
      : [];
    const test = /^\d+\) (.*)/.exec(line)?.[1];
    return {
      end,
      failure: { language: 'ruby', type, message, frames: readFrames(lines, first, stackEnd), causes, test },
    };
  },
};
