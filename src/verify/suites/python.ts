import path from 'node:path';
import { interpreterIn, isPythonProgram } from '../../languages/python/packages';
import { isBelow, pathWithin } from '../../system/project';
import {
  argv,
  asArgument,
  foldersWith,
  groupByFolder,
  textBeforePatch,
  type Suite,
  type SuiteFinder,
  type SuiteSearch,
} from './suite';

const pytestFile = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const unittestFile = /(^|\/)test[^/]*\.py$/;
const settingsFile = /^(pyproject\.toml|\.?pytest\.(ini|toml)|tox\.ini|setup\.(cfg|py)|manage\.py)$/;
/** Every test must get its turn, whatever the project's settings say of stopping early. */
const pytestOptions = ['-q', '--maxfail=0', '--continue-on-collection-errors'];

export function interpreterOf({ runner, run }: SuiteSearch): string {
  const seen = run.python?.executable ?? [run.interpreter, runner.recipe.interpreter].find(isPythonProgram);
  const [venv] = runner.copy.shared;
  if (seen || !venv) return seen ?? (process.platform === 'win32' ? 'python' : 'python3');
  return interpreterIn(venv);
}

/** Whether the project's Python can import a module. */
export async function canImport(name: string, search: SuiteSearch): Promise<boolean> {
  const question = `import importlib.util as u; raise SystemExit(0 if u.find_spec("${name}") else 3)`;
  const command = argv(interpreterOf(search), '-B', '-c', question);
  return (await search.runner.ask({ command, env: search.run.python?.env }, search.signal)) === 0;
}

async function find(search: SuiteSearch): Promise<Suite[]> {
  const { runner, run } = search;
  const { root } = runner.project;
  const usesUnittest = new Set<string>();
  const files: string[] = [];
  for (const file of runner.copy.files.filter((name) => pytestFile.test(name) || unittestFile.test(name))) {
    if (/\bTestCase\b/.test(await textBeforePatch(runner, file))) usesUnittest.add(file);
    if (usesUnittest.has(file) || pytestFile.test(file)) files.push(file);
  }
  if (files.length === 0) return [];

  const python = interpreterOf(search);
  const env = run.python?.env;
  const hasPytest = await canImport('pytest', search);
  const startedIn = run.python && pathWithin(runner.copy.root, run.python.cwd);
  const groups = groupByFolder(files, [...foldersWith(runner, settingsFile), startedIn || '.']);

  const suites: Suite[] = [];
  for (const [folder, group] of groups) {
    const place = { cwd: path.join(root, folder), env };
    const isDjango = /django/.test(await textBeforePatch(runner, path.posix.join(folder, 'manage.py')));
    const forDjango = isDjango ? group.filter((file) => usesUnittest.has(file) && unittestFile.test(file)) : [];
    if (forDjango.length > 0)
      suites.push({ ...place, command: argv(python, 'manage.py', 'test', '--noinput'), files: forDjango });
    const rest = group.filter((file) => !forDjango.includes(file));
    const forUnittest = rest.filter((file) => usesUnittest.has(file) && !(hasPytest && pytestFile.test(file)));
    for (const start of new Set(forUnittest.map((file) => discoveryFolder(runner.copy.files, folder, file)))) {
      suites.push({
        ...place,
        command: argv(python, '-m', 'unittest', 'discover', '-s', asArgument(folder, start) || '.', '-p', '*test*.py'),
        files: forUnittest.filter((file) => isBelow(start, file)),
        only: (some) => argv(python, '-m', 'unittest', ...some),
      });
    }
    const forPytest = rest.filter((file) => !forUnittest.includes(file));
    if (forPytest.length === 0) continue;
    const pytest = [...(hasPytest ? [python, '-m', 'pytest'] : ['pytest']), ...pytestOptions];
    const nested = [...groups.keys()].filter((other) => other !== folder && other !== '.' && isBelow(folder, other));
    suites.push({
      ...place,
      command: argv(...pytest, ...nested.map((other) => `--ignore=${asArgument(folder, other)}`)),
      files: forPytest,
      only: (some) => argv(...pytest, ...some),
    });
  }
  return suites;
}

/** unittest searches only packages, so it must start in the first folder above a test that is not one. */
function discoveryFolder(files: readonly string[], top: string, file: string): string {
  let folder = path.posix.dirname(file);
  while (folder !== top && files.includes(`${folder}/__init__.py`)) folder = path.posix.dirname(folder);
  return folder;
}

export const pythonSuites: SuiteFinder = { sources: /\.py[iw]?$/, find };
