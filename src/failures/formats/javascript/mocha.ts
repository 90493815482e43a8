import { messageOf, trimmedLines, seek, skipBlank, skipWhile, type Format } from '../format';
import { frameLine, parseHeader, readStack } from './stack';

const numbered = /^\d+\) /;

/** One entry of the list below Mocha's "2 failing". */
export const mochaReport: Format = {
  starts: /\d+\) \S/,
  read(lines, line) {
    // The title names one suite on each line, and ends with a colon.
    const last = line.endsWith(':') ? 0 : seek(lines, 1, 10, /:$|^$/);
    if (last === undefined || lines.at(last) === '') return undefined;
    const at = skipBlank(lines, last + 1);
    const stated = parseHeader((lines.at(at) ?? '').replace(/^Uncaught /, ''));
    if (!stated || (!stated.isCertain && stated.message === '')) return undefined;
    const first = seek(lines, at + 1, 500, frameLine);
    const isListed = /^\d+ failing$/.test(lines.at(-2) ?? '') || lines.section === `mocha-${parseInt(line) - 1}`;
    if (first === undefined && !isListed) return undefined;

    const messageEnd = first ?? skipWhile(lines, at + 1, (text) => text !== '' && !numbered.test(text));
    const { frames, causes, end } = readStack(lines, messageEnd);
    const titles = trimmedLines(lines, 0, last + 1);
    const test = titles.join(' ').replace(numbered, '').slice(0, -1);
    const message = messageOf(lines, stated.message, at, messageEnd);
    return {
      end,
      failure: { language: 'javascript', type: stated.type, message, frames, causes, test },
      section: `mocha-${parseInt(line)}`,
      unfinished: first === undefined,
    };
  },
};
