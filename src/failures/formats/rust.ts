import { isLibraryPath } from '../library-paths';
import type { FrameParts } from '../make-failure';
import {
  collectFrames,
  messageOf,
  parsePlace,
  quotedSource,
  seek,
  skipWhile,
  type Format,
  type Lines,
  type PrintedStack,
} from './format';

const panicLine = /thread '(.*?)'(?: \(\d+\))? (?:panicked at (?:'(.*)', )?(.*?):?|(has overflowed its stack))$/;
const afterMessage = /^(?:$|note: |stack backtrace:|error: |failures:|test |```)/;
const testTitle = /^---- (.+) stdout ----$/;

/** A panic, in a program or in a test. */
export const rustPanic: Format = {
  starts: /thread '/,
  contains: /\.\.\. thread '/,
  read(lines, line) {
    const [, thread, oldMessage, place = '', overflow] = panicLine.exec(line) ?? [];
    if (overflow)
      return { end: 1, failure: { language: 'rust', type: null, message: `thread '${thread}' ${overflow}` } };
    const site = parsePlace(place);
    if (!site) return undefined;
    const isMessage = (text: string, index: number): boolean =>
      index === 1 || (index < 100 && !afterMessage.test(text) && !lines.opens(index) && !lines.followsLogRecord(index));
    const messageEnd = oldMessage === undefined ? skipWhile(lines, 1, isMessage) : 1;
    const message = oldMessage ?? messageOf(lines, lines.at(1) ?? '', 1, messageEnd);
    const { frames, end } = readBacktrace(lines, messageEnd);
    const isTest = thread !== 'main' && (thread?.includes('::') || lines.section === 'cargo-test');
    const test = isTest ? thread : undefined;
    return {
      end,
      failure: { language: 'rust', type: null, message, frames: endingAt(site, frames), test },
      unfinished: lines.at(1) === undefined && oldMessage === undefined,
    };
  },
};

/** The title of a failed test's output. A test that returns an error has no panic below it. */
export const rustTestOutput: Format = {
  starts: /---- .+ stdout ----$|test result: /,
  read(lines, line) {
    const test = testTitle.exec(line)?.[1];
    if (!test) return { end: 1, section: '' };
    const at = seek(lines, 1, 50, /^Error: |^note: test did not panic|^failures:$/);
    const message = at === undefined ? undefined : /^(?:Error|note): (.*)/.exec(lines.at(at) ?? '')?.[1];
    if (at === undefined || !message) return { end: 1, section: 'cargo-test' };
    return { end: at + 1, failure: { language: 'rust', type: null, message, test }, section: 'cargo-test' };
  },
};

function readBacktrace(lines: Lines, from: number): PrintedStack {
  if (lines.at(from) !== 'stack backtrace:') return { frames: [], end: from };
  let name: string | undefined;
  return collectFrames(lines, from + 1, (line) => {
    const called = /^\d+: +(?:0x[\da-f]+ - )?(.*)/.exec(line)?.[1];
    name = called?.replace(/::h[\da-f]{16}$|\[[\da-f]{8,16}\]/g, '') ?? name;
    const place = line.startsWith('at ') ? parsePlace(line.slice(3)) : undefined;
    return place ? { ...place, function: name } : called !== undefined;
  });
}

/** The place that the panic names is the innermost frame: what lies beyond it is the panic machinery. */
function endingAt(site: FrameParts, frames: readonly FrameParts[]): FrameParts[] {
  const index = frames.findLastIndex(({ file, line }) => line === site.line && file.endsWith(site.file));
  if (index !== -1) return [...frames.slice(0, index), { ...site, function: frames[index]?.function }];
  return [...frames.slice(0, frames.findLastIndex(({ file }) => !isLibraryPath(file)) + 1), site];
}

/** rustc's errors. One that points at no source, like cargo's closing "could not compile", is left out. */
export const rustCompileError: Format = {
  starts: /error(?:\[E\d+\])?: /,
  contains: /\.rs:\d+:\d+: error/,
  read(lines, line) {
    const [, shortPlace, message = ''] =
      /^(?:((?:[A-Za-z]:)?[^:]+\.rs:\d+:\d+): )?error(?:\[E\d+\])?: (.*)/.exec(line) ?? [];
    const arrow = shortPlace ? undefined : seek(lines, 1, 3, /^--> |^warning|^$/);
    const site = parsePlace(shortPlace ?? (arrow === undefined ? '' : (lines.at(arrow) ?? '').slice('--> '.length)));
    if (!site || !/\.(?:rs|toml)$/.test(site.file)) return undefined;
    const end = arrow === undefined ? 1 : skipWhile(lines, arrow, (text, index) => text !== '' && !lines.opens(index));
    const frames = [{ ...site, source: quotedSource(lines, 1, end, site.line) }];
    return { end, failure: { language: 'rust', type: null, message, frames } };
  },
};
