import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { ancestorOf, descendantsOf } from '../../../languages/nodes';
import { withSyntaxTree } from '../../../languages/syntax';
import { insertBelow, rangeOf, removeLines, replace, type Range } from '../imports/answers';
import { runsWhenImported } from '../imports/python/project-modules';
import type { SearchPath } from '../imports/python/search-path';
import { statementsOf, type ImportedName, type Statement } from '../imports/python/statements';
import { addImport, deferImports, importText, moveOut, type Origin } from '../imports/python/writing';
import { boundUses } from '../imports/uses';
import type { Replacement } from '../rule';
import { listNames } from '../spelling/weigh';
import type { Cut } from './cheapest-cut';
import { importChain, loadedBy } from './graph';

interface Link {
  readonly statement: Statement;
  readonly item: ImportedName;
  readonly origin: Origin;
  /** The annotations that hold it. */
  readonly annotations: readonly Range[];
  /** Its other uses. */
  readonly uses: readonly Range[];
}

/** The cheapest way for `file` to load without `next`. Undefined when it needs that module as it loads. */
export async function cutPythonImport(
  codebase: Codebase,
  search: SearchPath,
  file: SourceFile,
  next: string,
  isFailing: boolean,
): Promise<Cut | undefined> {
  const all = await linksTo(codebase, file, next);
  // Where the cycle closes, a plain `import` of the unfinished module does no harm.
  const named = all.filter(({ origin }) => origin.name !== undefined);
  const links = isFailing && named.length > 0 ? named : all;
  if (links.length === 0 || links.some(({ statement, item }) => statement.timing !== 'load' || item.name === '*'))
    return undefined;
  // From outside a package, naming one of its modules would still load its `__init__.py`.
  const isOwnPackage = next.endsWith('/__init__.py') && file.path.startsWith(next.slice(0, -'__init__.py'.length));
  const direct = isOwnPackage ? await importDirectly(codebase, search, file, links) : undefined;
  if (direct || (await isPassedOn(codebase, file, links))) return direct;
  const deferred = await deferImports(file, links);
  if (!deferred) return undefined;
  const names = listNames(links.map(({ item }) => item.local));
  const typed = links.filter(
    ({ item, annotations }) => annotations.length > 0 || isInQuotedAnnotation(file, item.local),
  );
  const replacements = [...deferred.replacements, ...(await takeOut(file, links, typed))];
  const { functions } = deferred;
  if (functions.length === 0) {
    const how =
      typed.length > 0
        ? `which needs ${names} only for annotations and now imports under \`TYPE_CHECKING\``
        : `which never uses ${names}`;
    // An import that nothing uses may be there for what loading the module does.
    const isDoubtful = typed.length === 0 && links.some(({ origin }) => origin.name === undefined);
    return { file, replacements, how, cost: typed.length > 0 ? 1 : 0.5, isDoubtful };
  }
  const { script } = search;
  return {
    file,
    replacements,
    how: `which now imports ${names} inside ${listNames(functions)}`,
    // A script that is also imported runs a second time.
    cost: file.path === script?.path ? 100 : 2 + functions.length,
    isDoubtful: script !== undefined && (script.path === next || file === script) && runsWhenImported(script),
  };
}

async function linksTo(codebase: Codebase, file: SourceFile, next: string): Promise<Link[]> {
  const read = await withSyntaxTree(file.path, file.text, (root) =>
    descendantsOf(root, 'type')
      .filter((node) => !ancestorOf(node, ['type']))
      .map(rangeOf),
  );
  const links: Link[] = [];
  for (const statement of await statementsOf(file)) {
    for (const item of statement.timing === 'call' || statement.timing === 'typing' ? [] : statement.names) {
      const { name, alias } = item;
      const origin = statement.from ? { module: statement.from.text, name, alias } : { module: name, alias };
      const loaded = await loadedBy(codebase, file, { start: 0, end: 0, module: origin.module, imported: origin.name });
      if (!loaded.includes(next)) continue;
      const prefix = alias ?? name;
      const all = (await boundUses(file, statement, item.local)).filter(({ start }) =>
        file.text.startsWith(prefix, start),
      );
      const holds = (range: Range, use: Range): boolean => range.start <= use.start && use.end <= range.end;
      const annotations = (read ?? []).filter((range) => all.some((use) => holds(range, use)));
      links.push({
        statement,
        item,
        origin,
        annotations,
        uses: all.filter((use) => !annotations.some((range) => holds(range, use))),
      });
    }
  }
  return links;
}

function isInQuotedAnnotation(file: SourceFile, local: string): boolean {
  return new RegExp(String.raw`(?::|->)\s*[\w.[, ]*["'][\w.[, |]*\b${local}\b`).test(file.text);
}

/** Whether other modules take one of these names from `file`, which must then keep it. */
async function isPassedOn(codebase: Codebase, file: SourceFile, links: readonly Link[]): Promise<boolean> {
  if (file.path.endsWith('__init__.py')) return true;
  for (const { item } of links) {
    if (new RegExp(`__all__[^\\])]*['"]${item.local}['"]`).test(file.text)) return true;
    for (const other of await codebase.mentioning(item.local, file.path)) {
      for (const { module, imported, local } of other.imports) {
        if ((imported === item.local || local === '*') && (await codebase.resolve(other, module)).includes(file.path))
          return true;
      }
    }
  }
  return false;
}

/** A module that takes a name from its own package's `__init__.py` can go to where the name is defined. */
async function importDirectly(
  codebase: Codebase,
  search: SearchPath,
  file: SourceFile,
  links: readonly Link[],
): Promise<Cut | undefined> {
  const lines = new Map<Link, string>();
  for (const link of links) {
    const { module, name } = link.origin;
    const found = name === undefined ? undefined : await codebase.find(file, link.item.local);
    if (
      !found ||
      !found.definition.names.includes(name ?? '') ||
      (await importChain(codebase, found.file.path, file.path))
    )
      return undefined;
    const home = await search.nameFor(file, found.file.path, module.startsWith('.') ? 'relative' : 'absolute');
    if (home === undefined) return undefined;
    lines.set(link, importText({ ...link.origin, module: home }));
  }
  const replacements = [...new Set(links.map(({ statement }) => statement))].flatMap((statement) => {
    const own = links.filter((link) => link.statement === statement);
    return moveOut(
      file,
      statement,
      own.map(({ item }) => item),
      own.map((link) => lines.get(link) ?? ''),
    );
  });
  return {
    file,
    replacements,
    cost: 0,
    how: `which now takes ${listNames(links.map(({ item }) => item.local))} from the defining module, not from the package`,
  };
}

/** Removes the imports from the top of the file. Those that annotations need stay there for a type checker. */
async function takeOut(file: SourceFile, links: readonly Link[], typed: readonly Link[]): Promise<Replacement[]> {
  const statements = await statementsOf(file);
  const guarded = statements.findLast(({ timing }) => timing === 'typing');
  const indent = guarded?.indent ?? /:\r?\n([ \t]+)\S/.exec(file.text)?.[1] ?? '    ';
  const lines = typed.map(({ origin }) => indent + importText(origin)).join('\n');
  const own = [...new Set(links.map(({ statement }) => statement))];
  const isEmptied = (statement: Statement): boolean =>
    statement.names.every((item) => links.some((link) => link.item === item));
  const last = statements.findLast(({ timing }) => timing === 'load');
  const hasFlag = statements.some(({ names }) => names.some(({ local }) => local === 'TYPE_CHECKING'));
  const isAlone = statements.every(
    (statement) => statement.timing !== 'load' || (own.includes(statement) && isEmptied(statement)),
  );
  const needsBlock = typed.length > 0 && !guarded;
  const block = `${isAlone ? 'from typing import TYPE_CHECKING\n\n' : ''}if TYPE_CHECKING:\n${lines}`;
  const replacements = own.flatMap((statement) => {
    const items = links.filter((link) => link.statement === statement).map(({ item }) => item);
    if (!isEmptied(statement)) return moveOut(file, statement, items, []);
    return needsBlock && statement === last
      ? replace(statement, /\n\r?\n$|^$/.test(file.text.slice(0, statement.start)) || isAlone ? block : `\n${block}`)
      : removeLines(file.text, statement);
  });
  if (typed.length === 0 || !last) return replacements;
  if (guarded) replacements.push(insertBelow(file.text, guarded.end, lines));
  else if (!own.includes(last) || !isEmptied(last)) replacements.push(insertBelow(file.text, last.end, `\n${block}`));
  if (needsBlock && !hasFlag && !isAlone) replacements.push(await importFlag(file, statements, last));
  const isLazy = /^from __future__ import .*\bannotations\b/m.test(file.text);
  return isLazy
    ? replacements
    : [...replacements, ...typed.flatMap(({ annotations }) => annotations.map((range) => quote(file, range)))];
}

async function importFlag(file: SourceFile, statements: readonly Statement[], last: Statement): Promise<Replacement> {
  const origin = { module: 'typing', name: 'TYPE_CHECKING' };
  const added = await addImport(file, origin, last.start);
  const first = statements[0]?.start ?? 0;
  // At the very top, the usual place could overlap a statement that is being removed.
  return added.end > added.start || added.start <= first
    ? { start: first, end: first, text: `${importText(origin)}\n\n` }
    : added;
}

function quote(file: SourceFile, range: Range): Replacement {
  const text = file.text.slice(range.start, range.end);
  const mark =
    text.includes('\n') || (text.includes('"') && text.includes("'")) ? '"""' : text.includes('"') ? "'" : '"';
  return replace(range, mark + text + mark);
}
