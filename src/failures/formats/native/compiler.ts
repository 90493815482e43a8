import { isLibraryPath } from '../../library-paths';
import type { FrameParts } from '../../make-failure';
import { matchFrame, quotedSource, trimmedLines, seekBack, skipWhile, type Format, type Lines } from '../format';
import { languageOfFile } from './language';

const errorLine = /^(?<file>(?:[A-Za-z]:)?[^:]+):(?<line>\d+)(?::(?<column>\d+))?: (?:fatal )?error: (?<message>.+)/;
const excerptLine = /^(?:\d+ )?\||^\+\+\+ \||^[~^ ]+$/;
const instantiation =
  /^(?<file>.+?):(?<line>\d+):(?<column>\d+): +(?:required from|note: in instantiation of|note: while )/;

/** The errors of gcc, clang and swiftc. Warnings and notes are no failures. */
export const compilerError: Format = {
  contains: /\d: (?:fatal )?error: /,
  read(lines, line) {
    const stated = matchFrame(errorLine, line);
    const language = stated && languageOfFile(stated.file);
    if (!stated || !language) return undefined;
    // Older compilers quote the line with no number before it.
    const bareSource = /^[~ ]*\^[~ ]*$/.test(lines.at(2) ?? '') ? lines.at(1) : undefined;
    const isDetail = (text: string): boolean =>
      excerptLine.test(text) || / note: |^(?:In file included )?from /.test(text);
    const end = skipWhile(lines, bareSource === undefined ? 1 : 3, isDetail);
    const source = quotedSource(lines, 1, Math.min(end, 6), stated.line) ?? bareSource;
    const name = /: In (?:\w+ )*function [‘'](.*)[’']:$/.exec(lines.at(-1) ?? '')?.[1];
    const site = { ...stated, source, function: name };
    const frames = isLibraryPath(site.file) ? [...instantiatedFrom(lines, end), site] : [site];
    return {
      end,
      failure: {
        language: languageOfFile(frames[0]?.file ?? '') ?? language,
        type: null,
        message: site.message,
        frames,
      },
    };
  },
};

/** An error inside a library's template is the fault of the line that used it. gcc names it before, clang after. */
function instantiatedFrom(lines: Lines, end: number): FrameParts[] {
  const rows = trimmedLines(lines, seekBack(lines, 0, 40, /: In instantiation of /) ?? 0, end);
  return rows.flatMap((row) => matchFrame(instantiation, row) ?? []).reverse();
}

const linkerLine =
  /^\S*\bl?ld(?:\.\w+)?: |^(?:[A-Za-z]:)?[^:]+:(?:[^:]+:)?(?:\d+:|\d*:?\(\.\S+\):) (?:undefined|multiple)/;
const linkerMessage =
  /(?:undefined reference to|multiple definition of|undefined symbol:|duplicate symbol:|cannot find -l).*/;

/** The errors of GNU ld, lld and Apple's linker. */
export const linkerError: Format = {
  starts: /Undefined symbols for architecture /,
  contains:
    /: (?:undefined reference to [`'‘]|multiple definition of [`'‘]|error: (?:undefined|duplicate) symbol: |cannot find -l)/,
  read(lines, line) {
    const appleSymbol = line.startsWith('Undefined')
      ? /^"(.*)", referenced from:/.exec(lines.at(1) ?? '')?.[1]
      : undefined;
    const message = appleSymbol ? `undefined symbol: ${appleSymbol}` : linkerMessage.exec(line)?.[0];
    if (!message || !(appleSymbol || linkerLine.test(line))) return undefined;
    const [, file = '', number] = /^(?:\S*ld(?:\.\w+)?: )?(.+?)(?::(\d+))?:(?:\(\.| [a-z])/.exec(line) ?? [];
    const language = languageOfFile(file) ?? (/::|\(/.test(message) ? 'cpp' : 'c');
    const name = /: in function [`'](.*)':$/.exec(lines.at(-1) ?? '')?.[1];
    const frames = number ? [{ file, line: Number(number), function: name }] : [];
    return { end: appleSymbol ? 2 : 1, failure: { language, type: null, message, frames } };
  },
};
