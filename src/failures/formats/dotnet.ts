import type { CauseParts, FrameParts } from '../make-failure';
import { messageOf, seekBack, skipWhile, type Format, type Lines } from './format';

const frameLine = /^at ([\w`<>$+|[\],]+\.[^\s(]+)\((?:[^()]* [^()]*|)\)(?:\+\w+\(\))?(?: in (.+):line (\d+))?$/;
const innerEnd = '--- End of inner exception stack trace ---';
const header = /^(?:[\w ]{0,20}[.:] |---> )?((?:\w+\.)*\w*Exception)(?:`\d\S*)?(?: \(\w+\))?(?: ?: (.*))?$/;
const outerHeader = new RegExp(`^(?!---> )${header.source.slice(1)}`);

/** A .NET stack trace. It is found by its first frame. */
export const dotnetStack: Format = {
  starts: new RegExp(frameLine.source.slice(1)),
  read(lines) {
    // Inner exceptions are stated outermost first, and their frames follow innermost first.
    const stacks: FrameParts[][] = [[]];
    const end = skipWhile(lines, 0, (line, index) => {
      const [, name, file, number] = frameLine.exec(line) ?? [];
      if (file) stacks.at(-1)?.push({ file, line: Number(number), function: name });
      if (line === innerEnd) stacks.push([]);
      if (name !== undefined || line.startsWith('--- End of ')) return true;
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
      unfinished: stacks.length <= inner.length || lines.at(end - 1) === innerEnd,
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
      const [, type, message = ''] = header.exec(part) ?? [];
      if (type) headers.push({ type, message: messageOf(lines, message, at, end) });
    }
    at = end;
  }
  return headers;
}
