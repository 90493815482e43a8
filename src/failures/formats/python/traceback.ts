import type { FrameParts } from '../../make-failure';
import { seek, skipWhile, withoutMargin, type Format, type Lines, type PrintedReport } from '../format';
import { parseExceptionLine, readChain, readException, type Link } from './chain';

export const tracebackHeader = /Traceback \(most recent call last\):$/;

const frameLine = /^(?:> )?File "(.+)", line (\d+)(?:, in (.+))?$/;
const groupLine = /^\| [\w.]+: .*\(\d+ sub-exceptions?\)$/;
const remoteTraceback = /^([\w.]*RemoteTraceback):$/;
const marksOnly = /^[~^ ]+$|^[│└]|^\.\.\.<\d+ lines>|^\[Previous line repeated/;
const mostStrayLines = 8;

/** CPython's own tracebacks, as the interpreter, `logging`, loguru and web servers print them. */
export const pythonTraceback: Format = {
  starts: /(?:\| +)?File ".*", line \d|\| [\w.]+: .*sub-exceptions?\)$/,
  contains: /Traceback(?: \(most recent call last\))?:$/,
  read(lines) {
    const report = readTraceback(lines, 0);
    return report ? { ...report, end: endOfNotes(lines, report) } : skipPlainStack(lines);
  },
};

export function readTraceback(lines: Lines, from: number): PrintedReport | undefined {
  return readChain(lines, from, readLink);
}

/** After a crash at the top level, the lines that follow are likely its notes. They are kept in the text only. */
function endOfNotes(lines: Lines, { failure, end }: PrintedReport): number {
  if (!/^(?:<module>|_run_module_as_main)$/.test(failure?.frames?.[0]?.function ?? '')) return end;
  const isNote = (line: string, index: number): boolean =>
    /^\p{L}+ /u.test(line) &&
    !/Error|Exception|^PS /.test(line) &&
    !lines.opens(index) &&
    !lines.followsLogRecord(index);
  return skipWhile(lines, end, (line, index) => index < end + 10 && isNote(line, index));
}

/** Frames that lead to no exception, as from `traceback.print_stack`, are claimed whole so as to be read only once. */
function skipPlainStack(lines: Lines): PrintedReport | undefined {
  if (!frameLine.test(lines.at(0) ?? '')) return undefined;
  const isSource = (index: number): boolean => lines.indent(index) > lines.indent(0) && !lines.opens(index);
  return { end: skipWhile(lines, 0, (line, index) => frameLine.test(line) || isSource(index)) };
}

function readLink(lines: Lines, from: number): Link | undefined {
  const line = lines.at(from) ?? '';
  if (line.startsWith('|') || line.includes('+ Exception Group Traceback')) return readGroup(lines, from);
  const remote = remoteTraceback.exec(line)?.[1];
  return remote ? readRemote(lines, from, remote) : readPlain(lines, from);
}

function readPlain(lines: Lines, from: number): Link | undefined {
  const hasHeader = tracebackHeader.test(lines.at(from) ?? '');
  if (!hasHeader && !frameLine.test(lines.at(from) ?? '')) return undefined;
  const frames: FrameParts[] = [];
  let frameIndent = 0;
  let strayLines = 0;
  for (let index = hasHeader ? from + 1 : from; strayLines <= mostStrayLines; index++) {
    const line = lines.at(index);
    if (line === undefined || startsTraceback(line)) break;
    const frame = parseFrame(line);
    if (frame) {
      frames.push(frame);
      frameIndent = lines.indent(index);
      strayLines = 0;
      continue;
    }
    const link = frames.length > 0 ? readLastLine(lines, index, frameIndent, hasHeader) : undefined;
    if (link) return { ...link, frames };
    // Without a header, only an exception right after the frames tells a traceback from a plain stack.
    if (!readDetail(lines, index, frames, frameIndent)) strayLines += hasHeader ? 1 : 3;
  }
  return undefined;
}

function startsTraceback(line: string): boolean {
  return tracebackHeader.test(line) && !parseExceptionLine(line)?.isCertain;
}

export function parseFrame(line: string): FrameParts | undefined {
  const [, file, number, name] = frameLine.exec(line) ?? [];
  return file ? { file: notebookCell(file) ?? file, line: Number(number), function: name } : undefined;
}

function readLastLine(lines: Lines, index: number, frameIndent: number, hasHeader: boolean): Link | undefined {
  if (lines.indent(index) > frameIndent) return undefined;
  const exception = parseExceptionLine(lines.at(index) ?? '', lines.indent(index) < frameIndent);
  const endsTraceback = exception?.isCertain || (exception && hasHeader && !isStray(lines, index));
  return endsTraceback ? readException(lines, index, exception) : undefined;
}

/** Gives the last frame its source. False for a line that is no part of a frame. */
function readDetail(lines: Lines, index: number, frames: FrameParts[], frameIndent: number): boolean {
  const line = lines.at(index) ?? '';
  const frame = frames.at(-1);
  if (marksOnly.test(line)) return true;
  if (!frame) return false;
  const isIndented = lines.indent(index) > frameIndent;
  const lostIndent = frameIndent === 0 && frameLine.test(lines.at(index - 1) ?? '');
  if (frame.source || !(isIndented || lostIndent)) return isIndented;
  frames[frames.length - 1] = { file: frame.file, line: frame.line, function: frame.function, source: line };
  return true;
}

/** A capitalised word from another writer looks like an exception, but the traceback goes on after it. */
function isStray(lines: Lines, index: number): boolean {
  const next = lines.at(index + 1) ?? '';
  return (
    frameLine.test(next) ||
    (frameLine.test(lines.at(index + 2) ?? '') && !tracebackHeader.test(next)) ||
    parseExceptionLine(next)?.isCertain === true
  );
}

/** The group's own traceback is drawn behind a margin. Its members follow, and stay in the failure's text. */
function readGroup(lines: Lines, from: number): Link | undefined {
  const inner = withoutMargin(lines, /^\|/);
  const link = groupLine.test(lines.at(from) ?? '') ? readException(inner, from) : readPlain(inner, from);
  if (!link) return undefined;
  let end = link.end;
  for (let next: number | undefined = end; next !== undefined; next = seek(lines, end, 2, /^(?:\||\+-)/)) {
    end = skipWhile(lines, next, (line) => /^(?:\||\+-)/.test(line));
  }
  return { ...link, end, unfinished: !/^\+-+$/.test(lines.at(end - 1) ?? '') };
}

/** A worker process's traceback comes as the quoted message of a cause. */
function readRemote(lines: Lines, from: number, type: string): Link | undefined {
  if (lines.at(from + 1) !== '"""') return undefined;
  const report = readChain(lines, from + 2, readPlain);
  if (!report?.failure) return undefined;
  const { failure } = report;
  const end = (seek(lines, report.end, 20, /^"""$/) ?? report.end - 1) + 1;
  return { type, message: `${failure.type}: ${failure.message}`, frames: failure.frames, end, unfinished: true };
}

/** Older IPython names a cell `<ipython-input-3-0a1b2c>`. */
export function notebookCell(file: string): string | undefined {
  const number = /^<ipython-input-(\d+)-/.exec(file)?.[1];
  return number && `Cell In[${number}]`;
}
