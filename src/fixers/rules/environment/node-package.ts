import { builtinModules } from 'node:module';
import path from 'node:path';
import { listFiles } from '../../../files/listing';
import { firstProjectFile } from '../../../files/read';
import { aliasTargets } from '../../../languages/javascript/modules';
import { findNodePackage, packageNameOf } from '../../../languages/javascript/package-json';
import { readMessage } from '../rule';
import { declaredNodePackages } from './declared-packages';
import { homeMadeNames, popularNodePackages as popular } from './known-packages';
import { isDefinedElsewhere, nearbyFolders, resemblesAny, type EnvironmentInput, type EnvironmentRule } from './rule';

const messages = [
  /Cannot find (?:module|package) '(?<module>[^']+)'/,
  /Failed to (?:resolve import|load url) "?(?<module>[^"\s]+)/,
  /Can't resolve '(?<module>[^']+)'/,
];
const packageName = /^(?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/;
const lockFiles = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'package-lock.json'];

export const missingNodePackage: EnvironmentRule = async (input) => {
  const { failure, codebase } = input;
  const { project } = codebase;
  const { module } = readMessage(failure, messages);
  const name = packageNameOf(module ?? '');
  if (module === undefined || !packageName.test(name) || builtinModules.includes(name)) return undefined;

  // Node's own message for an ES module has no frame, but names the importer.
  const { importer } = readMessage(failure, [/ imported from (?<importer>.+)/]);
  const file =
    input.file ??
    (importer === undefined ? undefined : await codebase.open((await firstProjectFile(project, [importer])) ?? ''));
  const folders = nearbyFolders({ ...input, file });
  const from = { root: project.root, file: `${folders[0]}/package.json`, interpreter: undefined };
  // The package is there, so the path inside it is what is wrong.
  if (await findNodePackage(name, from)) return undefined;

  const declared = await declaredNodePackages(codebase, folders);
  const locks = folders.flatMap((folder) => lockFiles.map((lock) => `${folder}/${lock}`));
  const lock = path.posix.basename((await firstProjectFile(project, locks)) ?? '');
  const manager = /^(?:pnpm|yarn|bun)/.exec(lock)?.[0] ?? 'npm';
  const manifest = declared.get(name);
  if (manifest) {
    const where = manifest === 'package.json' ? '' : ` in ${path.posix.dirname(manifest)}`;
    return {
      rootCause: `${manifest} lists \`${name}\`, but it is not installed.`,
      userAction: `Run \`${manager} install\`${where}.`,
    };
  }

  if (await mayBeOwnMistake({ ...input, file }, module, declared.keys())) return undefined;
  const add = `${manager} ${manager === 'npm' ? 'install' : 'add'} ${name}`;
  return {
    rootCause: `The package \`${name}\` is not installed, and no package.json above the code lists it.`,
    userAction: popular.has(name)
      ? `Run \`${add}\`.`
      : `Check that \`${name}\` is the package you mean, then run \`${add}\`.`,
  };
};

/** Whether the name may stand for one of the project's modules, or be a typo for another package. */
async function mayBeOwnMistake(input: EnvironmentInput, module: string, declared: Iterable<string>): Promise<boolean> {
  const { codebase, file } = input;
  const { project } = codebase;
  const name = packageNameOf(module);
  const ownModules = new Set(
    (await listFiles(project)).files.flatMap((other) => other.replace(/\.\w+$/, '').split('/')),
  );
  if (ownModules.has(name) || /\.(?:[cm]?[jt]sx?|json)$/.test(name)) return true;
  if (popular.has(name)) return false;
  const isAlias =
    (await aliasTargets(project, file?.path ?? '', module)).length > 0 || ownModules.has(name.replace(/^@|\/.*/g, ''));
  const others = [...ownModules, ...builtinModules, ...popular, ...declared];
  if (isAlias || homeMadeNames.has(name) || resemblesAny(name, others)) return true;
  const named = file?.imports.filter((item) => item.module === module && item.imported !== 'default') ?? [];
  return isDefinedElsewhere(
    input,
    named.flatMap(({ imported }) => imported ?? []),
  );
}
