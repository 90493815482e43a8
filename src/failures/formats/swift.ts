import { collectFrames, matchFrame, parsePlace, seek, type Format, type Lines, type PrintedStack } from './format';

const kinds = '(?:Fatal error|Precondition failed|Assertion failed)';
const placeFirst = new RegExp(String.raw`^(?<file>[^:]+\.swift):(?<line>\d+): (?<message>${kinds}(?:: .*)?)$`);
const placeLast = new RegExp(String.raw`^(?<message>${kinds}(?:: .*)?): file (?<file>.+\.swift), line (?<line>\d+)$`);

/** A trap of the Swift runtime, with the backtrace that Swift 5.9 and later print on Linux. */
export const swiftFatalError: Format = {
  contains: /\.swift(?::\d+: (?:Fatal error|Precondition failed|Assertion failed)|, line \d)/,
  read(lines, line) {
    const site = matchFrame(placeLast, line) ?? matchFrame(placeFirst, line);
    if (!site) return undefined;
    const { frames, end } = readBacktrace(lines);
    const name = site.file.split('/').at(-1) ?? '';
    const inner = frames.findLastIndex((frame) => frame.line === site.line && frame.file.endsWith(name));
    const all =
      inner === -1 ? [...frames, site] : [...frames.slice(0, inner), { ...site, function: frames[inner]?.function }];
    // The kind of trap is the message only where there is no other.
    const message = site.message.replace(/^[^:]+: /, '');
    return { end, failure: { language: 'swift', type: null, message, frames: all } };
  },
};

function readBacktrace(lines: Lines): PrintedStack {
  const notice = seek(lines, 1, 3, /^\*\*\* |^💣|^Current stack trace/);
  const title = notice && seek(lines, notice, 40, /^Thread \d+ .*crashed:$/);
  if (!title) return { frames: [], end: 1 };
  return collectFrames(lines, title + 2, (line) => {
    if (!/^\d+ /.test(line)) return false;
    const split = line.lastIndexOf(' at ');
    const place = split === -1 ? undefined : parsePlace(line.slice(split + ' at '.length));
    const name = line.slice(0, split).replace(/^\d+ +(?:\[\w+\] +)*(?:0x[\da-f]+ )?| \+ \d+.*/g, '');
    return place && place.line > 0 ? { ...place, function: name } : true;
  });
}
