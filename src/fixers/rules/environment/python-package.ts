import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { listFiles } from '../../../context/files/listing';
import { firstProjectFile, readProjectFile } from '../../../context/files/read';
import { wordPattern } from '../../../context/files/search';
import { describeCommand } from '../../../system/recipe';
import { standardModules } from '../known/python';
import { definitionsNamed } from '../project-names';
import { readMessage } from '../rule';
import { nameSet } from '../spelling/vocabulary';
import { homeMadeNames, nearbyFolders, resemblesAny, type EnvironmentCheck, type EnvironmentInput } from './check';
import { environmentsWith, wasUsed } from './python-environments';

// Packages that are installed under another name than they are imported by.
const distributions = new Map(
  Object.entries({
    attr: 'attrs',
    bs4: 'beautifulsoup4',
    Crypto: 'pycryptodome',
    cv2: 'opencv-python',
    dateutil: 'python-dateutil',
    docx: 'python-docx',
    dotenv: 'python-dotenv',
    fitz: 'PyMuPDF',
    git: 'GitPython',
    jwt: 'PyJWT',
    MySQLdb: 'mysqlclient',
    OpenSSL: 'pyOpenSSL',
    PIL: 'Pillow',
    pkg_resources: 'setuptools',
    rest_framework: 'djangorestframework',
    serial: 'pyserial',
    skimage: 'scikit-image',
    sklearn: 'scikit-learn',
    yaml: 'PyYAML',
  }),
);
const popular = nameSet(`
  aiohttp anthropic boto3 celery click cryptography django fastapi flask httpx jinja2 lxml matplotlib numpy openai
  openpyxl pandas plotly polars psutil psycopg psycopg2 pydantic pygame pymongo pytest pytz redis requests rich scipy seaborn
  selenium setuptools sqlalchemy streamlit stripe tabulate tensorflow toml tomli torch tqdm transformers typer uvicorn`);
const python2Modules = nameSet(
  'urllib2 urlparse httplib cPickle cStringIO StringIO commands thread HTMLParser cookielib',
);
const manifestName =
  /(?:^|\/)(?:requirements[^/]*\.(?:txt|in)|requirements\/[^/]+\.txt|pyproject\.toml|Pipfile|setup\.(?:py|cfg))$/;

const normalise = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

export const missingPythonPackage: EnvironmentCheck = async (input) => {
  const { failure, codebase, recipe } = input;
  // With a dot in the name the package was found, so the fault may be the code's.
  const { module } = readMessage(failure, [/^No module named '(?<module>\w+)'(?!;)/]);
  if (module === undefined || standardModules.has(module) || python2Modules.has(module)) return undefined;

  const environments = await environmentsWith(module, input);
  if (environments.some((environment) => wasUsed(environment, input))) return undefined;
  if (environments[0]) {
    const { folder, interpreter } = environments[0];
    return {
      rootCause: `\`${module}\` is installed in the project's environment \`${path.relative(codebase.project.root, folder)}\`, but the command ran with another Python.`,
      userAction: `Run it with \`${interpreter}\`, or activate that environment first.`,
    };
  }

  const { files } = await listFiles(codebase.project);
  const sources = files.filter((file) => file.endsWith('.py'));
  const ownModules = new Set(sources.flatMap((file) => file.slice(0, -'.py'.length).split('/')));
  const distribution = distributions.get(module) ?? module;
  const declared = await declaredPackages(input, files);
  const name = normalise(distribution);
  const manifest = [name, `python-${name}`, `py${name}`, `${name}-binary`]
    .map((key) => declared.get(key))
    .find(Boolean);
  if (ownModules.has(module) && (!manifest || sources.some((file) => `/${file}`.endsWith(`/${module}/__init__.py`))))
    return undefined;
  const isKnown = distributions.has(module) || popular.has(module);
  if (!manifest && !isKnown) {
    const others = [...ownModules, ...standardModules, ...popular, ...distributions.keys(), ...declared.keys()];
    if (homeMadeNames.has(module) || resemblesAny(module, others) || (await wasRenamed(module, input)))
      return undefined;
  }

  const python = recipe?.interpreter ?? 'python';
  const pip = (...words: string[]): string =>
    describeCommand({ kind: 'argv', argv: [python, '-m', 'pip', 'install', ...words] });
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
};

/** Each dependency's normalised name, with the file that lists it. */
async function declaredPackages(
  { codebase }: EnvironmentInput,
  files: readonly string[],
): Promise<Map<string, string>> {
  const declared = new Map<string, string>();
  for (const file of files.filter((name) => manifestName.test(name)).slice(0, 40)) {
    const text = (await readProjectFile(codebase.project, file)) ?? '';
    const isToml = /(?:\.toml|Pipfile)$/.test(file);
    const listed = /install_requires\s*=\s*\[([^\]]*)/.exec(text)?.[1]?.split(/['"]/) ?? [];
    for (const requirement of isToml ? tomlRequirements(text) : file.endsWith('.py') ? listed : text.split('\n')) {
      const name = normalise(/^\s*(\w[\w.-]*)/.exec(requirement)?.[1] ?? '');
      if (name !== '' && !declared.has(name)) declared.set(name, file);
    }
  }
  return declared;
}

function tomlRequirements(text: string): string[] {
  const collect = (value: unknown, isListed: boolean): string[] => {
    if (Array.isArray(value)) return isListed ? value.filter((item) => typeof item === 'string') : [];
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([key, inner]) =>
      isListed && !Array.isArray(inner) ? [key] : collect(inner, isListed || /dependenc|^(?:dev-)?packages$/.test(key)),
    );
  };
  try {
    return collect(parseToml(text), false);
  } catch {
    return [];
  }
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
    if ((await definitionsNamed(codebase, file, name)).some((found) => found.file !== file)) return true;
  }
  return false;
}
