import { isLibraryPath } from '../../library-paths';
import type { FrameParts } from '../../make-failure';
import {
  messageOf,
  parsePlace,
  seek,
  skipBlank,
  dedentedText,
  type Format,
  type Lines,
  type PrintedReport,
} from '../format';
import { frameLine, parseHeader, placeInMessage, readStack } from './stack';

const longestMessage = 200;
const trailer = /^Node\.js v\d|^\(Use `node --trace-uncaught/;
// Stacks that come with no failure: warnings, console.trace, and Jest's note on where a test logged.
const harmless = /Warning: |^\(node:\d+\) |^Trace(?::|$)|^(?:● )?[Cc]onsole(?:\.\w+)?$/;
const embeddedHeader = /(?<![\w$.])(?:[A-Z][\w$]{0,80})?(?:Error|Exception)(?: \[\w+\])?: /;

/** An uncaught error, which Node leads with the line that threw. */
export const nodeCrash: Format = {
  starts: /(?:file:\/\/|node:|[A-Za-z]:\\|\\\\|\/|\[(?:eval|stdin)|<anonymous_script>|undefined|evalmachine).*:\d+$/,
  read(lines, line) {
    const site = parsePlace(line);
    const marks = seek(lines, 1, 4, /^\^+$/);
    // At the end of a file there is nothing to point at.
    const below = skipBlank(lines, marks === undefined ? 2 : marks + 1);
    const at = seek(lines, below, 3, /^\[?[\w$]*(?:Error|Exception)\b|^[A-Z{[]/) ?? below;
    if (!site || site.column || (marks === undefined && !lines.at(at)?.startsWith('SyntaxError'))) return undefined;
    const thrown = { ...site, source: lines.at(1) };

    const stated = parseHeader(lines.at(at) ?? '');
    const isStackless = /^\[.*\](?: \{)?$/.test(lines.at(at) ?? '');
    const first = isStackless ? at + 1 : seek(lines, at + 1, longestMessage, frameLine);
    if (!stated || first === undefined) return readThrownValue(lines, thrown, at);
    const { frames, causes, end, unfinished } = readStack(lines, first);
    const message = messageOf(lines, stated.message, at, first);
    const { type } = stated;
    const all = [...withThrowSite(frames, thrown, type), ...placeInMessage(message)];
    return {
      end,
      failure: { language: 'javascript', type, message, frames: all, causes },
      unfinished: unfinished || (lines.at(end) === undefined && frames.every(({ file }) => isLibraryPath(file))),
    };
  },
};

/** Any logged stack, from Node, a browser or the debug console. It is found by its first frame. */
export const javascriptStack: Format = {
  starts: new RegExp(frameLine.source.slice(1)),
  read(lines) {
    const { frames, causes, end, unfinished } = readStack(lines, 0);
    const stated = findHeader(lines);
    if (stated) {
      const message = messageOf(lines, stated.message, stated.at, 0);
      const all = [...frames, ...placeInMessage(message)];
      const failure = { language: 'javascript', type: stated.type, message, frames: all, causes } as const;
      return { start: stated.at, end, failure, unfinished };
    }
    const isHeadless = (lines.isFirst(0) || lines.isFirst(-1)) && !harmless.test(lines.at(-1) ?? '');
    if (!isHeadless || frames.length < 2) return { end };
    return { end, failure: { language: 'javascript', type: null, message: '', frames, causes }, unfinished };
  },
};

function findHeader(lines: Lines): { at: number; type: string; message: string } | undefined {
  for (let at = -1; at >= -longestMessage; at--) {
    const line = lines.at(at);
    if (line === undefined) break;
    const text = withoutUncaught(line);
    const stated = parseHeader(text);
    if (stated?.isCertain) return { at, ...stated };
    if (harmless.test(line) && !line.includes('UnhandledPromiseRejection')) return undefined;
    // A logger's own words may come first, but then only a short message can lie between them and the frames.
    const embedded = at >= -3 ? parseHeader(text.slice(Math.max(text.search(embeddedHeader), 0))) : undefined;
    if (embedded?.isCertain) return { at, ...embedded };
    if (lines.followsLogRecord(at) && at < -3) break;
  }
  const line = withoutUncaught(lines.at(-1) ?? '');
  const custom = /^(?:[A-Z][a-z]\w*|error)(?: \[\w+\])?: /.test(line) ? parseHeader(line) : undefined;
  return custom && { at: -1, ...custom };
}

/** Browsers lead with "Uncaught". The debug console then names the class, and then prints the stack's own header. */
function withoutUncaught(line: string): string {
  const [lead, className] =
    /^(?:\S+:\d+ )?Uncaught (?:\(in promise\) )?(?:([\w$]+) (?=[\w$]+(?: \[\w+\])?(?::|$)))?/.exec(line) ?? [];
  if (!lead) return line;
  const text = line.slice(lead.length);
  // For a subclass that sets no name, Node prints the class's name too.
  const isSubclass = className?.endsWith('Error') && !/^(?:Node|System)Error$/.test(className);
  return isSubclass ? text.replace(/^Error\b/, () => className ?? '') : text;
}

function withThrowSite(frames: readonly FrameParts[], site: FrameParts, type: string): FrameParts[] {
  const index = frames.findLastIndex(({ file, line }) => file === site.file && line === site.line);
  if (index !== -1) return frames.map((frame, at) => (at === index ? { ...frame, source: site.source } : frame));
  // A syntax error's stack is the loader's: only the throw site names the broken file.
  const isBetter = type === 'SyntaxError' || frames.every(({ file }) => isLibraryPath(file));
  return isBetter && !isLibraryPath(site.file) ? [...frames, site] : [...frames];
}

/** `throw 'text'` and `throw { code }` have no stack. */
function readThrownValue(lines: Lines, site: FrameParts, at: number): PrintedReport | undefined {
  const end = seek(lines, at, 40, trailer);
  if (end === undefined) return undefined;
  const stated = parseHeader(lines.at(at) ?? '');
  const error = stated?.isCertain
    ? { type: stated.type, message: messageOf(lines, stated.message, at, end) }
    : { type: null, message: dedentedText(lines, at, end) };
  return { end, failure: { language: 'javascript', ...error, frames: [site] } };
}
