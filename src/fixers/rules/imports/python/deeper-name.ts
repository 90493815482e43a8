import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { lookupsNamed } from '../../code/lookups';
import { insertBefore } from '../../code/node-edits';
import { edit } from '../../edits';
import { missesOf } from '../../members/find-miss';
import { moduleMembers } from '../../members/modules';
import { answer } from '../../options';
import { isPython, readMessage, type FileEdit, type Rule, type RuleAnswer } from '../../rule';
import { closestName } from '../../spelling/closest';
import { isSideFile } from '../side-files';
import { standardModulesWith } from './known-imports';
import { moduleNameOf } from './module-names';
import { isListedInAll } from './project-modules';
import { addImport, type ImportOrigin } from './writing';

const messages = [/^module '(?<module>[\w.]+)' has no attribute '(?<name>\w+)'/];

/** A name is asked of a package, and lives in one of its modules: `os.exists` for `os.path.exists`. */
export const deeperName: Rule = async (input) => {
  const { failure, codebase, flow, file } = input;
  const { module, name } = readMessage(failure, messages);
  if (!isPython(file) || module === undefined || name === undefined) return undefined;
  const homes = await modulesOffering(codebase, file, module, name);
  const passedOn =
    homes.length === 1 ? await passOn(codebase, file, module, { module: homes[0] ?? '', name }) : undefined;
  if (passedOn) return passedOn;
  const [miss] = homes.length > 0 ? await missesOf(input) : [];
  const code = await flow.trees.of(file);
  if (miss?.lookup.form !== 'dot' || !code) return undefined;
  const receiver = miss.lookup.receiver.text;
  const { names = [] } = (await moduleMembers(codebase, file, module)) ?? {};
  const hasRival = closestName({ name, role: 'value', source: file }, names) !== undefined;
  const bindingIn = ({ imports }: SourceFile): string | undefined =>
    imports.find(({ local }) => local === receiver.split('.')[0])?.module.split('.')[0];

  const editsFor = async (home: string): Promise<FileEdit[]> => {
    const edits: FileEdit[] = [];
    for (const other of await flow.trees.mentioning(code, name)) {
      const lookups = lookupsNamed(other, name).filter(
        (item) => item.form === 'dot' && item.receiver.text === receiver,
      );
      const [first] = lookups;
      if (!first || bindingIn(other.file) !== bindingIn(file)) continue;
      edits.push(...lookups.map(({ nameNode }) => insertBefore(nameNode, `${home.slice(module.length + 1)}.`)));
      // Only `os` loads its inner module by itself.
      if (home !== 'os.path' && !other.file.imports.some((item) => item.module === home))
        edits.push(edit(other.file, addImport(other.file, { module: home }, first.node.startIndex)));
    }
    return edits;
  };
  return answer(
    `\`${module}\` has no \`${name}\``,
    homes.map((home) => ({
      label: `Use \`${home}.${name}\``,
      reason: `it is in \`${home}\``,
      sure: !hasRival,
      edits: () => editsFor(home),
    })),
  );
};

/** A package that lists the name in `__all__` means to offer it, and only lacks the import. */
async function passOn(codebase: Codebase, file: SourceFile, module: string, origin: ImportOrigin): Promise<RuleAnswer> {
  const own = await codebase.load(file, module);
  if (!own || !isListedInAll(own, origin.name ?? '')) return undefined;
  const isRelative = own.imports.some((item) => item.module.startsWith('.'));
  const written = { ...origin, module: isRelative ? origin.module.slice(module.length) : origin.module };
  return {
    rootCause: `\`${module}\` lists \`${origin.name}\` in \`__all__\`, but does not import it from \`${origin.module}\`.`,
    edits: [edit(own, addImport(own, written, own.text.length))],
  };
}

async function modulesOffering(codebase: Codebase, file: SourceFile, module: string, name: string): Promise<string[]> {
  const [own] = await codebase.resolve(file, module);
  if (own === undefined) return standardModulesWith(name).filter((other) => other.startsWith(`${module}.`));
  const folder = own.replace(/__init__\.py$/, '');
  // Inside the package, another import could close a cycle.
  if (folder === own || file.path.startsWith(folder)) return [];
  return (await codebase.defining(name, file.path))
    .map((found) => found.file.path)
    .filter((path) => path.startsWith(folder) && path !== own && !isSideFile(path))
    .map((path) => `${module}.${moduleNameOf(path, folder)}`);
}
