import { Codebase } from '../../context/code/codebase';
import { countsFromFirstLine } from '../../patch/indentation';
import { isTestFile } from '../../verify/masking/file-roles';
import type { FixRequest } from '../fixer';

/** The one stretch of code that a pack is shown, and that its reply replaces. */
export interface CodeSpan {
  readonly path: string;
  readonly text: string;
}

const wholeFileLines = 150;
const linesAround = 25;

/** The function that failed; outside a function, the file or the statements around the line. */
export async function chooseSpan(
  { project, place, evidence }: FixRequest,
  signal: AbortSignal,
): Promise<CodeSpan | undefined> {
  const codebase = new Codebase(project, signal);
  if (!place || isTestFile(place.path)) {
    const suspect = evidence.files.find((file) => !isTestFile(file));
    const file = suspect === undefined ? undefined : await codebase.open(suspect);
    if (file && file.lines.length <= wholeFileLines) return { path: file.path, text: file.lines.join('\n') };
  }
  const file = place && (await codebase.open(place.path));
  if (!place || !file) return undefined;
  const { line } = place;
  const near = file.topLevelStatements.filter(
    ({ start, end }) => end >= line - linesAround && start <= line + linesAround,
  );
  const around = {
    start: near[0]?.start ?? Math.max(line - linesAround, 1),
    end: near.at(-1)?.end ?? line + linesAround,
  };
  const { start, end } =
    file.definitions.findLast(
      (item) => item.kind === 'function' && item.names.length > 0 && item.start <= line && line <= item.end,
    ) ?? (file.lines.length <= wholeFileLines ? { start: 1, end: file.lines.length } : around);
  return { path: file.path, text: file.lines.slice(start - 1, end).join('\n') };
}

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** `code` at the span's depth. Its first line may have lost its indentation to a script's `strip`. */
export function reindent(code: string, span: CodeSpan): string {
  const indent = indentOf(span.text.split('\n').find((line) => line.trim()) ?? '');
  const lines = code.replace(/^\s*\n|\s+$/g, '').split('\n');
  const own = indentOf(lines[0] ?? '');
  if (own === '' && !countsFromFirstLine(lines, indent)) return indent + lines.join('\n');
  return lines
    .map((line) => (line.trim() ? indent + (line.startsWith(own) ? line.slice(own.length) : line) : ''))
    .join('\n');
}
