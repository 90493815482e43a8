import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { importChain } from '../../cycles/graph';
import { isPython, readMessage, type FileEdit, type Rule } from '../../rule';
import { answer, edit, insertBelow, type Option } from '../answers';
import { isOutOfReach, undefinedUses } from '../uses';
import { standardModuleHas } from './known-imports';
import { sourcesOf, type Source, type Wanted } from './origins';
import { SearchPath } from './search-path';
import { statementsOf } from './statements';
import { addImport, deferImports, importText } from './writing';

/** An undefined name that the standard library, a usual alias or another module of the project provides. */
export const missingPythonImport: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { name } = readMessage(failure, [/^(?:global )?name '(?<name>[^']+)' is not defined/]);
  if (name === undefined || !isPython(file) || (await isOutOfReach(file, name, line))) return undefined;
  const uses = await undefinedUses(file, name);
  if (uses.length === 0) return undefined;
  const wanted = { codebase, search: await SearchPath.of(input), file, name, uses };
  const options: Option[] = [];
  for (const source of await sourcesOf(wanted)) {
    const text = `\`${importText(source.origin)}\``;
    const own = await importInto(wanted, source);
    const change = async (): Promise<{ edits: FileEdit[] }> => ({
      edits: [...own, ...(await elsewhere(wanted, source))],
    });
    if (own.length > 0) options.push({ label: `Add ${text}`, reason: `it needs ${text}`, sure: source.sure, change });
  }
  return answer(`\`${name}\` is used in ${file.path} but never imported`, options);
};

/** An import that would close a cycle goes into the functions that need it. */
async function importInto({ codebase, file, uses }: Wanted, { origin, path }: Source): Promise<FileEdit[]> {
  if (path === undefined || !(await importChain(codebase, path, file.path))) {
    return [edit(file, await addImport(file, origin, uses[0]?.start ?? 0))];
  }
  const deferred = await deferImports(file, [{ origin, uses }]);
  return deferred ? [edit(file, ...deferred.replacements)] : [];
}

/** The same import in the other files that lack it. */
async function elsewhere(first: Wanted, source: Source): Promise<FileEdit[]> {
  const { codebase, name } = first;
  const edits: FileEdit[] = [];
  for (const file of await filesLacking(codebase, first.file, name)) {
    const uses = await undefinedUses(file, name);
    if (!uses[0] || (await isOutOfReach(file, name, uses[0].line))) continue;
    const wanted = { ...first, file, uses };
    const sure = (await sourcesOf(wanted)).filter((other) => other.sure);
    const isSame = ({ path, origin }: Source): boolean =>
      path ? path === source.path : importText(origin) === importText(source.origin);
    if (sure[0] && sure.every(isSame)) edits.push(...(await importInto(wanted, sure[0])));
  }
  return edits;
}

async function filesLacking(codebase: Codebase, near: SourceFile, name: string): Promise<SourceFile[]> {
  // Most files that mention the name import it, and need no parsing.
  const pattern = new RegExp(String.raw`^(?![^]*\bimport\b.*(?:\b${name}\b|\*))[^]*?(?<![\w.])${name}\b`);
  return (await codebase.mentioning(name, near.path, pattern)).filter(
    ({ path }) => path !== near.path && !path.includes('.ipynb.'),
  );
}

/** `import urllib` and then `urllib.parse`: importing a package does not load the modules in it. */
export const missingSubmodule: Rule = async ({ failure, codebase, file }) => {
  const { parent, name } = readMessage(failure, [/^module '(?<parent>[\w.]+)' has no attribute '(?<name>\w+)'/]);
  const module = `${parent}.${name}`;
  if (parent === undefined || !file.text.includes(`${module}.`)) return undefined;
  const statements = (await statementsOf(file)).filter(({ from }) => !from);
  const statement = statements.find(({ names }) =>
    names.some((item) => !item.alias && `${item.name}.`.startsWith(`${parent}.`)),
  );
  if (!statement || statements.some(({ names }) => names.some((item) => item.name === module))) return undefined;
  const inner = new RegExp(`${module}\\.(\\w+)`).exec(file.text)?.[1] ?? '';
  const isDeeper = standardModuleHas(`${module}.${inner}`, []) !== undefined;
  const meant = isDeeper ? `${module}.${inner}` : module;
  if (standardModuleHas(meant, []) === undefined && (await codebase.resolve(file, meant)).length === 0)
    return undefined;
  return {
    rootCause: `Importing \`${parent}\` does not load the module \`${meant}\`: it needs \`import ${meant}\`.`,
    ...edit(file, insertBelow(file.text, statement.end, `${statement.indent}import ${meant}`)),
  };
};
