import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import type { ImportedName, ImportStatement } from '../../../../languages/imports';
import type { Range } from '../../../../languages/nodes';
import { indentAt, insert, insertBelow, lineStart, replace } from '../../edits';
import type { Replacement } from '../../rule';
import { isNamed, type ImportSite } from '../sites';
import { isModule } from './modules';

type Specifier = Pick<ImportedName, 'imported' | 'local' | 'isType'>;

/** A string in the file's usual quotes. */
export function quoted(file: SourceFile, text: string): string {
  const mark =
    /(?:from |require\()(['"])/.exec(file.text)?.[1] ??
    /['"]/.exec(file.text.replace(/\/\/.*|\/\*[^]*?\*\//g, ''))?.[0] ??
    "'";
  return mark + text + mark;
}

/** A semicolon, if the file uses them. */
export function semicolon(file: SourceFile): string {
  return /;\s*$/m.test(file.text) ? ';' : '';
}

export function specifierText(kind: ImportStatement['kind'], { imported, local, isType }: Specifier): string {
  return (
    (isType ? 'type ' : '') + (imported === local ? local : `${imported}${kind === 'require' ? ':' : ' as'} ${local}`)
  );
}

export function clauseText(kind: ImportStatement['kind'], specifiers: readonly Specifier[]): string {
  const isBare = ({ imported }: Specifier): boolean =>
    imported === '*' || (imported === 'default' && kind === 'import');
  const bare = specifiers
    .filter(isBare)
    .map(({ imported, local }) => (imported === '*' && kind === 'import' ? `* as ${local}` : local));
  const named = specifiers.filter((item) => !isBare(item)).map((item) => specifierText(kind, item));
  return [...bare, ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : [])].join(', ');
}

export function statementText(
  file: SourceFile,
  kind: ImportStatement['kind'],
  specifiers: readonly Specifier[],
  module: string,
): string {
  const [clause, source] = [clauseText(kind, specifiers), quoted(file, module)];
  if (kind === 'require') return `${clause && `const ${clause} = `}require(${source})${semicolon(file)}`;
  return `${kind} ${clause && `${clause} from `}${source}${semicolon(file)}`;
}

/** Adds lines below a file's imports, or with none below its `#!` line, opening comment and directives. */
export function addBelowImports(file: SourceFile, lines: string, firstUse = Infinity): Replacement {
  const last = file.importStatements.findLast(
    ({ isTopLevel, kind, end }) => isTopLevel && kind !== 'export' && end <= firstUse,
  );
  return last ? insertBelow(file.text, last.end, lines) : addAtTop(file, `${lines}\n`);
}

function addAtTop(file: SourceFile, lines: string): Replacement {
  const comment = String.raw`(?:(?:\/\/.*\r?\n)+|\/\*(?:[^*]|\*(?!\/))*\*\/\r?\n)`;
  const directive = String.raw`\s*['"]use \w+['"];?[ \t]*\r?\n`;
  const header = new RegExp(
    String.raw`^(?:#!.*\r?\n)?(?:${comment}(?=\r?\n|${directive}))?(?:${directive})*(?:\r?\n)*`,
  );
  return insert(header.exec(file.text.slice(0, 5_000))?.[0].length ?? 0, `${lines}\n`);
}

/** Imports one name above the offset `firstUse`, in the file's module system. */
export async function addImport(
  codebase: Codebase,
  file: SourceFile,
  specifier: Specifier,
  module: string,
  firstUse: number,
): Promise<{ text: string; replacement: Replacement }> {
  const kind = (await isModule(codebase, file)) ? 'import' : 'require';
  const wanted = kind === 'require' && specifier.imported === 'default' ? { ...specifier, imported: '*' } : specifier;
  const text = statementText(file, kind, [wanted], module);
  const same = file.importStatements.find(
    (other) =>
      other.kind === kind &&
      other.isTopLevel &&
      other.end <= firstUse &&
      other.source.text.replace('node:', '') === module.replace('node:', '') &&
      other.names.some(isNamed) &&
      !other.isForTypes,
  );
  const last = isNamed(wanted) ? same?.names.at(-1) : undefined;
  const replacement = last ? addToList(file, last, specifierText(kind, wanted)) : addBelowImports(file, text, firstUse);
  return { text, replacement };
}

/** Adds an item after the last one of a list, on its own line if that one is. */
export function addToList(file: SourceFile, { start, end }: Range, item: string): Replacement {
  const lead = file.text.slice(lineStart(file.text, start), start);
  return insert(end, lead.trim() === '' ? `,\n${lead}${item}` : `, ${item}`);
}

/** Takes a name out of its statement, and imports `specifier` from `module` after what is left. */
export function moveOut({ file, statement, item }: ImportSite, specifier: Specifier, module: string): Replacement[] {
  const line = statementText(file, statement.kind, [specifier], module);
  const kept = statement.names.filter((other) => other !== item);
  if (kept.length === 0) return [replace(statement, line)];
  if (!statement.clause) return [];
  return [
    replace(statement.clause, clauseText(statement.kind, kept)),
    insertBelow(file.text, statement.end, indentAt(file.text, statement.start) + line),
  ];
}
