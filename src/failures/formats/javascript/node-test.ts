import type { FailureParts, FrameParts } from '../../make-failure';
import {
  messageOf,
  parsePlace,
  seek,
  seekBack,
  skipWhile,
  dedentedText,
  withoutMargin,
  type Format,
  type Lines,
} from '../format';
import { nodeCrash } from './node';
import { frameLine, framesIn, parseError, parseFrame, parseHeader, readStack } from './stack';

// A file that crashed or a suite whose tests failed has already been reported in full.
const onlyRepeats = /^'?(?:test failed|\d+ subtests? failed)'?$/;

/** `node --test` with the TAP reporter. */
export const nodeTapReport: Format = {
  starts: /not ok \d+ - /,
  read(lines, line) {
    const start = seek(lines, 1, 3, /^---$/);
    if (start === undefined) return undefined;
    const end = endOfBlock(lines, start);
    const fields = readFields(lines, start, end);
    const message = unquoted(fields.get('error'));
    if (message === undefined || onlyRepeats.test(message) || / # (?:TODO|SKIP)/.test(line)) return { end };

    const stack = (unquoted(fields.get('stack')) ?? '')
      .split('\n')
      .flatMap((text) => parseFrame(`at ${text.trim()}`) ?? []);
    const declared = parsePlace(unquoted(fields.get('location')) ?? '');
    const frames: FrameParts[] = stack.length === 0 && declared ? [declared] : stack.reverse();
    // The reporter leaves out the name of a plain Error.
    const type = unquoted(fields.get('name')) ?? null;
    const test = line.replace(/^not ok \d+ - /, '');
    return {
      end,
      failure: { language: 'javascript', type, message, frames, test },
      unfinished: lines.at(end) === undefined,
    };
  },
};

const tapeSection = 'tape ';

/** One failed assertion of tape, which names the test in a comment above its assertions. */
export const tapeReport: Format = {
  starts: /not ok \d+ (?!- )/,
  read(lines, line) {
    if (lines.at(1) !== '---' || !lines.at(2)?.startsWith('operator: ')) return undefined;
    const end = endOfBlock(lines, 1);
    const comment = seekBack(lines, 0, 300, /^# /);
    const section = comment === undefined ? lines.section : tapeSection + (lines.at(comment) ?? '').slice('# '.length);
    if (/ # (?:TODO|SKIP)/.test(line)) return { end, section };

    const fields = readFields(lines, 1, end);
    const title = line.replace(/^not ok \d+ /, '');
    const thrown = parseError(title);
    const values = ['expected', 'actual'].flatMap((key) =>
      fields.has(key) ? `${key}: ${fields.get(key)?.trim()}` : [],
    );
    const isThrown = fields.get('operator') === 'error' && thrown.type !== null;
    const error = isThrown ? thrown : { type: null, message: [title, ...values].join('\n') };
    const rows = (fields.get('stack') ?? `at ${fields.get('at')}`).split('\n').map((row) => row.trim());
    const frames = framesIn(rows).reverse();
    const test = section.startsWith(tapeSection) ? section.slice(tapeSection.length) : title;
    const failure = { language: 'javascript', ...error, frames, test } as const;
    return { end, failure, section, unfinished: lines.at(end) === undefined };
  },
};

/** A block that lost its closing dots must not swallow the next failure. */
function endOfBlock(lines: Lines, start: number): number {
  const margin = lines.indent(start);
  return skipWhile(lines, start, (text, index) =>
    text === '...' ? lines.indent(index) > margin : lines.indent(index) >= margin || !lines.opens(index),
  );
}

/** A test file that crashes as it loads has its output passed on as TAP comments. */
export const nodeTapCrash: Format = {
  starts: /# (?:file:|node:|[A-Za-z]:\\|\/).*:\d+$/,
  read: (lines, line) => nodeCrash.read(withoutMargin(lines, /^#/), line.slice('# '.length)),
};

/** The top-level values of a YAML block. */
function readFields(lines: Lines, start: number, end: number): Map<string, string> {
  const fields = new Map<string, string>();
  const margin = lines.indent(start + 1);
  for (let index = start + 1; index < end; index++) {
    const [, key, value = ''] = /^(\w+): (.*)/.exec(lines.at(index) ?? '') ?? [];
    if (!key || lines.indent(index) > margin) continue;
    const isBlockLine = (line: string, at: number): boolean =>
      at < end && (lines.indent(at) > margin || !/^(?:code|name|stack|expected|actual|operator|at): /.test(line));
    const blockEnd = value === '|-' ? skipWhile(lines, index + 1, isBlockLine) : index + 1;
    fields.set(key, value === '|-' ? dedentedText(lines, index + 1, blockEnd) : value);
    index = blockEnd - 1;
  }
  return fields;
}

function unquoted(value: string | undefined): string | undefined {
  return value?.replace(/^(['"`])(.*)\1$/, '$2');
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
