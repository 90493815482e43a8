import type { CauseParts, FrameParts } from '../make-failure';
import { messageOf, seekBack, skipWhile, type Format, type Lines } from './format';

// .NET Framework translates "at", "in" and "line", and the lines between stacks.
export const atWord = '(?:at|bei|à|en|em|in|a|w|v|bij|vid|ved|в|場所|在|於|위치:)';
// Mono puts a space before the arguments, and an offset after them.
const call = String.raw`([\w${'`'}<>$+|[\],]+\.[^\s(]+)(?:\((?:[^()]* [^()]*|)\)(?:\+\w+\(\))?| \([^()]*\) \[0x\w+\])`;
const frameLine = new RegExp(String.raw`^${atWord} ${call}(?: \S+ (.+):(?:[^\s\d]+ )?(\d+)\.?)?$`);
const divider = /^--- (?:End of |.* ---$)/;
const innerEnd = /^--- .*(?:inner|intern|wewn|vnitř|внутрен|内部|內部|내부).* ---$/;
const header =
  /^(?:(?!\w+Exception)[\p{L}\d_ ]{0,40}[.:：] +|---> )?((?:\w+\.)*\w*Exception)(?:`\d\S*)?(?: \(\w+\))?(?: ?: (.*))?$/u;
// As the debuggers of Visual Studio and VS Code word it.
const debuggerHeader = /^An? (?:unhandled )?exception of type '([\w.]+)' occurred in [^:]*(?:: '(.*)')?$/;
const outerHeader = new RegExp(`^(?!---> )${header.source.slice(1)}|${debuggerHeader.source}`, 'u');

/** A .NET stack trace. It is found by its first frame. */
export const dotnetStack: Format = {
  starts: new RegExp(frameLine.source.slice(1)),
  read(lines) {
    // Inner exceptions are stated outermost first, and their frames follow innermost first.
    const stacks: FrameParts[][] = [[]];
    const end = skipWhile(lines, 0, (line, index) => {
      const [, name, file, number] = frameLine.exec(line) ?? [];
      if (file && number !== '0') stacks.at(-1)?.push({ file, line: Number(number), function: name });
      if (innerEnd.test(line)) stacks.push([]);
      if (name !== undefined || divider.test(line)) return true;
      return (
        line !== '' && !lines.opens(index) && !header.test(line) && /^at |^--- End/.test(lines.at(index + 1) ?? '')
      );
    });
    const start = seekBack(lines, 0, 60, outerHeader);
    if (start === undefined) return { end };

    const [error, ...inner] = readHeaders(lines, start).map((stated, depth) => ({
      ...stated,
      frames: stacks.at(-1 - depth)?.toReversed(),
    }));
    if (!error) return { end };
    const isAggregate = error.type === 'System.AggregateException';
    const test = /^Failed (\S.*) \[.*s\]$/.exec(lines.at(start - 2) ?? '')?.[1];
    return {
      start,
      end: isAggregate
        ? skipWhile(lines, end, (line) => /^(?:$|---> \(Inner|at .*(?:\)|\d|<---)$|--- End)/.test(line))
        : end,
      failure: { language: 'csharp', ...error, causes: isAggregate ? [] : inner, test },
      unfinished: stacks.length <= inner.length || innerEnd.test(lines.at(end - 1) ?? ''),
    };
  },
};

function readHeaders(lines: Lines, start: number): CauseParts[] {
  const headers: CauseParts[] = [];
  for (let at = start; at < 0;) {
    const end = skipWhile(
      lines,
      at + 1,
      (line, index) => index < 0 && !line.startsWith('---> ') && line !== 'Stack Trace:',
    );
    // .NET Framework puts the whole chain on one line.
    for (const part of (lines.at(at) ?? '').split(' ---> ')) {
      const [, type, message = ''] = header.exec(part) ?? debuggerHeader.exec(part) ?? [];
      if (type) headers.push({ type, message: messageOf(lines, message, at, end) });
    }
    at = end;
  }
  return headers;
}
