import type { Failure } from '../../failures/failure';
import type { Redactor } from '../../system/redaction';

const boilerplate =
  /^(?:[\s~^_=|-]*$|Traceback \(most recent|During handling of|The above exception was|\[Previous line repeated|\.\.\. \d+ more|Node\.js v\d|goroutine \d+ \[running|at .*(?:\(<anonymous>\)|\(index \d+\)|\(Native Method\))$)/;
const codeFrame = /^\s*>?\s*\d*\s?\|/;
const framePosition = /([^\s/\\"(]{1,200})(?::|", line |:line )(\d+)/g;

/**
 * What the output says beyond the exception and its stack: an assertion's diff, a compiler's notes,
 * the members of an exception group. Empty when it says nothing more.
 */
export function outputDetails(failure: Failure, redactor: Redactor): string {
  const text = redactor.redact(failure.text);
  const parts = [failure, ...failure.causes];
  const frames = parts.flatMap((part) => part.frames);
  const positions = new Set(frames.map(({ file, line }) => `${file.split(/[\s/\\(]/).at(-1)}:${line}`));
  const told = parts.flatMap(({ type, message }) => [message, `${type}: ${message}`, type ?? '']);
  const known = new Set(
    [...told, ...frames.flatMap((frame) => [frame.source ?? '', frame.function ?? ''])]
      .flatMap((item) => redactor.redact(item).split('\n'))
      .map((line) => line.trim()),
  );
  const isNew = (line: string): boolean => {
    const bare = line.trim().replace(/^(?:E\s|Caused by:|\[cause\]:|Uncaught\b)\s*| \{$/g, '');
    if (known.has(bare) || boilerplate.test(bare)) return false;
    return ![...line.slice(0, 1_000).matchAll(framePosition)].some(([, name, at]) => positions.has(`${name}:${at}`));
  };
  // A compiler's labels only make sense beside the lines that they point at.
  const isCompilerReport = ['rust', 'c', 'cpp', 'java'].includes(failure.language) && frames.length <= 1;
  const lines = text.split('\n');
  if (isCompilerReport) return lines.some(isNew) ? text.trim() : '';
  // Test runners list the source again, and it is shown from the project instead.
  const isListing = (line: string): boolean =>
    failure.language === 'python'
      ? failure.test !== undefined && /^(?: {4}|> {3})/.test(line)
      : codeFrame.test(line.slice(0, 40));
  const details = lines.filter((line) => isNew(line) && !isListing(line)).join('\n');
  return /[\p{L}\p{N}]/u.test(details) ? details : '';
}
