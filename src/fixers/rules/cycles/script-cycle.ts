import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { functionTypes } from '../../../languages';
import type { ImportStatement } from '../../../languages/imports';
import { childrenOf, descendantsOf, field, holdsRange, rangeOf, type Range } from '../../../languages/nodes';
import { withSyntaxTree } from '../../../languages/syntax';
import { flatMapAsync } from '../../../system/lists';
import { insert, lineStart, removeStatement, replace } from '../edits';
import { blamedSites } from '../imports/script/blamed-sites';
import { exportsOf, hasExport, importedAs, isScript, specifierFor } from '../imports/script/modules';
import { statementText } from '../imports/script/writing';
import { boundUses, importsOfFile, isNamed, sitesIn } from '../imports/sites';
import { chainAfter } from '../imports/uses';
import type { Replacement, Rule, RuleInput } from '../rule';
import { listNames } from '../wording';
import { cutCycle, type Cut } from './cheapest-cut';
import { importChain } from './graph';

const symptoms =
  /before initialization|is not (?:a function|a constructor|iterable)|Class extends value|of undefined|convert undefined/;

/** An import that its module does export, used while that module was still loading. */
export const scriptCycle: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  if (!isScript(file) || !symptoms.test(failure.message)) return undefined;
  for (const site of await blamedSites(input)) {
    const use = site.statement.isTopLevel && (await boundUses(site)).find((other) => other.line === line);
    if (!use) continue;
    const name = site.item.imported === '*' ? chainAfter(file, use)[0] : site.item.imported;
    const cycle = await cycleThrough(input, site.statement, name ?? '');
    if (cycle) return cutCycle(codebase, cycle, (importer, next) => cutImport(codebase, importer, next));
  }
  return undefined;
};

/** The imports that lead back to the failing file, from a module that does export `name`. */
async function cycleThrough(
  { failure, codebase, file }: RuleInput,
  statement: ImportStatement,
  name: string,
): ReturnType<typeof importChain> {
  const home = await codebase.load(file, statement.source.text);
  const cycle = home && home !== file ? await importChain(codebase, home.path, file.path) : undefined;
  const offered = cycle && (await exportsOf(codebase, home));
  if (!offered || (!offered.main && !hasExport(offered, name))) return undefined;
  // An ES module's bindings are live, so there only this message shows a cycle at fault.
  const isLive = offered.isModule && /\.m?js$/.test(file.path);
  return isLive && !/before initialization|Class extends/.test(failure.message) ? undefined : cycle;
}

async function cutImport(codebase: Codebase, file: SourceFile, next: string): Promise<Cut | undefined> {
  const [statement, another] = (await importsOfFile(codebase, file, next)).filter(({ isTopLevel }) => isTopLevel);
  if (!statement || another || statement.kind === 'export' || statement.names.length === 0) return undefined;
  const names = listNames(statement.names.map(({ local }) => local));
  const uses = await flatMapAsync(sitesIn(file, [statement]), boundUses);
  const removal = removeStatement(file.text, statement);
  // An import that nothing uses may be there for what loading the module does.
  const isDoubtful = !statement.names.every(isNamed);
  if (uses.length === 0)
    return { file, replacements: [removal], cost: 0.5, how: `which never uses ${names}`, isDoubtful };
  const direct = await importDirectly(codebase, file, statement, next);
  if (direct) {
    const how = `which now takes ${names} from the defining file, not through ${next}`;
    return { file, replacements: [direct], cost: 0, how };
  }
  // An `import` cannot be put off without making its users asynchronous.
  const deferred = statement.kind === 'require' ? await deferRequire(file, statement, uses) : undefined;
  const how = `which now loads ${names} inside the functions that need it`;
  return deferred && { file, replacements: [removal, ...deferred], cost: 2 + deferred.length, how };
}

/** A file that takes names from an index which lists it can go to where they are defined. */
async function importDirectly(
  codebase: Codebase,
  file: SourceFile,
  statement: ImportStatement,
  index: string,
): Promise<Replacement | undefined> {
  const lines: string[] = [];
  for (const item of statement.names) {
    const home = (await codebase.find(file, item.local))?.file;
    if (!home || home.path === index || (await importChain(codebase, home.path, file.path))) return undefined;
    const imported = importedAs(await exportsOf(codebase, home), item.imported, statement.kind);
    if (imported === undefined) return undefined;
    const module = await specifierFor(codebase, file, home.path, statement.source.text);
    lines.push(statementText(file, statement.kind, [{ ...item, imported }], module));
  }
  return replace(statement, lines.join('\n'));
}

/** Repeats a `require` at the start of the outermost functions that hold its uses. Undefined when one lies in none. */
async function deferRequire(
  file: SourceFile,
  statement: ImportStatement,
  uses: readonly Range[],
): Promise<Replacement[] | undefined> {
  const text = file.text.slice(statement.start, statement.end);
  return withSyntaxTree(file.path, file.text, (root) => {
    const bodies = descendantsOf(root, ...functionTypes)
      .flatMap((node) => field(node, 'body') ?? [])
      .filter(({ type }) => type === 'statement_block');
    const starts = new Set<number>();
    for (const use of uses) {
      const [first] = childrenOf(bodies.find((body) => holdsRange(rangeOf(body), use)));
      if (!first) return undefined;
      starts.add(first.startIndex);
    }
    return [...starts].map((start) => {
      const lead = file.text.slice(lineStart(file.text, start), start);
      return insert(start, lead.trim() === '' ? `${text}\n${lead}` : `${text.replace(/;$/, '')}; `);
    });
  });
}
