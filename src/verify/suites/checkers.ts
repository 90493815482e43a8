// The type checkers and other static checks that a project has configured.
import path from 'node:path';
import { foldersAbove } from '../../files/read';
import { tsconfigIn } from '../../languages/javascript/tsconfig';
import { parseIni } from '../../languages/manifest';
import { toolSettings } from '../../languages/python/manifests';
import type { CopyRunner, PlacedCommand } from '../../run/copy-runner';
import { flatMapAsync } from '../../system/lists';
import { isBelow } from '../../system/project';
import { Packages } from './packages';
import { canImport, interpreterOf } from './python';
import { argv, installedProgram, textBeforePatch, type SuiteSearch } from './suite';

export interface Checker extends PlacedCommand {
  readonly name: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Matches one line of its output for each error. Its groups are `message` and any of `file`, `line` and `code`. */
  readonly error: RegExp;
  /** Matches output after which it has not looked at the rest of the project, such as a syntax error. */
  readonly stoppedEarly: RegExp;
  /** It imports the project, so it may have the project's effects. */
  readonly runsProject?: boolean;
  /** Matches an error that a new file should resolve, and not an edit that takes its subject out. */
  readonly wantsNewFile?: RegExp;
}

type Finder = (changed: readonly string[], search: SuiteSearch) => Promise<Checker[]>;

interface SettingsFile {
  readonly folder: string;
  readonly cwd: string;
  readonly name: string;
  readonly text: string;
}

type TextTest = (text: string) => boolean;

/** For each changed file that `sources` matches, the nearest of `names` above it whose text passes its test. */
async function nearestSettings(
  runner: CopyRunner,
  changed: readonly string[],
  sources: RegExp,
  names: Readonly<Record<string, TextTest>>,
): Promise<SettingsFile[]> {
  const found = new Map<string, SettingsFile>();
  for (const file of changed.filter((each) => sources.test(each))) {
    const places = foldersAbove(file).flatMap((folder) => Object.keys(names).map((name) => ({ folder, name })));
    for (const { folder, name } of places) {
      const settings = path.posix.join(folder, name);
      const text = runner.copy.files.includes(settings) ? await textBeforePatch(runner, settings) : undefined;
      if (text === undefined || !names[name]?.(text)) continue;
      found.set(folder, { folder, cwd: path.join(runner.project.root, folder), name, text });
      break;
    }
  }
  return [...found.values()];
}

const anyText: TextTest = () => true;

function configures(tool: string): TextTest {
  return (text) => toolSettings(text, tool) !== undefined;
}
const typescriptSources = /\.([cm]?tsx?|vue)$|(^|\/)tsconfig[^/]*\.json$/;

const typescript: Finder = async (changed, { runner }) => {
  // A configuration that the user's changes add counts too, though the project before them lacks it.
  const overlay = new Map([...runner.project.overlay].filter(([, text]) => text !== null));
  const project = { ...runner.project, overlay };
  const nearest = await flatMapAsync(changed, async (file) => {
    const isTyped = typescriptSources.test(file);
    for (const folder of isTyped || /\.[cm]?jsx?$/.test(file) ? foldersAbove(file) : []) {
      const config = await tsconfigIn(project, folder);
      if (config && (isTyped || config.allowJs || config.checkJs)) return [folder];
    }
    return [];
  });
  if (nearest.length === 0) return [];
  // A changed type may break the workspace packages that use it.
  const dependents = (await Packages.read(runner))
    .dependentsOf(changed)
    .filter((folder) => runner.copy.files.includes(path.posix.join(folder, 'tsconfig.json')));
  const checkers: Checker[] = [];
  for (const folder of new Set([...nearest, ...dependents])) {
    const cwd = path.join(runner.project.root, folder);
    const name = path.isAbsolute(installedProgram(cwd, 'vue-tsc')) ? 'vue-tsc' : 'tsc';
    // Only a build follows references, and a settings file that has them often lists no file of its own.
    const hasReferences = (await tsconfigIn(project, folder))?.hasReferences;
    const options = hasReferences ? ['--build', '--force'] : ['--project', '.', '--noEmit'];
    checkers.push({
      name,
      cwd,
      command: argv(installedProgram(cwd, name), ...options, '--pretty', 'false'),
      error: /^(?:(?<file>\S.*?)\((?<line>\d+),\d+\): )?error (?<message>(?<code>TS\d+): .*)/,
      stoppedEarly: /error TS(1[01]\d\d|13\d\d|14[34]\d|[56]\d{3}|17\d{3}|18003|2688):/,
    });
  }
  return checkers;
};

const pythonSources = /\.pyi?$/;

/** The tool in the project's own environment, which sees its packages, or else the one on PATH. */
async function pythonTool(name: string, search: SuiteSearch): Promise<string[]> {
  if (await canImport(name, search)) return [interpreterOf(search), '-m', name];
  return [installedProgram(search.runner.project.root, name)];
}

const mypy: Finder = async (changed, search) => {
  const { runner, run } = search;
  const names = {
    'mypy.ini': anyText,
    '.mypy.ini': anyText,
    'pyproject.toml': configures('mypy'),
    'setup.cfg': (text: string) => parseIni(text).has('mypy'),
  };
  const python = interpreterOf(search);
  const options = ['--no-pretty', '--no-color-output', '--cache-dir=.mypy_cache'];
  const inEnvironment = path.isAbsolute(python) ? [`--python-executable=${python}`] : [];
  const checkers: Checker[] = [];
  for (const settings of await nearestSettings(runner, changed, pythonSources, names)) {
    const targets = mypyTargets(runner, settings, changed);
    checkers.push({
      name: 'mypy',
      cwd: settings.cwd,
      env: run.python?.env,
      command: argv(...(await pythonTool('mypy', search)), ...options, ...targets, ...inEnvironment),
      error: /^(?<file>\S.*?):(?<line>\d+)(?::\d+)*: error: (?<message>.*?(?:\[(?<code>[\w-]+)\])?)$/,
      stoppedEarly: /errors prevented further checking|\[syntax\]/,
    });
  }
  return checkers;
};

function mypyOptionNames({ name, text }: SettingsFile): string[] {
  if (name === 'pyproject.toml') return Object.keys(toolSettings(text, 'mypy') ?? {});
  return [...(parseIni(text).get('mypy')?.keys() ?? [])];
}

/** Unless its settings say: the packages, the scripts and the changed files' folders. Loose modules often share a name. */
function mypyTargets({ copy }: CopyRunner, settings: SettingsFile, changed: readonly string[]): string[] {
  const { folder } = settings;
  const options = mypyOptionNames(settings);
  if (['files', 'packages', 'modules'].some((name) => options.includes(name))) return [];
  // What it is told to exclude, it checks all the same when that is named.
  if (options.includes('exclude')) return ['.'];
  const isWanted = (file: string, below: string): boolean =>
    changed.includes(file) || /^(src\/.*|\w+\/__init__|(?!setup\.py)\w+)\.py$/.test(below);
  const tops = copy.files
    .filter((file) => pythonSources.test(file) && isBelow(folder, file))
    .flatMap((file) => {
      const below = path.posix.relative(folder, file);
      return isWanted(file, below) ? `./${below.split('/')[0]}` : [];
    });
  return [...new Set(tops)];
}

const pyright: Finder = async (changed, search) => {
  const { runner, run } = search;
  const names = { 'pyrightconfig.json': anyText, 'pyproject.toml': configures('pyright') };
  const checkers: Checker[] = [];
  for (const { cwd } of await nearestSettings(runner, changed, pythonSources, names)) {
    checkers.push({
      name: 'pyright',
      cwd,
      // Its Python wrapper would ask the network for a newer version.
      env: { ...run.python?.env, PYRIGHT_PYTHON_IGNORE_WARNINGS: '1' },
      command: argv(...(await pythonTool('pyright', search)), '--pythonpath', interpreterOf(search)),
      error: /^\s*(?<file>\S.*?):(?<line>\d+):\d+ - error: (?<message>.*?(?:\((?<code>report\w+)\))?)$/,
      stoppedEarly: / - error: (Expected (?!\d)|Unexpected indent|Unindent|.* was not closed)/,
    });
  }
  return checkers;
};

const goVet: Finder = async (changed, { runner }) =>
  (await nearestSettings(runner, changed, /\.go$/, { 'go.mod': anyText })).map(({ cwd }) => ({
    name: 'go vet',
    cwd,
    command: argv('go', 'vet', './...'),
    error: /^(?:vet(?:\.exe)?: )?(?<file>\S.*?\.go):(?<line>\d+):\d+: (?<message>.*)/,
    stoppedEarly: /^vet(\.exe)?: |: (syntax error|undefined):/m,
  }));

const django: Finder = async (changed, search) => {
  const { runner, run } = search;
  const sites = await nearestSettings(runner, changed, pythonSources, {
    'manage.py': (text) => text.includes('django'),
  });
  return sites.flatMap(({ cwd }) => {
    const manage = (...words: string[]): Omit<Checker, 'name' | 'error'> => ({
      cwd,
      env: run.python?.env,
      command: argv(interpreterOf(search), 'manage.py', ...words, '--no-color'),
      stoppedEarly: /^Traceback \(/m,
      runsProject: true,
    });
    return [
      { ...manage('check'), name: "Django's check", error: /^(?<message>\S.*: \(\w+\.[EC]\d+\) .*)/ },
      {
        ...manage('makemigrations', '--check', '--dry-run', '--noinput', '--skip-checks'),
        name: "Django's makemigrations --check",
        error: /^ {4}[-+~?] (?<message>.*)/,
        wantsNewFile: /^(Add field|Create model) /,
      },
    ];
  });
};

/** The checkers that are configured for the changed files. Nothing is run for a project that has none. */
export function findCheckers(changed: readonly string[], search: SuiteSearch): Promise<Checker[]> {
  return flatMapAsync([typescript, mypy, pyright, goVet, django], (find) => find(changed, search));
}
