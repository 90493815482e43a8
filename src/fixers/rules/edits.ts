import type { SourceFile } from '../../context/code/codebase';
import type { Range } from '../../languages/nodes';
import { indentOf } from '../../patch/lines';
import type { FileEdit, Replacement } from './rule';

export function replace({ start, end }: Range, text: string): Replacement {
  return { start, end, text };
}

export function insert(at: number, text: string): Replacement {
  return { start: at, end: at, text };
}

export function edit(file: SourceFile, ...replacements: Replacement[]): FileEdit {
  return { file, replacements };
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** The indentation of the line that holds `at`. */
export function indentAt(text: string, at: number): string {
  return indentOf(text.slice(lineStart(text, at), at));
}

/** Where the line after the one that holds `at` starts. */
export function nextLine(text: string, at: number): number {
  return text.indexOf('\n', at) + 1 || text.length;
}

/** The offset of a line and column, both from 1. */
export function offsetOf(text: string, line: number, column = 1): number {
  let at = 0;
  for (let passed = 1; passed < line && at < text.length; passed++) at = nextLine(text, at);
  return at + column - 1;
}

/** Adds lines below the one that holds `at`. */
export function insertBelow(text: string, at: number, lines: string): Replacement {
  const start = nextLine(text, at);
  return insert(start, `${start === text.length && !text.endsWith('\n') ? '\n' : ''}${lines}\n`);
}

/** Removes a statement's lines, and at the top of a file the blank ones below them. */
export function removeLines(text: string, range: Range): Replacement {
  const [start, end] = [lineStart(text, range.start), nextLine(text, range.end)];
  const blank = start === 0 ? (/^(?:\r?\n)*/.exec(text.slice(end, end + 20))?.[0].length ?? 0) : 0;
  return { start, end: end + blank, text: '' };
}

/** Removes a statement, with its lines unless other code shares them. */
export function removeStatement(text: string, range: Range): Replacement {
  const before = text.slice(lineStart(text, range.start), range.start);
  const after = text.slice(range.end, nextLine(text, range.end));
  const isAlone = before.trim() === '' && /^[\s;]*(?:$|#|\/\/)/.test(after);
  const separator = /^[ \t;]*/.exec(after)?.[0] ?? '';
  return isAlone ? removeLines(text, range) : { start: range.start, end: range.end + separator.length, text: '' };
}
