import type { Codebase, SourceFile } from '../../../context/code/codebase';
import type { ImportedName, ImportStatement } from '../../../languages/imports';
import { holdsLine, holdsRange } from '../../../languages/nodes';
import { filterAsync, flatMapAsync } from '../../../system/lists';
import { occurrencesOf } from '../scopes/occurrences';
import { scopeOf, type Occurrence } from '../scopes/scopes';
import { chainAfter, membersAfter } from './uses';

/** One imported name, where it is written. */
export interface ImportSite {
  readonly file: SourceFile;
  readonly statement: ImportStatement;
  readonly item: ImportedName;
}

export function sitesIn(
  file: SourceFile,
  statements: readonly ImportStatement[] = file.importStatements,
): ImportSite[] {
  return statements.flatMap((statement) => statement.names.map((item) => ({ file, statement, item })));
}

/** One name of a module, and neither all of it nor its default export. */
export const isNamed = ({ imported }: Pick<ImportedName, 'imported'>): boolean =>
  imported !== '*' && imported !== 'default';

export function statementsAt(file: SourceFile, line: number): ImportStatement[] {
  return file.importStatements.filter(({ lines }) => holdsLine(lines, line));
}

/** The uses of the variable that an import binds. */
export async function boundUses({ file, item }: ImportSite): Promise<Occurrence[]> {
  const { local } = item;
  const all = (await occurrencesOf(file)).filter(({ name }) => name === local);
  const bound = all.find((other) => other.binding && holdsRange(item, other));
  const home = bound && scopeOf(local, bound.scope);
  return all.filter(({ binding, scope }) => home && !binding && scopeOf(local, scope) === home);
}

/** The parts that each use must spell out after the variable: `b` and `c` for Python's `import a.b.c`. */
export function innerParts({ statement, item }: ImportSite): string[] {
  return statement.kind === 'module' && item.alias === undefined ? statement.source.text.split('.').slice(1) : [];
}

/** The uses of the very thing that is imported, which leaves out the `a.x` of `import a.b`. */
export async function importedUses(site: ImportSite): Promise<Occurrence[]> {
  const inner = innerParts(site);
  return (await boundUses(site)).filter((use) => inner.every((part, at) => chainAfter(site.file, use)[at] === part));
}

/** The names that a file takes from a module which it imports whole. */
export async function membersTaken(site: ImportSite): Promise<string[]> {
  const members = membersAfter(site.file, await importedUses(site), innerParts(site).length);
  return members.filter((name) => !name.startsWith('__'));
}

/** What a statement asks of its module, by name or as members of the whole. */
export function namesWanted(file: SourceFile, statement: ImportStatement): Promise<string[]> {
  return flatMapAsync(sitesIn(file, [statement]), async (site) =>
    site.item.imported === '*' && statement.kind !== 'from' ? await membersTaken(site) : [site.item.imported],
  );
}

/** `file`, then the other files that hold `word` and match `pattern`. */
export async function withFilesMentioning(
  codebase: Codebase,
  file: SourceFile,
  word: string,
  pattern?: RegExp,
): Promise<SourceFile[]> {
  return [...new Set([file, ...(await codebase.mentioning(word, file.path, pattern))])];
}

export function importedPaths(codebase: Codebase, file: SourceFile): Promise<string[]> {
  return flatMapAsync(file.importStatements, ({ source }) => codebase.resolve(file, source.text));
}

/** The statements of `file` that name the project path `target`. */
export function importsOfFile(codebase: Codebase, file: SourceFile, target: string): Promise<ImportStatement[]> {
  return filterAsync(file.importStatements, async ({ source }) =>
    (await codebase.resolve(file, source.text)).includes(target),
  );
}
