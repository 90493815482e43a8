import type { SourceFile } from '../../context/code/codebase';
import { holdsRange, type Span } from '../../languages/nodes';
import { readOutline, type Definition, type Outline } from '../../context/code/outline';
import { reindent, type CodeSpan } from './span';

type OutlinedText = Outline & Pick<SourceFile, 'lines'>;

/** `text` in place of some lines of the file. With `end` just before `start`, it is inserted. */
export interface Splice extends Span {
  readonly text: string;
}

const textOf = ({ lines }: OutlinedText, { start, end }: Span): string => lines.slice(start - 1, end).join('\n');
const codeLines = (code: OutlinedText, part: Span): string[] =>
  textOf(code, part)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^(?:#|\/\/|\/\*)/.test(line));
const statementsOf = (code: OutlinedText): Span[] =>
  code.topLevelStatements.filter((part) => codeLines(code, part).length > 0);
const definedBy = (code: OutlinedText, part: Span): Definition | undefined =>
  code.definitions.find((item) => !item.parent && item.names.length > 0 && holdsRange(item, part));
const isImport = (code: OutlinedText, part: Span): boolean => code.imports.some((item) => holdsRange(item, part));
const isDeclaration = (code: OutlinedText, part: Span): boolean =>
  isImport(code, part) || (definedBy(code, part)?.kind ?? 'variable') !== 'variable';

/** The file's statement that defines the same name, or else starts with the same line. */
function counterpartOf(block: OutlinedText, part: Span, file: OutlinedText): Span | undefined {
  const keyOf = (code: OutlinedText, each: Span): string | undefined =>
    (isImport(code, each) ? undefined : definedBy(code, each)?.names.join()) ?? codeLines(code, each)[0];
  const key = keyOf(block, part);
  return statementsOf(file).find((each) => keyOf(file, each) === key);
}

/** A model that was not shown a statement may make up one that starts alike, such as a sample `__main__`. */
function isRevision(block: OutlinedText, part: Span, file: OutlinedText, old: Span): boolean {
  const [, ...body] = codeLines(file, old);
  const written = new Set(codeLines(block, part));
  return body.length > 0 && body.filter((line) => written.has(line)).length * 2 > body.length;
}

/**
 * Where a code block goes. As a rule it replaces the span. But a model that is shown one function often writes out the
 * whole script, and one that is shown a script may write one function, so such a block goes in statement by statement.
 */
export async function placeBlock(code: string, span: CodeSpan): Promise<Splice[]> {
  const { file, start, end, name } = span;
  const asItIs = [{ start, end, text: reindent(code, span.text) }];
  const margin = reindent(code, '');
  const block = { ...(await readOutline(file.path, margin)), lines: margin.split('\n') };
  const parts = statementsOf(block);
  const own = block.definitions.find((item) => item.kind === 'function' && item.names[0] === name && name);
  if (name === undefined) {
    const isPartOfScript =
      parts.every((part) => isDeclaration(block, part)) &&
      parts.some((part) => !isImport(block, part) && counterpartOf(block, part, file)) &&
      statementsOf(file).some((part) => holdsRange(span, part) && !isDeclaration(file, part));
    if (!isPartOfScript) return asItIs;
  } else if (!own || parts.every((part) => holdsRange(own, part))) return asItIs;
  return placeStatements(block, own, span);
}

/** `own` is the block's version of the span's function. */
function placeStatements(block: OutlinedText, own: Definition | undefined, span: CodeSpan): Splice[] {
  const { file, start, end } = span;
  const splices: Splice[] = own ? [{ start, end, text: reindent(textOf(block, own), span.text) }] : [];
  for (const part of statementsOf(block).filter((each) => !own || !holdsRange(each, own))) {
    const old = counterpartOf(block, part, file);
    if (!old) {
      splices.push(...placeNew(block, part, own, span));
      continue;
    }
    const isSame = codeLines(file, old).join('\n') === codeLines(block, part).join('\n');
    const isFree = !splices.some((other) => other.start <= old.end && old.start <= other.end);
    if (!isSame && isFree && (holdsRange(span, old) || isRevision(block, part, file, old))) {
      splices.push({ ...old, text: textOf(block, part) });
    }
  }
  return splices;
}

/** Where a statement goes that the file does not have yet, if anywhere. */
function placeNew(block: OutlinedText, part: Span, own: Definition | undefined, span: CodeSpan): Splice[] {
  const { file, start } = span;
  const text = textOf(block, part);
  const insert = (line: number, inserted: string): Splice[] => [{ start: line, end: line - 1, text: inserted }];
  const statements = statementsOf(file);
  const first =
    statements.find((each) => holdsRange(each, span)) ??
    statements.find((each) => holdsRange(span, each) && !isImport(file, each));
  const top = first?.start ?? start;
  if (isImport(block, part)) {
    const last = statements.findLast((each) => isImport(file, each) && each.end < top);
    return last ? insert(last.end + 1, text) : insert(top, `${text}\n`);
  }
  if (isDeclaration(block, part)) {
    // A helper stays beside the function, as a method if that is one.
    return own && !own.parent ? insert(start, `${reindent(text, span.text)}\n`) : insert(top, `${text}\n`);
  }
  // Any other new statement than a constant above the function is a sample of use, and no part of the fix.
  return own && part.end < own.start && definedBy(block, part) ? insert(top, `${text}\n`) : [];
}

/** The splices as one replacement of neighbouring lines, which always takes in the span. */
export function joinSplices(splices: readonly Splice[], span: CodeSpan): { search: string; replace: string } {
  const start = Math.min(span.start, ...splices.map((splice) => splice.start));
  const end = Math.max(span.end, ...splices.map((splice) => splice.end));
  const { lines } = span.file;
  const written: string[] = [];
  let next = start;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    written.push(...lines.slice(next - 1, splice.start - 1), splice.text);
    next = splice.end + 1;
  }
  written.push(...lines.slice(next - 1, end));
  return { search: lines.slice(start - 1, end).join('\n'), replace: written.join('\n') };
}
