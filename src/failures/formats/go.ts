import { isLibraryPath } from '../library-paths';
import type { FrameParts } from '../make-failure';
import {
  matchFrame,
  messageOf,
  trimmedLines,
  seek,
  skipBlank,
  skipWhile,
  type Format,
  type Lines,
  type PrintedStack,
} from './format';

const goroutineTitle = /^goroutine \d+ .*\]:$/;
const placeLine = /^(.+\.(?:go|s)):(\d+)(?: \+0x[\da-f]+)?(?: fp=.*)?$/;
const panicLine = /^(?:panic|fatal error): (.*)|http: panic serving \S+: (.*)/;
// The standard library can be installed anywhere, but its folder is always named after the package.
const standardPackage =
  /^(?:runtime|testing|sync|reflect|time|os|io|fmt|log|strings|strconv|bytes|bufio|regexp|sort|slices|maps|context|syscall|errors|internal|net|encoding|database|text|html|math|crypto|container)(?:\/[\w/]+)?(?=\.)/;
const compileError = /^(?:vet: )?(?<file>(?:[A-Za-z]:)?[^:]+\.go):(?<line>\d+):(?<column>\d+): (?<message>.+)/;
const compilerWords =
  /^(?:undefined|syntax error|cannot |invalid |missing |no required module|package .* is not in|declared and not used|not enough|too many)|not used$/;
const compilerRemark = /^(?:too many errors|can inline|inlining call)|escapes? to heap$|does not escape$/;

/** A panic or a fatal error of the Go runtime. */
export const goPanic: Format = {
  starts: /panic: |fatal error: |goroutine \d+ \[running\]:$/,
  contains: /http: panic serving /,
  read(lines, line) {
    const isHeadless = goroutineTitle.test(line);
    if (isHeadless && !lines.isFirst(0) && !lines.isFirst(-1) && !lines.isFirst(-2)) return undefined;
    // A panic during a panic is listed below the first one, and is the one that ended the program.
    const last = skipWhile(lines, 1, (text) => text.startsWith('panic: ')) - 1;
    const title = isHeadless ? 0 : seek(lines, last + 1, 60, goroutineTitle);
    if (title === undefined) return undefined;

    const { frames, end: firstEnd } = readGoroutine(lines, title + 1);
    if (isHeadless && frames.at(-1)?.function?.startsWith('runtime/debug.')) return { end: firstEnd };
    let end = firstEnd;
    while (goroutineTitle.test(lines.at(skipBlank(lines, end)) ?? ''))
      end = readGoroutine(lines, skipBlank(lines, end) + 1).end;

    const test = /^--- FAIL: (\S+)/.exec(lines.at(-1) ?? '')?.[1];
    return {
      end,
      failure: { language: 'go', type: null, message: readPanicText(lines, last, title), frames, test },
      unfinished: lines.at(firstEnd + 1) === undefined && frames.every((frame) => frame.library),
    };
  },
};

function readPanicText(lines: Lines, at: number, title: number): string {
  const stated = panicLine.exec(lines.at(at) ?? '');
  const first = (stated?.[1] ?? stated?.[2] ?? '').replace(/ \[recovered(?:, repanicked)?\]$/, '');
  const end = skipWhile(lines, at + 1, (text, index) => index < title && text !== '' && !text.startsWith('[signal'));
  return messageOf(lines, first, at, end);
}

function readGoroutine(lines: Lines, from: number): PrintedStack {
  const frames: FrameParts[] = [];
  let end = from;
  for (let at = seek(lines, end, 4, placeLine); at !== undefined; at = seek(lines, end, 4, placeLine)) {
    const between = trimmedLines(lines, end, at);
    if (between.some((line) => goroutineTitle.test(line))) break;
    const call = between.findLast((line) => line.endsWith(')') || line.startsWith('created by ')) ?? '';
    const [, file = '', number] = placeLine.exec(lines.at(at) ?? '') ?? [];
    const name = call.startsWith('created by ') ? call.split(' ')[2] : call.slice(0, call.lastIndexOf('('));
    const folder = name === 'panic' ? 'runtime' : standardPackage.exec(name ?? '')?.[0];
    const isStandard =
      folder !== undefined &&
      (/\/src\/(?:runtime|internal)\//.test(file) || `/src/${file}`.includes(`/src/${folder}/`));
    frames.push({ file, line: Number(number), function: name, library: isStandard || isLibraryPath(file) });
    end = at + 1;
  }
  return { frames: frames.reverse(), end };
}

export const goCompileError: Format = {
  contains: /\.go:\d+:\d+: \S/,
  read(lines, line) {
    const site = matchFrame(compileError, line);
    if (!site || compilerRemark.test(site.message)) return undefined;
    // A search tool's hits have the same shape, but the compiler names the package first or starts with "./".
    const followsPackage = /^# \S/.test(lines.at(-1) ?? '') || lines.section === 'go-build';
    if (!followsPackage && !/^(?:vet: |\.{1,2}[\\/])/.test(line) && !compilerWords.test(site.message)) return undefined;
    const end = skipWhile(lines, 1, (next, index) => next !== '' && lines.indent(index) > lines.indent(0));
    const message = messageOf(lines, site.message, 0, end);
    return { end, failure: { language: 'go', type: null, message, frames: [site] }, section: 'go-build' };
  },
};
