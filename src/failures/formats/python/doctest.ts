import { skipWhile, dedentedText, type Format } from '../format';
import { parseFrame } from './traceback';

/** An example that `python -m doctest` found to print something else. One that raises has a traceback. */
export const doctestReport: Format = {
  starts: /File ".*", line \d/,
  read(lines, line) {
    const place = lines.at(1) === 'Failed example:' ? parseFrame(line) : undefined;
    if (!place) return undefined;
    const end = skipWhile(
      lines,
      2,
      (text, index) =>
        lines.indent(index) > lines.indent(0) || /^(?:Expected|Got)(?::| nothing)$|^Differences /.test(text),
    );
    if (lines.at(end) === 'Exception raised:') return { end };
    const frames = [{ file: place.file, line: place.line }];
    return {
      end,
      failure: { language: 'python', type: null, message: dedentedText(lines, 1, end), frames, test: place.function },
      unfinished: lines.at(end) === undefined,
    };
  },
};
