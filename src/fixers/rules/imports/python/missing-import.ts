import { importChain } from '../../cycles/graph';
import { isPython, readMessage, type FileEdit, type Rule } from '../../rule';
import { answer, edit, insertBelow, type Option } from '../answers';
import { wantedElsewhere, wantedIn, type Wanted } from '../uses';
import { standardModuleHas } from './known-imports';
import { sourcesOf, type Source } from './origins';
import { SearchPath } from './search-path';
import { statementsOf } from './statements';
import { addImport, deferImports, importText } from './writing';

/** An undefined name that the standard library, a usual alias or another module of the project provides. */
export const missingPythonImport: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { name } = readMessage(failure, [/^(?:global )?name '(?<name>[^']+)' is not defined/]);
  const wanted = name !== undefined && isPython(file) && (await wantedIn(codebase, file, name, line));
  if (!wanted) return undefined;
  const search = await SearchPath.of(input);
  const options: Option[] = [];
  for (const source of await sourcesOf(wanted, search)) {
    const text = `\`${importText(source.origin)}\``;
    const own = await importInto(wanted, source);
    const edits = async (): Promise<FileEdit[]> => [...own, ...(await elsewhere(wanted, search, source))];
    if (own.length > 0) options.push({ label: `Add ${text}`, reason: `it needs ${text}`, sure: source.sure, edits });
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
async function elsewhere(first: Wanted, search: SearchPath, source: Source): Promise<FileEdit[]> {
  const { name } = first;
  // Most files that mention the name import it, and need no parsing.
  const pattern = new RegExp(String.raw`^(?![^]*\bimport\b.*(?:\b${name}\b|\*))[^]*?(?<![\w.])${name}\b`);
  const edits: FileEdit[] = [];
  for (const wanted of (await wantedElsewhere(first, pattern)).filter(({ file }) => !file.path.includes('.ipynb.'))) {
    const sure = (await sourcesOf(wanted, search)).filter((other) => other.sure);
    const isSame = ({ path, origin }: Source): boolean =>
      path ? path === source.path : importText(origin) === importText(source.origin);
    if (sure[0] && sure.every(isSame)) edits.push(...(await importInto(wanted, sure[0])));
  }
  return edits;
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
    edits: [edit(file, insertBelow(file.text, statement.end, `${statement.indent}import ${meant}`))],
  };
};
