import type { SourceFile } from '../../../../context/code/codebase';
import type { ImportStatement } from '../../../../languages/imports';
import { distinctBy } from '../../../../system/lists';
import { indentAt, insert, insertBelow, lineStart, offsetOf, removeStatement, replace } from '../../edits';
import { isStandardModule } from '../../known/python';
import type { Replacement } from '../../rule';
import type { ImportSite } from '../sites';
import { splitModule } from './module-names';

/** `from module import name as alias`, or with no name `import module as alias`. */
export interface ImportOrigin {
  readonly module: string;
  readonly name?: string;
  readonly alias?: string;
}

export function itemText({ module, name = module, alias = name }: ImportOrigin): string {
  return alias === name ? name : `${name} as ${alias}`;
}

export function importText(origin: ImportOrigin): string {
  return `${origin.name === undefined ? '' : `from ${origin.module} `}import ${itemText(origin)}`;
}

export function importOrigin({ statement, item }: ImportSite): ImportOrigin {
  return {
    module: statement.source.text,
    name: statement.kind === 'from' ? item.imported : undefined,
    alias: item.alias,
  };
}

/** The import that binds a module to `local`. */
export function moduleOrigin(module: string, local: string): ImportOrigin {
  const { parent, last } = splitModule(module);
  return parent === '' ? { module, alias: local } : { module: parent, name: last, alias: local };
}

/** Adds an import above the offset `firstUse`: to a statement of the same module, or else beside those of its kind. */
export function addImport(file: SourceFile, origin: ImportOrigin, firstUse: number): Replacement {
  const above = file.importStatements
    .filter(({ isTopLevel, end }) => isTopLevel && end <= firstUse)
    // `import a, b` is sorted by its first module.
    .filter(({ start }, index, all) => start !== all[index - 1]?.start);
  const same = above.find(({ source, names }) => source.text === origin.module && names[0]?.imported !== '*');
  const last = origin.name === undefined ? undefined : same?.names.at(-1);
  if (same && last) {
    const lead = file.text.slice(lineStart(file.text, last.start), last.start);
    const item = itemText(origin);
    const isOnOwnLine = lead.trim() === '' && file.text[same.end - 1] === ')';
    if (!isOnOwnLine) return insert(last.end, `, ${item}`);
    return file.text[last.end] === ','
      ? insertBelow(file.text, last.end, `${lead}${item},`)
      : insert(last.start, `${item},\n${lead}`);
  }
  const text = importText(origin);
  const isStandard = isStandardModule(origin.module);
  const kin = above.filter(({ source }) => isStandardModule(source.text) === isStandard);
  const plainFirst = origin.name === undefined && isStandard;
  const following = plainFirst && kin.find(({ kind, source }) => kind === 'from' || source.text > origin.module);
  if (following) return insert(lineStart(file.text, following.start), `${text}\n`);
  const previous = kin.at(-1) ?? (isStandard ? undefined : above.at(-1));
  if (previous) return insertBelow(file.text, previous.end, kin.length > 0 ? text : `\n${text}`);
  return addAtTop(file, text);
}

const loneString = /^[ru]?("""|'''|"|')(?:\\[^]|(?!\1)[^\\])*\1[\s;]*(?:#.*)?$/i;

/** Adds lines below a file's header: its `#!` and coding lines, opening comment, docstring and `__future__` imports. */
function addAtTop(file: SourceFile, lines: string): Replacement {
  const header = file.topLevelStatements.findLast(({ start, end }, index) => {
    const text = file.lines.slice(start - 1, end).join('\n');
    return /^from\s+__future__\b/.test(text) || (index === 0 && loneString.test(text));
  });
  const comment =
    /^(?:#.*\r?\n)+(?=\r?\n|import |from )|^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/.exec(file.text)?.[0] ?? '';
  const end = header ? offsetOf(file.text, header.end + 1) : comment.length;
  const blank = /^(?:[ \t]*\r?\n)*/.exec(file.text.slice(end))?.[0] ?? '';
  const isDefinition = /^(?:def |class |async |@)/.test(file.text.slice(end + blank.length));
  const before = header || (blank !== '' && end > 0) ? '\n' : '';
  return replace({ start: end, end: end + blank.length }, `${before}${lines}\n${isDefinition ? '\n\n' : '\n'}`);
}

export function importBelow(file: SourceFile, statement: ImportStatement, module: string): Replacement {
  return insertBelow(file.text, statement.end, `${indentAt(file.text, statement.start)}import ${module}`);
}

export interface ImportMove extends ImportSite {
  /** Where it is to be imported from instead. */
  readonly to?: ImportOrigin;
}

/** Takes names out of their statements, and puts their new imports after what is left of each. */
export function moveOut(moves: readonly ImportMove[]): Replacement[] {
  return distinctBy(moves, ({ statement }) => statement.start).flatMap(({ file, statement }) => {
    const names = file.importStatements.flatMap((other) => (other.start === statement.start ? other.names : []));
    const own = moves.filter(({ item }) => names.includes(item));
    const indent = indentAt(file.text, statement.start);
    const text = own.flatMap(({ to }) => (to ? importText(to) : [])).join(`\n${indent}`);
    const lastKept = names.findLast((name) => !own.some(({ item }) => item === name));
    if (!lastKept) return text === '' ? removeStatement(file.text, statement) : replace(statement, text);
    const removed = own.map(({ item }) => {
      const index = names.indexOf(item);
      return item.start > lastKept.start
        ? replace({ start: names[index - 1]?.end ?? 0, end: item.end }, '')
        : replace({ start: item.start, end: names[index + 1]?.start ?? 0 }, '');
    });
    return text === '' ? removed : [...removed, insertBelow(file.text, statement.end, indent + text)];
  });
}
