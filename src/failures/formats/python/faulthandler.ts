import { isLibraryPath } from '../../library-paths';
import { collectFrames, matchFrame, type Format } from '../format';

const title = /(?:Fatal Python error|Windows fatal exception): (.+)/;
const threadTitle = /^(Current thread|Thread|Stack) .*\(most recent call first\):$/;
const frameLine = /^File "(?<file>.+)", line (?<line>\d+) in (?<name>.+)/;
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
    let isCrashedThread = false;
    const { frames, end } = collectFrames(lines, 1, (text, index) => {
      if (threadTitle.test(text)) isCrashedThread = !text.startsWith('Thread');
      const frame = matchFrame(frameLine, text);
      if (frame) return isCrashedThread ? frame : true;
      if ([threadTitle, detail, shellNotice].some((pattern) => pattern.test(text))) return true;
      return !lines.opens(index) && frameLine.test(lines.at(index + 1) ?? '');
    });
    // Output with no line break may come first, but so may prose that only quotes the words.
    if (frames.length === 0 && !/^(?:Fatal|Windows) /.test(line)) return undefined;
    const failure = { language: 'python', type: null, message, frames } as const;
    return { end, failure, unfinished: frames.every(({ file }) => isLibraryPath(file)) };
  },
};
