import { importChain } from '../../cycles/graph';
import { placed, readMessage, type ProjectInput, type ProjectRule, type Rule } from '../../rule';

/** Like `placed`, and also runs at the import that a failure with no frame is about, as `python -m` prints one. */
export function atImporter(rule: Rule): ProjectRule {
  return async (input) => placed(rule)(input.file ? input : { ...input, ...(await findImporter(input)) });
}

async function findImporter({ failure, codebase }: ProjectInput): Promise<Pick<ProjectInput, 'file' | 'line'>> {
  const { name, printed } = readMessage(failure, [
    /^cannot import name '(?<name>\w+)' from .*\((?<printed>[^()]+__init__\.py)\)/,
  ]);
  if (name === undefined || printed === undefined) return {};
  for (const file of await codebase.mentioning(name, '__init__.py')) {
    for (const { module, start } of file.imports.filter(({ imported }) => imported === name)) {
      const [home] = await codebase.resolve(file, module);
      const isNamed = home !== undefined && `/${printed.replaceAll('\\', '/')}`.endsWith(`/${home}`);
      if (isNamed && (await importChain(codebase, home, file.path))) return { file, line: start };
    }
  }
  return {};
}
