import { importChain } from '../../cycles/graph';
import { edit } from '../../edits';
import { isPython, readMessage, type Rule } from '../../rule';
import { importMissing, type Addition, type MissingName } from '../missing-import';
import { deferImports } from './defer-imports';
import { importCandidates, type ImportCandidate } from './import-candidates';
import { standardNames } from './known-imports';
import { SearchPath } from './search-path';
import { addImport, importBelow, importText } from './writing';

/** An undefined name that the standard library, a usual alias or another module of the project provides. */
export const missingPythonImport: Rule = async (input) => {
  const { name } = readMessage(input.failure, [/^(?:global )?name '(?<name>[^']+)' is not defined/]);
  if (name === undefined || !isPython(input.file)) return undefined;
  const search = await SearchPath.of(input);
  // Most files that mention the name import it.
  const mayLack = new RegExp(String.raw`^(?![^]*\bimport\b.*(?:\b${name}\b|\*))[^]*?(?<![\w.])${name}\b`);
  return importMissing(input, name, mayLack, async (missing) =>
    Promise.all((await importCandidates(missing, search)).map((candidate) => additionOf(missing, candidate))),
  );
};

/** An import that would close a cycle goes into the functions that need it. */
async function additionOf(
  { codebase, file, uses }: MissingName,
  { origin, path, sure }: ImportCandidate,
): Promise<Addition> {
  const replacements =
    path !== undefined && (await importChain(codebase, path, file.path))
      ? (await deferImports(file, [{ origin, uses }]))?.replacements
      : [addImport(file, origin, uses[0]?.start ?? 0)];
  const text = importText(origin);
  return { key: path ?? text, text, sure, edits: replacements ? [{ file, replacements }] : [] };
}

/** `import urllib` and then `urllib.parse`: importing a package does not load the modules in it. */
export const missingSubmodule: Rule = async ({ failure, codebase, file }) => {
  const { parent, name } = readMessage(failure, [/^module '(?<parent>[\w.]+)' has no attribute '(?<name>\w+)'/]);
  const module = `${parent}.${name}`;
  if (parent === undefined || !file.text.includes(`${module}.`)) return undefined;
  const plain = file.importStatements.filter(({ kind }) => kind === 'module');
  const statement = plain.find(({ source, names }) => !names[0]?.alias && `${source.text}.`.startsWith(`${parent}.`));
  if (!statement || plain.some(({ source }) => source.text === module)) return undefined;
  const deeper = new RegExp(`${module}\\.\\w+`).exec(file.text)?.[0] ?? module;
  const meant = standardNames(deeper) ? deeper : module;
  if (!standardNames(meant) && !(await codebase.load(file, meant))) return undefined;
  return {
    rootCause: `Importing \`${parent}\` does not load the module \`${meant}\`: it needs \`import ${meant}\`.`,
    edits: [edit(file, importBelow(file, statement, meant))],
  };
};
