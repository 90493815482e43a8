import path from 'node:path';
import { listFiles } from '../../../files/listing';
import { firstProjectFile } from '../../../files/read';
import { declaredPythonPackages } from '../../../languages/python/manifests';
import { describeCommand } from '../../../system/recipe';
import { wordPattern } from '../../../system/text';
import { standardModules } from '../known/python';
import { readMessage } from '../rule';
import { nameSet } from '../spelling/vocabulary';
import {
  homeMadeNames,
  nearbyFolders,
  pythonArguments,
  resemblesAny,
  type Advice,
  type EnvironmentCheck,
  type EnvironmentInput,
} from './check';
import { distributions, isKnownPythonPackage, popularPythonPackages } from './known-packages';
import { environmentsWith, wasUsed } from './python-environments';
import { manifestListing } from './python-manifests';

const python2Modules = nameSet(
  'urllib2 urlparse httplib cPickle cStringIO StringIO commands thread HTMLParser cookielib',
);

export const missingPythonPackage: EnvironmentCheck = async (input) => {
  const { failure, codebase } = input;
  // With a dot in the name the package was found, so the fault may be the code's.
  const { module } = readMessage(failure, [/^No module named '(?<module>\w+)'(?!;)/]);
  if (module === undefined || standardModules.has(module) || python2Modules.has(module)) return undefined;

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
  return describeCommand({ kind: 'argv', argv: [recipe?.interpreter ?? 'python', '-m', 'pip', 'install', ...words] });
}

async function adviseInstall(input: EnvironmentInput, module: string): Promise<Advice | undefined> {
  const { codebase } = input;
  const { files } = await listFiles(codebase.project);
  const sources = files.filter((file) => file.endsWith('.py'));
  const ownModules = new Set(sources.flatMap((file) => file.slice(0, -'.py'.length).split('/')));
  const distribution = distributions.get(module) ?? module;
  const manifest = await manifestListing(codebase, module);
  if (ownModules.has(module) && (!manifest || sources.some((file) => `/${file}`.endsWith(`/${module}/__init__.py`))))
    return undefined;
  const isKnown = isKnownPythonPackage(module);
  if (!manifest && !isKnown) {
    const declared = await declaredPythonPackages(codebase.project);
    const others = [
      ...ownModules,
      ...standardModules,
      ...popularPythonPackages,
      ...distributions.keys(),
      ...declared.keys(),
    ];
    if (homeMadeNames.has(module) || resemblesAny(module, others) || (await wasRenamed(module, input)))
      return undefined;
  }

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

/** Whether the project itself defines something that the code takes from the missing module. */
async function wasRenamed(module: string, { codebase, file }: EnvironmentInput): Promise<boolean> {
  if (!file) return false;
  const names = file.imports
    .filter((item) => item.module.split('.')[0] === module)
    .flatMap(({ imported, local = '' }) => {
      const members = file.text.matchAll(new RegExp(`${wordPattern(local).source}\\.(\\w+)`, 'gu'));
      return imported ?? [...members].map((match) => match[1] ?? '');
    });
  for (const name of [...new Set(names)].slice(0, 5)) {
    if ((await codebase.defining(name, file.path)).some((found) => found.file !== file)) return true;
  }
  return false;
}
