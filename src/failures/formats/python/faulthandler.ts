import { isLibraryPath } from '../../library-paths';
import type { FrameParts } from '../../make-failure';
import { skipWhile, type Format } from '../format';

const title = /(?:Fatal Python error|Windows fatal exception): (.+)/;
const threadTitle = /^(Current thread|Thread|Stack) .*\(most recent call first\):$/;
const frameLine = /^File "(.+)", line (\d+) in (.+)/;
const detail =
  /^(?:$|Python runtime state|Extension modules|Current thread's C stack|Binary file|<no Python|Garbage-coll|\.\.\.$)/;
// The shell's own line about the same crash.
const shellNotice = /^(?!Fatal).*(?:segmentation fault|bus error|floating point exception)/i;

/** A crash of the interpreter itself, with one stack for each thread. */
export const faulthandlerDump: Format = {
  contains: /Fatal Python error: |Windows fatal exception: /,
  read(lines, line) {
    const message = title.exec(line)?.[1];
    if (!message) return undefined;
    const belongs = (text: string): boolean =>
      frameLine.test(text) || threadTitle.test(text) || detail.test(text) || shellNotice.test(text);
    const end = skipWhile(
      lines,
      1,
      (text, index) => belongs(text) || (!lines.opens(index) && frameLine.test(lines.at(index + 1) ?? '')),
    );
    const frames: FrameParts[] = [];
    let isCrashedThread = false;
    for (let index = 1; index < end; index++) {
      const text = lines.at(index) ?? '';
      if (threadTitle.test(text)) isCrashedThread = !text.startsWith('Thread');
      const [, file, number, name] = frameLine.exec(text) ?? [];
      if (file && isCrashedThread) frames.push({ file, line: Number(number), function: name });
    }
    // Output with no line break may come first, but so may prose that only quotes the words.
    if (frames.length === 0 && !/^(?:Fatal|Windows) /.test(line)) return undefined;
    const failure = { language: 'python', type: null, message, frames: frames.reverse() } as const;
    return { end, failure, unfinished: frames.every(({ file }) => isLibraryPath(file)) };
  },
};
