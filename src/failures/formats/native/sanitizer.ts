import { isLibraryPath } from '../../library-paths';
import { collectFrames, parsePlace, seek, type Format, type Lines, type PrintedStack } from '../format';
import { languageOfFile } from './language';

const title = /^(?:==\d+== ?)?(?:ERROR|WARNING): (\w+Sanitizer: .*)/;
const frameLine = /^#\d+ /;

/** AddressSanitizer and its siblings. The first stack is where it went wrong; the others stay in the text. */
export const sanitizerReport: Format = {
  contains: /Sanitizer: |\d: runtime error: /,
  read(lines, line) {
    const [, place = '', undefinedBehaviour] = /^((?:[A-Za-z]:)?[^:]+[:\d]+): runtime error: (.*)/.exec(line) ?? [];
    const site = parsePlace(place);
    const message = site && languageOfFile(site.file) ? undefinedBehaviour : title.exec(line)?.[1];
    if (!message) return undefined;

    const first = seek(lines, 1, site ? 1 : 8, frameLine);
    const stack = readStack(lines, first ?? 1);
    const frames = site && stack.frames.length === 0 ? [site] : stack.frames;
    const summary = site ? undefined : seek(lines, stack.end, 400, /^SUMMARY: /);
    const file = frames.findLast((frame) => !isLibraryPath(frame.file))?.file ?? '';
    return {
      end: summary === undefined ? stack.end : summary + 1,
      failure: { language: languageOfFile(file) ?? 'c', type: null, message, frames },
      unfinished: !site && summary === undefined,
    };
  },
};

function readStack(lines: Lines, from: number): PrintedStack {
  return collectFrames(lines, from, (line, index) => {
    if (!frameLine.test(line)) return line !== '' && index > from && /^#[1-9]/.test(lines.at(index + 1) ?? '');
    const text = line.replace(/^#\d+ +(?:0x[\da-f]+ +(?:in )?)?| \([^\s()]+\+0x[\da-f]+\).*/g, '');
    // A C++ signature has spaces in it, and so may a path.
    const pathStart = text.search(/ (?:\/|\.\.?\/|[A-Za-z]:\\)/);
    const split = pathStart === -1 ? text.lastIndexOf(' ') : pathStart;
    const place = parsePlace(text.slice(split + 1));
    return place ? { ...place, function: text.slice(0, Math.max(split, 0)) } : true;
  });
}
