import path from 'node:path';
import { firstProjectFile } from '../../../files/read';
import { declaredPythonPackages } from '../../../languages/python/manifests';
import { flatMapAsync } from '../../../system/lists';
import { movedModules } from '../imports/python/known-imports';
import { pythonFiles } from '../imports/python/search-path';
import { namesWanted } from '../imports/sites';
import { standardModules } from '../known/python';
import { readMessage } from '../rule';
import { manifestListing } from './declared-packages';
import { distributions, homeMadeNames, knownPythonPackages } from './known-packages';
import { environmentsWith, wasUsed } from './python-environments';
import {
  commandText,
  isDefinedElsewhere,
  nearbyFolders,
  pythonArguments,
  resemblesAny,
  type Advice,
  type EnvironmentInput,
  type EnvironmentRule,
} from './rule';

const isOfPython2 = (module: string): boolean => movedModules.has(module) || ['commands', 'thread'].includes(module);

export const missingPythonPackage: EnvironmentRule = async (input) => {
  const { failure, codebase } = input;
  // With a dot in the name the package was found, so the fault may be the code's.
  const { module } = readMessage(failure, [/^No module named '(?<module>\w+)'(?!;)/]);
  if (module === undefined || standardModules.has(module) || isOfPython2(module)) return undefined;

  const environments = await environmentsWith(module, input);
  if (environments.some((environment) => wasUsed(environment, input))) return undefined;
  if (environments[0]) {
    const { folder, interpreter } = environments[0];
    const words = pythonArguments(input);
    return {
      rootCause: `\`${module}\` is installed in the project's environment \`${path.relative(codebase.project.root, folder)}\`, but the command ran with another Python.`,
      userAction: `Run it with \`${interpreter}\`, or activate that environment first.`,
      followed: words && { command: { kind: 'argv', argv: [interpreter, ...words] } },
    };
  }
  if (module !== 'pkg_resources') return adviseInstall(input, module);
  return {
    rootCause: '`pkg_resources` is not installed. It was part of setuptools, which removed it in version 82.',
    userAction: `Install an older setuptools, with \`${pipInstall(input, 'setuptools<82')}\`. For a lasting fix, move the code that imports it to \`importlib.metadata\`, \`importlib.resources\` or \`packaging\`, or upgrade the package that does.`,
  };
};

function pipInstall({ recipe }: EnvironmentInput, ...words: string[]): string {
  return commandText(recipe?.interpreter ?? 'python', '-m', 'pip', 'install', ...words);
}

async function adviseInstall(input: EnvironmentInput, module: string): Promise<Advice | undefined> {
  const { codebase } = input;
  const sources = await pythonFiles(codebase);
  const ownModules = new Set(sources.flatMap((file) => file.slice(0, -'.py'.length).split('/')));
  const distribution = distributions.get(module) ?? module;
  const manifest = await manifestListing(codebase, module);
  if (ownModules.has(module) && (!manifest || sources.some((file) => `/${file}`.endsWith(`/${module}/__init__.py`))))
    return undefined;
  const isKnown = knownPythonPackages.has(module);
  if (!manifest && !isKnown && (await mayBeOwnMistake(input, module, ownModules))) return undefined;

  const pip = (...words: string[]): string => pipInstall(input, ...words);
  const missing = `\`${module}\` is not installed for the Python that ran this`;
  if (manifest) {
    const install =
      (await lockedInstall(input, manifest)) ??
      (/\.(?:txt|in)$/.test(manifest) ? pip('-r', manifest) : pip(distribution));
    return {
      rootCause: `${missing}, though ${manifest} lists it.`,
      userAction: `Install the project's dependencies: \`${install}\`.`,
    };
  }
  return {
    rootCause: `${missing}, and it is not one of the project's modules.`,
    userAction: isKnown
      ? `Install it with \`${pip(distribution)}\`, and add it to the project's dependencies.`
      : `Install the package that provides \`${module}\`, or use the environment that has it. Check the package's name before you install it.`,
  };
}

async function lockedInstall(input: EnvironmentInput, manifest: string): Promise<string | undefined> {
  if (manifest.endsWith('Pipfile')) return 'pipenv install';
  const locks = nearbyFolders(input).flatMap((folder) => [`${folder}/uv.lock`, `${folder}/poetry.lock`]);
  const lock = manifest.endsWith('.toml') ? await firstProjectFile(input.codebase.project, locks) : undefined;
  return lock && (lock.endsWith('uv.lock') ? 'uv sync' : 'poetry install');
}

/** Whether the name may stand for one of the project's modules, or be a typo for another package. */
async function mayBeOwnMistake(
  input: EnvironmentInput,
  module: string,
  ownModules: Iterable<string>,
): Promise<boolean> {
  const { codebase, file } = input;
  const declared = await declaredPythonPackages(codebase.project);
  const others = [...ownModules, ...standardModules, ...knownPythonPackages, ...declared.keys()];
  if (homeMadeNames.has(module) || resemblesAny(module, others)) return true;
  if (!file) return false;
  const statements = file.importStatements.filter(({ source }) => source.text.split('.')[0] === module);
  return isDefinedElsewhere(input, await flatMapAsync(statements, (statement) => namesWanted(file, statement)));
}
