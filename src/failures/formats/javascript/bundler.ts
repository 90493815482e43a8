import type { FrameParts } from '../../make-failure';
import { matchFrame, trimmedLines, skipBlank, skipWhile, type Format, type Lines, type PrintedReport } from '../format';
import { frameLine, framesIn, parseError, placeInMessage } from './stack';

const viteTitle =
  /\[vite\] (?:\(\w+\) )?(?:Internal server|Pre-transform) error: (.*)|^(?:\[plugin:[\w:@/-]+\]|[✘X] \[ERROR\]) (.*)|^error during build:$/;
const webpackTitle = /^(?:\[tsl\] )?ERROR in (.+)/;
const webpackReason = /^Module (?:not found|parse failed|build failed)\b|^TS\d+: /;
const path = String.raw`(?<file>(?:[A-Za-z]:)?[^\s:|"'][^:|"']*?\.\w+)(?:\?\S*?)?`;
/** A line that is a place and no more, in any bundler's spelling. */
const placeLine = new RegExp(
  String.raw`^(?:[Ff]ile: |╭─\[ ?|⨯ )?${path}(?:[: ]|\()(?<line>\d+)[:,](?<column>\d+)(?:-[\d:]+|\)|:| ?\])?$`,
);
const placeBeforeMessage = new RegExp(String.raw`^${path} \((?<line>\d+):(?<column>\d+)\): `);
const placeInWords = / (?<file>[^\s(]+\.\w+):(?<line>\d+):(?<column>\d+)\b/;
const detailLine = /^(?:(?:> *)?\d* *[|│╵]|[╭╰─^]|@ \S|(?:Plugin|[Ff]ile): |You may need an |errors: \[|\}$)/;
const longestMessage = 12;

/** Vite's server, overlay and build, and esbuild. */
export const viteError: Format = {
  starts: /\[plugin:|[✘X] \[ERROR\] |error during build:$/,
  contains: /\[vite\] .*error: /,
  read(lines, line) {
    const title = viteTitle.exec(line);
    if (!title) return undefined;
    const stated = title[1] ?? title[2];
    const { message, place, stack, end } = readBody(lines, stated === undefined ? 1 : 0, stated);
    return report(lines, { message, frames: place ? [place] : stack, end });
  },
};

/** webpack, and the tools built on it, which may leave out its "ERROR in". */
export const webpackError: Format = {
  starts: /(?:\[tsl\] )?ERROR in \S|Module (?:not found|parse failed|build failed)\b/,
  read(lines, line) {
    const hasTitle = webpackTitle.test(line);
    const subject = webpackTitle.exec(line)?.[1] ?? lines.at(-1) ?? '';
    const at = hasTitle ? 1 : 0;
    if (!webpackReason.test(lines.at(at) ?? '')) return undefined;
    const titled = parsePlaceLine(subject);
    const file = fileOf(subject);
    if (!(hasTitle || file || line.includes("Can't resolve"))) return undefined;
    const { message, place, end } = readBody(lines, at);
    // Create React App states the first error once more above the list.
    if (!hasTitle && !file && webpackTitle.test(lines.at(skipBlank(lines, end)) ?? '')) return { end };
    const found = titled ?? place ?? (file ? placeInFile(lines, file, message, end) : undefined);
    return report(lines, { message, frames: found ? [found] : [], start: hasTitle || !file ? 0 : -1, end });
  },
};

function fileOf(subject: string): string | undefined {
  return parsePlaceLine(subject)?.file ?? /^\S+\.\w+$/.exec(subject)?.[0];
}

function report(
  lines: Lines,
  parts: { message: string; frames: FrameParts[]; start?: number; end: number },
): PrintedReport {
  const { frames, start, end } = parts;
  // A loader's own error follows webpack's line about the loader.
  const error = parseError(parts.message.replace(/^Module build failed.*:\n/, ''));
  const unfinished = frames.length === 0 && lines.at(end) === undefined;
  return { start, end, failure: { language: 'javascript', ...error, frames }, unfinished };
}

interface Body {
  readonly message: string;
  /** The broken line. Where one is named, the stack is only the bundler's own. */
  readonly place: FrameParts | undefined;
  readonly stack: FrameParts[];
  readonly end: number;
}

/** A message that starts on line `at`, and the excerpt, place and stack below it. */
function readBody(lines: Lines, at: number, first = lines.at(at) ?? ''): Body {
  const rows = [first];
  let from = at + 1;
  while (rows.at(-1)?.endsWith(':') && rows.length < longestMessage) {
    const next = skipBlank(lines, from);
    const row = lines.at(next);
    if (!row || isDetail(row)) break;
    rows.push(row);
    from = next + 1;
  }
  const end = skipWhile(lines, from, (line, index) => isDetail(line || (lines.at(skipBlank(lines, index)) ?? '')));
  const details = trimmedLines(lines, from, end);
  const stack = framesIn(details).reverse();
  const message = rows.join('\n');
  const place =
    details.map(parsePlaceLine).find(Boolean) ??
    matchFrame(placeInWords, first) ??
    placeInMessage(message.replace(/^(?:\w*Error: |\[[\w:-]+\] )/gm, ''))[0] ??
    matchFrame(placeBeforeMessage, first);
  return { message, place, stack, end };
}

function isDetail(line: string): boolean {
  return detailLine.test(line) || frameLine.test(line) || parsePlaceLine(line) !== undefined;
}

function parsePlaceLine(line: string): FrameParts | undefined {
  return /^(?:at |@ |ERROR in |\[tsl\] )/.test(line) ? undefined : matchFrame(placeLine, line);
}

/** Where the title names only a file, its line is in the message or in the list of importers. */
function placeInFile(lines: Lines, file: string, message: string, end: number): FrameParts | undefined {
  const [, line, column] = /\((\d+):(\d+)\)$/m.exec(message) ?? [];
  if (line) return { file, line: Number(line), column: Number(column) };
  const importer = skipWhile(lines, 0, (text, index) => index < end && !text.startsWith(`@ ${file} `));
  return importer < end ? parsePlaceLine(lines.at(importer)?.slice('@ '.length) ?? '') : undefined;
}
