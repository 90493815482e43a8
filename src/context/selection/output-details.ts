import type { Failure } from '../../failures/failure';
import { isLibraryPath } from '../../failures/library-paths';
import type { Redactor } from '../../system/redaction';

const boilerplate =
  /^(?:[\s~^_=|{}-]*$|(?:\+ Exception Group )?Traceback \(most recent|During handling of|The above exception was|\[Previous line repeated|\.\.\. \d+ (?:more|lines)|Node\.js v\d|stack backtrace:|\d+: \S+$|at .*\((?:<anonymous>|index \d+|Native Method)\)$)/;
const decoration =
  /^(?:[E|●]\s|Caused by:|\[cause\]:|Uncaught\b|panic:|FAIL\b|Exception in thread "[^"]*"|_{3,})\s*| (?:\{|_{3,})$/g;
const codeFrame = /^\s*>?\s*\d*\s?\|/;
const framePosition = /(?<![^\s"(])([^\s"(]+?)(?::|", line |:line )(\d+)/;
const longestLineRead = 1_000;

const positionKey = (file: string, line: number | string): string => `${file.split(/[\s/\\(]/).at(-1)}:${line}`;

/**
 * What the output says beyond the exception and its stack: an assertion's diff, a compiler's notes,
 * the members of an exception group. Empty when it says nothing more.
 */
export function outputDetails(failure: Failure, redactor: Redactor, logged?: Failure): string {
  const text = redactor.redact(failure.text);
  const parts = [failure, ...failure.causes, ...(logged ? [logged, ...logged.causes] : [])];
  const frames = parts.flatMap((part) => part.frames);
  const positions = new Set(frames.map(({ file, line }) => positionKey(file, line)));
  const told = parts.flatMap(({ type, message }) => [message, `${type}: ${message}`, type ?? '']);
  const known = new Set(
    [...told, failure.test ?? '', ...frames.map((frame) => frame.source ?? '')]
      .flatMap((item) => redactor.redact(item).split('\n'))
      .map((line) => line.trim()),
  );
  const isFrameShown = (line: string): boolean => {
    const [, file, at = ''] = framePosition.exec(line.slice(0, longestLineRead)) ?? [];
    const isInStack = /^[\s|]*(?:at |File ")/.test(line);
    return file !== undefined && (positions.has(positionKey(file, at)) || (isInStack && isLibraryPath(file)));
  };
  const isNew = (line: string): boolean => {
    const bare = line.trim().replace(decoration, '');
    return !known.has(bare) && !known.has(line.trim()) && !boilerplate.test(bare) && !isFrameShown(line);
  };
  const lines = text.split('\n');
  // A compiler's labels only make sense beside the lines that they point at.
  const isCompilerReport = ['rust', 'c', 'cpp', 'java'].includes(failure.language) && frames.length <= 1;
  if (isCompilerReport) return lines.some(isNew) ? text.trim() : '';

  // Source that the output quotes is shown from the project instead.
  const isListing = (line: string): boolean =>
    failure.language === 'python'
      ? failure.test !== undefined && /^(?: {4}|> {3})/.test(line)
      : codeFrame.test(line.slice(0, 40));
  let quotedBeyond = Infinity;
  const details = lines.filter((line) => {
    const indent = line.search(/[^\s|]/);
    if (indent > quotedBeyond) return false;
    quotedBeyond = line.startsWith('File "', indent) && isFrameShown(line) ? indent : Infinity;
    return isNew(line) && !isListing(line);
  });
  return details.some((line) => /[\p{L}\p{N}]/u.test(line) && !line.includes('-- Captured ')) ? details.join('\n') : '';
}
