import type { Codebase, SourceFile } from '../../../context/code/codebase';
import type { ImportStatement } from '../../../languages/imports';
import { ancestorOf, descendantsOf, holdsRange, rangeOf, type Range } from '../../../languages/nodes';
import { withSyntaxTree } from '../../../languages/syntax';
import { indentAt, insert, insertBelow, replace } from '../edits';
import { deferImports } from '../imports/python/defer-imports';
import { isListedInAll, runsWhenImported } from '../imports/python/project-modules';
import type { SearchPath } from '../imports/python/search-path';
import {
  addImport,
  importOrigin,
  importText,
  moveOut,
  type ImportMove,
  type ImportOrigin,
} from '../imports/python/writing';
import { importedUses, sitesIn, type ImportSite } from '../imports/sites';
import type { Replacement } from '../rule';
import { listNames } from '../wording';
import type { Cut } from './cheapest-cut';
import { importChain, isEager, loadedBy } from './graph';

/** An imported name that loads the next file of the cycle. */
interface CycleImport extends ImportSite {
  readonly origin: ImportOrigin;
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
  if (links.length === 0 || links.some(({ statement, item }) => !statement.isTopLevel || item.local === '*'))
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
  const replacements = [...deferred.replacements, ...takeOut(file, links, typed)];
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

async function linksTo(codebase: Codebase, file: SourceFile, next: string): Promise<CycleImport[]> {
  const types = await withSyntaxTree(file.path, file.text, (root) =>
    descendantsOf(root, 'type')
      .filter((node) => !ancestorOf(node, ['type']))
      .map(rangeOf),
  );
  const links: CycleImport[] = [];
  for (const site of sitesIn(file).filter(({ statement }) => isEager(file, statement))) {
    const origin = importOrigin(site);
    const loaded = await loadedBy(codebase, file, { ...site.statement.lines, ...origin, imported: origin.name });
    if (!loaded.includes(next)) continue;
    const all = await importedUses(site);
    const annotations = (types ?? []).filter((range) => all.some((use) => holdsRange(range, use)));
    const uses = all.filter((use) => !annotations.some((range) => holdsRange(range, use)));
    links.push({ ...site, origin, annotations, uses });
  }
  return links;
}

function isInQuotedAnnotation(file: SourceFile, local: string): boolean {
  return new RegExp(String.raw`(?::|->)\s*[\w.[, ]*["'][\w.[, |]*\b${local}\b`).test(file.text);
}

/** Whether other modules take one of these names from `file`, which must then keep it. */
async function isPassedOn(codebase: Codebase, file: SourceFile, links: readonly CycleImport[]): Promise<boolean> {
  if (file.path.endsWith('__init__.py')) return true;
  for (const { item } of links) {
    if (isListedInAll(file, item.local)) return true;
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
  links: readonly CycleImport[],
): Promise<Cut | undefined> {
  const moves: ImportMove[] = [];
  for (const link of links) {
    const { origin, item } = link;
    const found = await codebase.find(file, item.local);
    if (!found?.definition.names.includes(item.imported)) return undefined;
    const module = await search.nameFor(file, found.file.path, origin.module);
    if (module === undefined || (await importChain(codebase, found.file.path, file.path))) return undefined;
    moves.push({ ...link, to: { ...origin, module } });
  }
  const how = `which now takes ${listNames(links.map(({ item }) => item.local))} from the defining module, not from the package`;
  return { file, replacements: moveOut(moves), cost: 0, how };
}

/** Removes the imports from the top of the file. Those that annotations need stay there for a type checker. */
function takeOut(file: SourceFile, links: readonly CycleImport[], typed: readonly CycleImport[]): Replacement[] {
  const last = file.importStatements.findLast(({ isTopLevel }) => isTopLevel);
  if (typed.length === 0 || !last) return moveOut(links);
  const isLazy = /^from __future__ import .*\bannotations\b/m.test(file.text);
  const quoted = isLazy ? [] : typed.flatMap(({ annotations }) => annotations.map((range) => quote(file, range)));
  const guarded = file.importStatements.findLast(({ isForTypes }) => isForTypes);
  const indent = guarded ? indentAt(file.text, guarded.start) : (/:\r?\n([ \t]+)\S/.exec(file.text)?.[1] ?? '    ');
  const lines = typed.map(({ origin }) => indent + importText(origin)).join('\n');
  if (guarded) return [...moveOut(links), insertBelow(file.text, guarded.end, lines), ...quoted];

  // A new block follows the last import, or takes its place.
  const block = `if TYPE_CHECKING:\n${lines}`;
  const kept = sitesIn(file).filter(
    ({ statement, item }) => statement.isTopLevel && !links.some((link) => link.item === item),
  );
  const isLast = ({ statement }: ImportSite): boolean => statement.start === last.start;
  const earlier = moveOut(links.filter((link) => !isLast(link)));
  if (kept.length === 0) return [...earlier, replace(last, `from typing import TYPE_CHECKING\n\n${block}`), ...quoted];
  const gap = /\n\r?\n$|^$/.test(file.text.slice(0, last.start)) ? '' : '\n';
  const placed = kept.some(isLast)
    ? [...moveOut(links), insertBelow(file.text, last.end, `\n${block}`)]
    : [...earlier, replace(last, gap + block)];
  return [...placed, ...importFlag(file, last), ...quoted];
}

function importFlag(file: SourceFile, last: ImportStatement): Replacement[] {
  if (file.imports.some(({ local }) => local === 'TYPE_CHECKING')) return [];
  const origin = { module: 'typing', name: 'TYPE_CHECKING' };
  const added = addImport(file, origin, last.start);
  const first = file.importStatements[0]?.start ?? 0;
  // At the very top, the usual place could overlap a statement that is being removed.
  return [added.end > added.start || added.start <= first ? insert(first, `${importText(origin)}\n\n`) : added];
}

function quote(file: SourceFile, range: Range): Replacement {
  const text = file.text.slice(range.start, range.end);
  const mark =
    text.includes('\n') || (text.includes('"') && text.includes("'")) ? '"""' : text.includes('"') ? "'" : '"';
  return replace(range, mark + text + mark);
}
