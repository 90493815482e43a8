import { provides } from '../imports/python/project-modules';
import { SearchPath } from '../imports/python/search-path';
import { isPython, readMessage, type Rule, type RuleInput } from '../rule';
import { cutCycle } from './cheapest-cut';
import { importChain } from './graph';
import { cutPythonImport } from './python-cut';

// Python 3.13 leaves out "partially initialized" for a module beside the script, so the code has to show the cycle.
const messages = [
  /^cannot import name '(?<name>\w+)' from (?:partially initialized module )?'(?<module>[\w.]+)'/,
  /^(?:partially initialized )?module '(?<module>[\w.]+)'(?: from '[^']*')? has no attribute '(?<name>\w+)'/,
  /^cannot access submodule '(?<name>\w+)' of module '(?<module>[\w.]+)'/,
];

/** A name that its module has, asked for while that module is still loading. */
export const pythonCycle: Rule = async (input) => {
  const { failure, codebase, file } = input;
  const { module, name } = readMessage(failure, messages);
  if (module === undefined || name === undefined || !isPython(file)) return undefined;
  const [inner] = await codebase.resolve(file, `${module}.${name}`);
  const [outer] = await codebase.resolve(file, module);
  const loading = inner ?? outer;
  if (loading === undefined || loading === file.path || (!inner && !(await provides(codebase, loading, [name]))))
    return undefined;
  const cycle = (await cycleInTraceback(input, loading)) ?? (await importChain(codebase, loading, file.path));
  if (!cycle) return undefined;
  const search = await SearchPath.of(input);
  return cutCycle(codebase, cycle, (importer, next) =>
    cutPythonImport(codebase, search, importer, next, importer.path === file.path),
  );
};

/** The modules that were loading, from the unfinished one inwards. */
async function cycleInTraceback({ frames }: RuleInput, loading: string): Promise<string[] | undefined> {
  const paths = (await frames()).filter((frame) => frame.function === '<module>').map(({ file }) => file.path);
  const start = paths.indexOf(loading);
  return start > 0 ? paths.slice(0, start + 1).reverse() : undefined;
}
