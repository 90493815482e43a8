import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { importChain } from '../../cycles/graph';
import { isPython, readMessage, type FileEdit, type Rule } from '../../rule';
import { answer, edit, type Option } from '../answers';
import type { ImportTarget } from '../target';
import { correctModule, mentionsIn, namesWanted, type Mention } from './mentions';
import { targetsOf } from './module-targets';
import { provides } from './project-modules';
import { moduleKey, SearchPath, stemOf } from './search-path';
import { needsOtherCommand } from './start-up';
import { splitModule, statementAt, statementsOf } from './statements';

const messages = [
  /^No module named '(?<missing>[^']+)'/,
  /^attempted relative import (?<relative>with no known|beyond)/,
];

/** A module that is misspelt, moved or renamed, lacks part of its package, or is named relatively where it cannot be. */
export const pythonModulePath: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { missing, relative } = readMessage(failure, messages);
  const statement = isPython(file) && (missing ?? relative) ? await statementAt(file, line) : undefined;
  const isNamed = ({ module }: Mention): boolean => module.startsWith('.') || `${module}.`.startsWith(`${missing}.`);
  const mention = statement && mentionsIn(file, statement).find(isNamed);
  // A package that fails on a missing dependency of its own is not misspelt.
  if (!mention || (failure.frames.at(-1)?.library && !failure.frames.at(-1)?.file.includes('importlib')))
    return undefined;
  const search = await SearchPath.of(input);
  if (await needsOtherCommand(codebase, search, file, mention.module)) return undefined;
  if (relative && search.script && /^\.(?!\.)/.test(mention.module) && isBeside(file.path, search.script.path)) {
    const isThere = mention.module === '.' || (await codebase.resolve(file, mention.module)).length > 0;
    const rootCause = `${search.script.path} is run as a script, so it and its neighbours are in no package: they import each other by name, with no dot.`;
    if (isThere) return { rootCause, edits: await dropDots(codebase, search.script) };
  }

  const targets = await targetsOf(codebase, mention, missing ?? '', relative !== undefined);
  const options = await optionsFor(codebase, search, mention, targets);
  const problem = relative
    ? `The relative import \`${mention.module}\` reaches outside any package`
    : `There is no module \`${mention.module}\``;
  return answer(`${problem} from ${file.path}`, options);
};

async function optionsFor(
  codebase: Codebase,
  search: SearchPath,
  mention: Mention,
  targets: readonly ImportTarget[],
): Promise<Option[]> {
  const options: Option[] = [];
  for (const target of targets) {
    const meant = await nameOf(search, mention, target);
    if (meant === undefined || meant === mention.module) continue;

    const where =
      'path' in target
        ? `${target.path} is imported as \`${meant || path.posix.dirname(target.path)}\``
        : `the module is \`${meant}\``;
    options.push({
      label: `Import \`${meant}\``,
      reason: meant === '' ? 'a script imports its neighbours by name' : where,
      sure: target.sure,
      edits: () => correctAll(codebase, search, mention, target),
    });
  }
  return options;
}

const isBeside = (first: string, second: string): boolean => path.posix.dirname(first) === path.posix.dirname(second);

/** Makes absolute the relative imports of a script, and of the neighbours that it loads. */
async function dropDots(codebase: Codebase, script: SourceFile): Promise<FileEdit[]> {
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning('from .', script.path, /\bfrom \./)) {
    if (!isBeside(file.path, script.path) || !(await importChain(codebase, script.path, file.path))) continue;
    for (const mention of (await statementsOf(file)).flatMap((statement) => mentionsIn(file, statement))) {
      if (/^\.(?!\.)/.test(mention.module))
        edits.push(edit(file, ...(await correctModule(mention, mention.module.slice(1)))));
    }
  }
  return edits;
}

async function nameOf(
  search: SearchPath,
  { file, module }: Mention,
  target: ImportTarget,
): Promise<string | undefined> {
  if ('module' in target) return target.module;
  if (stemOf(target.path) === stemOf(path.posix.join(search.roots[0] ?? '', '__init__.py')) && /^\.+$/.test(module))
    return '';
  return search.nameFor(
    file,
    target.path,
    module.startsWith('.') ? 'relative' : module.includes('.') ? 'absolute' : undefined,
  );
}

/** Corrects the failing mention, and every other that names the same missing module. */
async function correctAll(
  codebase: Codebase,
  search: SearchPath,
  failing: Mention,
  target: ImportTarget,
): Promise<FileEdit[]> {
  const key = moduleKey(failing.file, failing.module, search);
  const { last } = splitModule(failing.module);
  const others =
    last === ''
      ? []
      : await codebase.mentioning(last, failing.file.path, new RegExp(`(?:from|import) .*\\b${last}\\b`));
  const edits: FileEdit[] = [];
  for (const file of new Set([failing.file, ...others])) {
    // A script in another folder has other neighbours, and may find the module among them.
    const isApart = path.posix.dirname(file.path) !== path.posix.dirname(failing.file.path);
    for (const mention of (await statementsOf(file)).flatMap((statement) => mentionsIn(file, statement))) {
      const isRelative = mention.module.startsWith('.');
      if (isRelative !== failing.module.startsWith('.') && (await codebase.resolve(file, mention.module)).length > 0)
        continue;
      if (moduleKey(file, mention.module, search) !== key) continue;
      if (file !== failing.file) {
        const [found] = await codebase.resolve(file, mention.module);
        const isScript = !isRelative && /^if __name__/m.test(file.text) && file.path !== search.script?.path;
        if (found !== undefined && path.posix.dirname(found) === path.posix.dirname(file.path) && (isApart || isScript))
          continue;
        if ('path' in target && !(await provides(codebase, target.path, await namesWanted(mention)))) continue;
      }
      const meant = await nameOf(search, mention, target);
      if (meant !== undefined && meant !== mention.module)
        edits.push(edit(file, ...(await correctModule(mention, meant))));
    }
  }
  return edits;
}
