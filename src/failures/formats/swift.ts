import type { FrameParts } from '../make-failure';
import { parsePlace, seek, skipWhile, type Format, type Lines } from './format';

const kinds = '(?:Fatal error|Precondition failed|Assertion failed)';
const placeFirst = new RegExp(`^([^:]+\\.swift):(\\d+): (${kinds})(?:: (.*))?$`);
const placeLast = new RegExp(`^(${kinds}): (?:(.*): )?file (.+\\.swift), line (\\d+)$`);

/** A trap of the Swift runtime, with the backtrace that Swift 5.9 and later print on Linux. */
export const swiftFatalError: Format = {
  contains: /\.swift(?::\d+: (?:Fatal error|Precondition failed|Assertion failed)|, line \d)/,
  read(lines, line) {
    const old = placeLast.exec(line);
    const [, file, number, kind = '', text] =
      (old ? ['', old[3], old[4], old[1], old[2]] : placeFirst.exec(line)) ?? [];
    if (!file) return undefined;
    const { frames, end } = readBacktrace(lines);
    const site = { file, line: Number(number) };
    const inner = frames.findLastIndex(
      (frame) => frame.line === site.line && frame.file.endsWith(file.split('/').at(-1) ?? ''),
    );
    const all =
      inner === -1 ? [...frames, site] : [...frames.slice(0, inner), { ...site, function: frames[inner]?.function }];
    return { end, failure: { language: 'swift', type: null, message: text ?? kind, frames: all } };
  },
};

function readBacktrace(lines: Lines): { frames: FrameParts[]; end: number } {
  const notice = seek(lines, 1, 3, /^\*\*\* |^💣|^Current stack trace/);
  const title = notice && seek(lines, notice, 40, /^Thread \d+ .*crashed:$/);
  if (!title) return { frames: [], end: 1 };
  const frames: FrameParts[] = [];
  const end = skipWhile(lines, title + 2, (line) => {
    const split = line.lastIndexOf(' at ');
    const place = split === -1 ? undefined : parsePlace(line.slice(split + ' at '.length));
    const name = line.slice(0, split).replace(/^\d+ +(?:\[\w+\] +)*(?:0x[\da-f]+ )?| \+ \d+.*/g, '');
    if (place && place.line > 0) frames.push({ ...place, function: name });
    return /^\d+ /.test(line);
  });
  return { frames: frames.reverse(), end };
}
