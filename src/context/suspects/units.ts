import { isComment } from '../../system/comments';
import { remember } from '../../system/remember';
import type { SourceFile } from '../code/codebase';
import type { Span } from '../../languages/nodes';
import type { Definition } from '../code/outline';

/** A function without the long functions inside it, or a statement outside any function. */
export interface Unit {
  readonly file: SourceFile;
  readonly definition: Definition | undefined;
  /** Ascending, without long comments and docstrings. */
  readonly lines: readonly number[];
}

const longestInnerFunction = 8;
const longestKeptComment = 3;

/** For each line, whether it is a comment or lies in a docstring. */
function proseLines({ path, lines }: SourceFile): boolean[] {
  let open: { quotes: string; isProse: boolean } | undefined;
  let isContinued = false;
  return lines.map((text) => {
    if (!open && isComment(path, text)) return true;
    if (!path.endsWith('.py')) return false;
    let isProse = open?.isProse ?? false;
    for (const { 0: quotes, index } of text.matchAll(/"""|'''/g)) {
      if (!open) open = { quotes, isProse: !isContinued && /^\s*[rRuU]?$/.test(text.slice(0, index)) };
      else if (open.quotes === quotes) open = undefined;
      isProse ||= open?.isProse ?? false;
    }
    if (text.trim() !== '') isContinued = /[([{,=\\+%]$/.test(text.trimEnd().slice(-1));
    return isProse;
  });
}

export const isFunctionUnit = ({ definition }: Unit): boolean => definition?.kind === 'function';

export function isConstructor(definition: Definition | undefined): boolean {
  return definition?.names.some((name) => /^(?:__init__|__new__|constructor)$/.test(name)) ?? false;
}

/** The names by which a function is called. A constructor goes by its class's. */
export function calledAs(definition: Definition): readonly string[] {
  return (isConstructor(definition) ? definition.parent?.names : definition.names) ?? [];
}

export function isCode(file: SourceFile, line: number): boolean {
  const text = textAt(file, line);
  return /[\p{L}\p{N}]/u.test(text) && !isComment(file.path, text);
}

export function unitsOf(file: SourceFile): Unit[] {
  const owners = new Array<Span | undefined>(file.lines.length + 1);
  for (const statement of file.topLevelStatements) owners.fill(statement, statement.start, statement.end + 1);
  const definitions = new Set<Span>();
  for (const definition of file.definitions) {
    const { start, end, parent, kind } = definition;
    const holder = owners[start] as Definition | undefined;
    const isInShort = holder?.kind === 'function' && holder.end - holder.start < 40;
    if (isInShort && (parent?.kind === 'function' || kind !== 'function') && end - start < longestInnerFunction)
      continue;
    if (holder?.kind === 'function' && start === end) continue;
    definitions.add(definition);
    owners.fill(definition, start, end + 1);
  }
  const prose = proseLines(file);
  const lines = new Map<Span, number[]>();
  for (let line = 1; line <= file.lines.length; line++) {
    let end = line;
    while (prose[end - 1]) end++;
    if (end - line > longestKeptComment) line = end;
    const owner = owners[line];
    if (owner) remember(lines, owner, () => []).push(line);
  }
  return [...lines].map(([owner, own]) => ({
    file,
    definition: definitions.has(owner) ? (owner as Definition) : undefined,
    lines: own,
  }));
}

export function textAt(file: SourceFile, line: number): string {
  return (file.lines[line - 1] ?? '').slice(0, 400);
}

/** The line that names a function or a class, below its decorators. */
export function headLine(file: SourceFile, { start, end, names: [name = ''] }: Definition): number {
  const index = file.lines.slice(start - 1, end).findIndex((text) => !/^\s*@/.test(text) && text.includes(name));
  return textAt(file, start).trimStart().startsWith('@') ? start + Math.max(index, 0) : start;
}
