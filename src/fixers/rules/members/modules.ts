import path from 'node:path';
import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { listFiles } from '../../../files/listing';
import { withSyntaxTree } from '../../../languages/syntax';
import { exportsIn } from '../code/exports';
import { identifierPattern } from '../code/syntax';
import { knownLanguageOf } from '../code/trees';
import { isPython } from '../rule';
import { isCallable } from '../scopes/javascript';
import { topLevelNames } from '../scopes/occurrences';
import type { KnownName } from '../spelling/closest';
import { joinMembers, listedMembers, unknownMembers, type Members } from './members';

const longestReexportChain = 4;

/** What `module`, imported in `file`, offers. Undefined for a module that is neither the project's nor a standard one. */
export async function moduleMembers(
  codebase: Codebase,
  file: SourceFile,
  module: string,
  depth = 0,
): Promise<Members | undefined> {
  const target = await codebase.load(file, module);
  if (target) return membersOfModuleFile(codebase, target, depth);
  const names = knownLanguageOf(file)?.membersOfModule(module);
  return names && listedMembers(names);
}

export async function membersOfModuleFile(codebase: Codebase, target: SourceFile, depth = 0): Promise<Members> {
  const parts = [isPython(target) ? await pythonNames(codebase, target) : await scriptExports(target)];
  for (const item of target.imports.filter(({ local }) => local === '*')) {
    const passedOn =
      depth < longestReexportChain ? await moduleMembers(codebase, target, item.module, depth + 1) : undefined;
    parts.push(passedOn ?? unknownMembers);
  }
  return joinMembers(parts);
}

async function pythonNames(codebase: Codebase, file: SourceFile): Promise<Members> {
  const names: KnownName[] = (await topLevelNames(file)).map(({ name, binding }) => ({
    name,
    callable: binding?.callable,
  }));
  if (path.posix.basename(file.path) === '__init__.py') {
    const folder = file.path.slice(0, -'__init__.py'.length);
    const inside = (await listFiles(codebase.project)).files.filter((other) => other.startsWith(folder));
    const modules = inside.flatMap(
      (other) => /^(\w+)(?:\.py|\/__init__\.py)$/.exec(other.slice(folder.length))?.[1] ?? [],
    );
    names.push(...modules.map((name) => ({ name })));
  }
  return { names, complete: !/^def __getattr__|\bglobals\(\)/m.test(file.text) };
}

async function scriptExports(file: SourceFile): Promise<Members> {
  const members = await withSyntaxTree(file.path, file.text, (root) => {
    const exported = exportsIn(root);
    // `export default` gives no name to import, but `exports.default` is a member like any other.
    const named = exported.filter(({ value }) => value?.parent?.type !== 'export_statement');
    const names = named.flatMap(({ name, value }) =>
      // A key that is no identifier cannot be imported by name.
      name === undefined ? [] : { name, callable: isCallable(value), onlyRival: !identifierPattern.test(name) },
    );
    return { names, complete: exported.every(({ name }) => name !== undefined) };
  });
  return members ?? unknownMembers;
}
