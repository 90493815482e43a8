import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { functionTypes } from '../../../languages';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import { withSyntaxTree } from '../../../languages/syntax';
import { insert, lineStart, removeLines, replace, type Range } from '../imports/answers';
import { exportsOf, hasExport, importedAs, specifierFor } from '../imports/script/modules';
import { importsOf, isScript, type ScriptImport } from '../imports/script/statements';
import { statementText } from '../imports/script/writing';
import { boundUses, chainAfter } from '../imports/uses';
import type { Replacement, Rule, RuleInput } from '../rule';
import { listNames } from '../spelling/weigh';
import { cutCycle, type Cut } from './cheapest-cut';
import { importChain } from './graph';

const symptoms =
  /before initialization|is not (?:a function|a constructor|iterable)|Class extends value|of undefined|convert undefined/;

/** An import that its module does export, used while that module was still loading. */
export const scriptCycle: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  if (!isScript(file) || !symptoms.test(failure.message)) return undefined;
  const named = /^Cannot access '(.+)' before|^(.+) is not (?:a function|a constructor|iterable)/.exec(failure.message);
  const words = (named?.[1] ?? named?.[2])?.split(/[^\w$]+/);
  for (const statement of (await importsOf(file)).filter(({ isTopLevel }) => isTopLevel)) {
    for (const { imported, local } of statement.bindings) {
      const use = (await boundUses(file, statement, local)).find((other) => other.line === line);
      if (!use || (words && !words.includes(local) && !words.includes(imported))) continue;
      const name = imported === '*' ? chainAfter(file, use)[0] : imported;
      const cycle = await cycleThrough(input, statement, name ?? '');
      if (cycle) return cutCycle(codebase, cycle, (importer, next) => cutImport(codebase, importer, next));
    }
  }
  return undefined;
};

/** The imports that lead back to the failing file, from a module that does export `name`. */
async function cycleThrough(
  { failure, codebase, file }: RuleInput,
  statement: ScriptImport,
  name: string,
): ReturnType<typeof importChain> {
  const home = await codebase.load(file, statement.source.text);
  const cycle = home && home !== file ? await importChain(codebase, home.path, file.path) : undefined;
  if (!home || !cycle) return undefined;
  const offered = await exportsOf(codebase, home);
  if (!offered.main && !hasExport(offered, name)) return undefined;
  // An ES module's bindings are live, so there only this message shows a cycle at fault.
  const isLive = offered.isModule && /\.m?js$/.test(file.path);
  return isLive && !/before initialization|Class extends/.test(failure.message) ? undefined : cycle;
}

async function cutImport(codebase: Codebase, file: SourceFile, next: string): Promise<Cut | undefined> {
  const links: ScriptImport[] = [];
  for (const statement of await importsOf(file)) {
    if (statement.isTopLevel && (await codebase.resolve(file, statement.source.text)).includes(next))
      links.push(statement);
  }
  const [statement, another] = links;
  if (!statement || another || statement.kind === 'export' || statement.bindings.length === 0) return undefined;
  const names = listNames(statement.bindings.map(({ local }) => local));
  const uses = (await Promise.all(statement.bindings.map(({ local }) => boundUses(file, statement, local)))).flat();
  const removal = removeLines(file.text, statement);
  if (uses.length === 0) return { file, replacements: [removal], cost: 0.5, how: `which never uses ${names}` };
  const direct = await importDirectly(codebase, file, statement, next);
  if (direct)
    return {
      file,
      replacements: [direct],
      cost: 0,
      how: `which now takes ${names} from the defining file, not through ${next}`,
    };
  // An `import` cannot be put off without making its users asynchronous.
  const deferred = statement.kind === 'require' ? await deferRequire(file, statement, uses) : undefined;
  return (
    deferred && {
      file,
      replacements: [removal, ...deferred],
      cost: 2 + deferred.length,
      how: `which now loads ${names} inside the functions that need it`,
    }
  );
}

/** A file that takes names from an index which lists it can go to where they are defined. */
async function importDirectly(
  codebase: Codebase,
  file: SourceFile,
  statement: ScriptImport,
  index: string,
): Promise<Replacement | undefined> {
  const lines: string[] = [];
  for (const binding of statement.bindings) {
    const home = (await codebase.find(file, binding.local))?.file;
    if (!home || home.path === index || (await importChain(codebase, home.path, file.path))) return undefined;
    const imported = importedAs(await exportsOf(codebase, home), binding.imported, statement.kind);
    if (imported === undefined) return undefined;
    const module = await specifierFor(codebase, file, home.path, statement.source.text);
    lines.push(statementText(file, statement.kind, [{ ...binding, imported }], module));
  }
  return replace(statement, lines.join('\n'));
}

/** Repeats a `require` at the start of the outermost functions that hold its uses. Undefined when one lies in none. */
async function deferRequire(
  file: SourceFile,
  statement: ScriptImport,
  uses: readonly Range[],
): Promise<Replacement[] | undefined> {
  const text = file.text.slice(statement.start, statement.end);
  return withSyntaxTree(file.path, file.text, (root) => {
    const bodies = descendantsOf(root, ...functionTypes)
      .flatMap((node) => field(node, 'body') ?? [])
      .filter(({ type }) => type === 'statement_block');
    const starts = new Set<number>();
    for (const { start, end } of uses) {
      const [first] = childrenOf(bodies.find((body) => body.startIndex <= start && end <= body.endIndex));
      if (!first) return undefined;
      starts.add(first.startIndex);
    }
    return [...starts].map((start) => {
      const lead = file.text.slice(lineStart(file.text, start), start);
      return insert(start, lead.trim() === '' ? `${text}\n${lead}` : `${text.replace(/;$/, '')}; `);
    });
  });
}
