import type { FailureParts, FrameParts } from '../../make-failure';
import { messageOf, parsePlace, seek, skipWhile, textOf, withoutMargin, type Format, type Lines } from '../format';
import { nodeCrash } from './node';
import { frameLine, parseFrame, parseHeader, readStack } from './stack';

// A file that crashed or a suite whose tests failed has already been reported in full.
const onlyRepeats = /^'?(?:test failed|\d+ subtests? failed)'?$/;

/** `node --test` with the TAP reporter. */
export const nodeTapReport: Format = {
  starts: /not ok \d+ - /,
  read(lines, line) {
    const start = seek(lines, 1, 3, /^---$/);
    if (start === undefined) return undefined;
    const margin = lines.indent(start);
    // A block that lost its closing dots must not swallow the next failure.
    const end = skipWhile(lines, start, (text, index) =>
      text === '...' ? lines.indent(index) > margin : lines.indent(index) >= margin || !lines.opens(index),
    );
    const fields = readFields(lines, start, end);
    const message = fields.get('error');
    if (message === undefined || onlyRepeats.test(message) || / # (?:TODO|SKIP)/.test(line)) return { end };

    const stack = (fields.get('stack') ?? '').split('\n').flatMap((text) => parseFrame(`at ${text.trim()}`) ?? []);
    const declared = parsePlace(fields.get('location') ?? '');
    const frames: FrameParts[] = stack.length === 0 && declared ? [declared] : stack.reverse();
    // The reporter leaves out the name of a plain Error.
    const type = fields.get('name') ?? null;
    const test = line.replace(/^not ok \d+ - /, '');
    return {
      end,
      failure: { language: 'javascript', type, message, frames, test },
      unfinished: lines.at(end) === undefined,
    };
  },
};

/** A test file that crashes as it loads has its output passed on as TAP comments. */
export const nodeTapCrash: Format = {
  starts: /# (?:file:|node:|[A-Za-z]:\\|\/).*:\d+$/,
  read: (lines, line) => nodeCrash.read(withoutMargin(lines, /^#/), line.slice('# '.length)),
};

/** The top-level values of a YAML block. */
function readFields(lines: Lines, start: number, end: number): Map<string, string> {
  const fields = new Map<string, string>();
  const margin = lines.indent(start);
  for (let index = start + 1; index < end; index++) {
    const [, key, value = ''] = /^(\w+): (.*)/.exec(lines.at(index) ?? '') ?? [];
    if (!key || lines.indent(index) > margin) continue;
    const isBlockLine = (line: string, at: number): boolean =>
      at < end && (lines.indent(at) > margin || !/^(?:code|name|stack|expected|actual|operator): /.test(line));
    const blockEnd = value === '|-' ? skipWhile(lines, index + 1, isBlockLine) : index + 1;
    fields.set(key, value === '|-' ? textOf(lines, index + 1, blockEnd) : value.replace(/^(['"`])(.*)\1$/, '$2'));
    index = blockEnd - 1;
  }
  return fields;
}

const specTitle = /^[✖⚠] (.+) \([\d.]+ms\)( # .*)?$/;

/** `node --test` with the spec reporter, which before Node 22 prints each failure twice. */
export const nodeSpecReport: Format = {
  starts: /[✖⚠] .*ms\)/,
  read(lines, line) {
    const [, test, todo] = specTitle.exec(line) ?? [];
    const first = lines.at(1) ?? '';
    if (!test || first === '' || /^[✔✖▶ℹ⚠﹣]/.test(first)) return undefined;
    const declared = /^test at (.+)/.exec(lines.at(-1) ?? '')?.[1];
    const stated = parseHeader(first);
    const stackStart = stated ? seek(lines, 2, 500, frameLine) : undefined;
    if (stackStart === undefined && !declared && !/^['[]/.test(first)) return undefined;

    const { frames, causes, end, unfinished } = readStack(lines, stackStart ?? 2);
    if (todo !== undefined || onlyRepeats.test(first)) return { end };
    const error = stated
      ? { type: stated.type, message: messageOf(lines, stated.message, 1, stackStart ?? 2) }
      : { type: null, message: first };
    const failure: FailureParts = { language: 'javascript', ...error, frames, causes, test };
    return { end, failure, unfinished, recap: declared !== undefined };
  },
};
