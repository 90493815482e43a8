import { Codebase, type SourceFile } from '../../context/code/codebase';
import { holdsLine } from '../../languages/nodes';
import { countsFromFirstLine } from '../../patch/indentation';
import { indentOf } from '../../patch/lines';
import { isTestFile } from '../../verify/masking/file-roles';
import type { FixRequest } from '../fixer';

/** The one stretch of code that a pack is shown, and that its reply replaces. */
export interface CodeSpan {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** Set when it is one function. */
  readonly name?: string;
}

const wholeFileLines = 150;
const linesAround = 25;

function codeSpan(file: SourceFile, start: number, end: number, name?: string): CodeSpan {
  return { file, start, end, name, text: file.lines.slice(start - 1, end).join('\n') };
}

/** The function that failed; outside a function, the file or the statements around the line. */
export async function chooseSpan(
  { project, place, evidence }: FixRequest,
  signal: AbortSignal,
): Promise<CodeSpan | undefined> {
  const codebase = new Codebase(project, signal);
  if (!place || isTestFile(place.path)) {
    const suspect = evidence.files.find((file) => !isTestFile(file));
    const file = suspect === undefined ? undefined : await codebase.open(suspect);
    if (file && file.lines.length <= wholeFileLines) return codeSpan(file, 1, file.lines.length);
    // Of a long file, the longest part that the evidence shows.
    const [shown] = evidence.sections
      .filter(({ kind, title }) => kind === 'code' && file && title.startsWith(file.path))
      .flatMap(({ title }) => [...title.matchAll(/(\d+)-(\d+)$/g)])
      .map(([, start, end]) => ({ start: Number(start), end: Number(end) }))
      .sort((a, b) => b.end - b.start - (a.end - a.start));
    if (file && shown) return codeSpan(file, shown.start, shown.end);
  }
  const file = place && (await codebase.open(place.path));
  if (!place || !file) return undefined;
  const { line } = place;
  const failing = file.definitions.findLast(
    (item) => item.kind === 'function' && item.names.length > 0 && holdsLine(item, line),
  );
  if (failing) return codeSpan(file, failing.start, failing.end, failing.names[0]);
  if (file.lines.length <= wholeFileLines) return codeSpan(file, 1, file.lines.length);
  const near = file.topLevelStatements.filter(
    ({ start, end }) => end >= line - linesAround && start <= line + linesAround,
  );
  return codeSpan(file, near[0]?.start ?? Math.max(line - linesAround, 1), near.at(-1)?.end ?? line + linesAround);
}

/** `code` at the depth of the text that it replaces. Its first line may have lost its indentation to a script's `strip`. */
export function reindent(code: string, replaced: string): string {
  const indent = indentOf(replaced.split('\n').find((line) => line.trim()) ?? '');
  const lines = code.replace(/^\s*\n|\s+$/g, '').split('\n');
  const own = indentOf(lines[0] ?? '');
  if (own === '' && !countsFromFirstLine(lines, indent)) return indent + lines.join('\n');
  return lines
    .map((line) => (line.trim() ? indent + (line.startsWith(own) ? line.slice(own.length) : line) : ''))
    .join('\n');
}
