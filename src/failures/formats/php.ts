import type { CauseParts, FrameParts } from '../make-failure';
import {
  collectFrames,
  matchFrame,
  parsePlace,
  seek,
  skipWhile,
  dedentedText,
  type Format,
  type Lines,
} from './format';

const errorLine = /(?:^|PHP |\] )(?:Fatal|Parse) error: +(.*)/;
const frameLine = /^#\d+ (?:(.+?)\((\d+)\): )?([^(]*)/;
const placedMessage = /^(?<message>.+) in (?<file>.+) on line (?<line>\d+)$/;
// With both logging and display on, the command line prints each error twice: first with this prefix.
const logged = /PHP (?:Fatal|Parse) error/;

/** An uncaught exception, a parse error or another fatal error. Warnings and notices are no failures. */
export const phpError: Format = {
  contains: /(?:Fatal|Parse) error: /,
  read(lines, line) {
    const text = errorLine.exec(line)?.[1];
    if (text === undefined) return undefined;
    const recap = !logged.test(line);
    if (!text.startsWith('Uncaught ')) {
      const site = / on line \d+$/.test(text) ? matchFrame(placedMessage, text) : undefined;
      return site && { end: 1, failure: { language: 'php', type: null, message: site.message, frames: [site] }, recap };
    }

    // The first exception comes first, and each that wrapped it follows after "Next".
    const chain: CauseParts[] = [];
    let end = 0;
    for (let at = 0, first = text.slice('Uncaught '.length); ; first = (lines.at(at) ?? '').slice('Next '.length)) {
      const link = readException(lines, at, first);
      if (!link) break;
      chain.push(link);
      end = link.end;
      at = seek(lines, end, 3, /^Next |^thrown in /) ?? end;
      if (!lines.at(at)?.startsWith('Next ')) break;
    }
    const [last, ...causes] = chain.reverse();
    if (!last) return undefined;
    const isClosed = lines.at(end)?.startsWith('thrown in ') ?? false;
    return {
      end: isClosed ? end + 1 : end,
      failure: { language: 'php', ...last, causes },
      unfinished: !isClosed,
      recap,
    };
  },
};

function readException(lines: Lines, at: number, first: string): (CauseParts & { end: number }) | undefined {
  const title = seek(lines, at + 1, 50, /^Stack trace:$/);
  const statement = title === undefined ? first : [first, dedentedText(lines, at + 1, title)].join('\n').trim();
  const split = statement.lastIndexOf(' in ');
  const site = parsePlace(statement.slice(split + ' in '.length));
  const [, type, message = ''] = /^([\w\\]+)(?:: (.*))?$/s.exec(statement.slice(0, split)) ?? [];
  if (!type || !site) return undefined;

  // Each row names a function and the place that called it, so a place belongs with the function of the next row.
  const frames: FrameParts[] = [];
  let place: FrameParts | undefined = site;
  const end = skipWhile(lines, (title ?? at) + 1, (line, index) => {
    const [row, file, number, name] = frameLine.exec(line) ?? [];
    if (row === undefined) return /^#[1-9]/.test(lines.at(index + 1) ?? '');
    if (place) frames.push({ ...place, function: name?.replace('[internal function]: ', '') });
    place = file ? { file, line: Number(number) } : undefined;
    return true;
  });
  return {
    type,
    message: message.replace(/ and defined$/, ''),
    frames: frames.length > 0 ? frames.reverse() : [site],
    end,
  };
}

/** One failing test of PHPUnit. */
export const phpunitReport: Format = {
  starts: /\d+\) [\w\\]+::\w+|There (?:was|were) \d+ /,
  read(lines, line) {
    // Risky, skipped and incomplete tests are listed in the same form.
    if (line.startsWith('There '))
      return { end: 1, section: /(?:error|failure)s?:$/.test(line) ? '' : 'phpunit-notes' };
    const first = seek(lines, 1, 200, /\.php:\d+$/);
    if (first === undefined || lines.section === 'phpunit-notes') return undefined;
    const { frames, end } = collectFrames(lines, first, parsePlace);
    const statement = dedentedText(lines, 1, first);
    const [, type = null, message = statement] = /^([\w\\]*(?:Error|Exception)): (.*)/s.exec(statement) ?? [];
    return { end, failure: { language: 'php', type, message, frames, test: line.replace(/^\d+\) /, '') } };
  },
};
