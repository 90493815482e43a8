import { existsSync } from 'node:fs';
import path from 'node:path';
import { interpreterIn, isPythonProgram } from '../../languages/python/packages';
import { parsePackageJson } from '../../languages/javascript/package-json';
import { listFiles } from '../../files/listing';
import { foldersAbove, readProjectFile, sharedFolders } from '../../files/read';
import { withoutComments } from '../../system/comments';
import type { Project } from '../../system/project';
import type { Command } from '../../system/recipe';
import { isTestFile } from '../../verify/masking/file-roles';

/** Where a new test goes and how it runs. Tracefix chooses both: a model chooses no path and no command. */
export interface TestPlan {
  readonly framework: string;
  readonly path: string;
  readonly command: Command;
  /** Absolute. */
  readonly cwd: string;
  /** The nearest existing test, whose style the new one should follow. */
  readonly example?: string;
}

interface TestClues {
  readonly project: Project;
  /** The file that the fix changes. */
  readonly subject: string;
  /** The folder of its package. */
  readonly folder: string;
  readonly example?: string;
  /** The example and the package's settings files, with no comments, and the names of those files. */
  readonly clues: string;
  readonly interpreter?: string;
}

interface TestRunner {
  readonly framework: string;
  /** The file's name, around a stem. */
  readonly name: (stem: string) => string;
  /** For a file, given relative to the package's folder. */
  readonly argv: (file: string) => string[];
}

interface Ecosystem {
  readonly sources: RegExp;
  readonly settings: readonly string[];
  /** The part of a settings file that names tools, where that is not all of it. */
  readonly toolsIn?: (text: string) => string;
  readonly runner: (surroundings: TestClues) => TestRunner;
}

const python: Ecosystem = {
  sources: /\.py$/,
  settings: ['pyproject.toml', 'setup.cfg', 'setup.py', 'pytest.ini', 'tox.ini', 'requirements.txt', 'manage.py'],
  runner({ project, folder, example, clues, interpreter }) {
    const venvs = [folder, '.'].flatMap((base) => ['.venv', 'venv'].map((name) => path.join(project.root, base, name)));
    const program =
      (isPythonProgram(interpreter) ? interpreter : undefined) ??
      venvs.map(interpreterIn).find(existsSync) ??
      (process.platform === 'win32' ? 'python' : 'python3');
    const name = (stem: string): string => `test_${stem}.py`;
    if (/pytest(?!_cache)/.test(clues) || (example && !/TestCase\b/.test(clues))) {
      return { framework: 'pytest', name, argv: (file) => [program, '-m', 'pytest', '-q', file] };
    }
    if (/DJANGO_SETTINGS_MODULE/.test(clues)) {
      const label = (file: string): string => file.replace(/\.py$/, '').replaceAll('/', '.');
      const argv = (file: string): string[] => [program, 'manage.py', 'test', '--noinput', label(file)];
      return { framework: 'django.test.TestCase', name, argv };
    }
    return { framework: 'unittest', name, argv: (file) => [program, '-m', 'unittest', file] };
  },
};

const javascript: Ecosystem = {
  sources: /\.[cm]?[jt]sx?$/,
  settings: ['package.json'],
  toolsIn(text) {
    const { toolWords, allDependencies } = parsePackageJson(text);
    return `${toolWords.join(' ')} ${JSON.stringify(allDependencies)}`;
  },
  runner({ subject, example, clues }) {
    const suffix = /[.-](?:test|spec)\.\w+$/.exec(example ?? '')?.[0] ?? `.test${path.posix.extname(subject)}`;
    const name = (stem: string): string => stem.replaceAll('_', '-') + suffix;
    const runner = /['"]node:test['"]/.test(clues) ? undefined : /\b(vitest|jest|mocha)\b/.exec(clues)?.[1];
    const loader = /\.[cm]?tsx?$/.test(suffix) && /"tsx"/.test(clues) ? ['--import', 'tsx'] : [];
    if (!runner) return { framework: 'node:test', name, argv: (file) => ['node', ...loader, '--test', file] };
    const options = { vitest: ['run'], jest: [], mocha: loader }[runner] ?? [];
    // Without --no, npx would install a runner that is missing.
    return { framework: runner, name, argv: (file) => ['npx', '--no', '--', runner, ...options, file] };
  },
};

/** Undefined for a language whose tests Tracefix cannot write. Nothing is run. */
export async function planTest(project: Project, subject: string, interpreter?: string): Promise<TestPlan | undefined> {
  const ecosystem = [python, javascript].find(({ sources }) => sources.test(subject));
  if (!ecosystem) return undefined;
  const { files } = await listFiles(project);
  const known = new Set(files);
  const settingsIn = (folder: string): string[] =>
    ecosystem.settings.map((name) => path.posix.join(folder, name)).filter((file) => known.has(file));
  const above = foldersAbove(subject);
  const outsidePackages = above.find((folder) => !known.has(path.posix.join(folder, '__init__.py')));
  const folder = above.find((candidate) => settingsIn(candidate).length > 0) ?? outsidePackages ?? '.';
  const [example] = files
    .filter((file) => ecosystem.sources.test(file) && isTestFile(file) && /test|spec/.test(path.posix.basename(file)))
    .filter((file) => !file.endsWith('conftest.py') && !path.posix.relative(folder, file).startsWith('..'))
    .sort((a, b) => sharedFolders(subject, b) - sharedFolders(subject, a));
  const read = async (file: string): Promise<string> => (await readProjectFile(project, file)) ?? '';
  const cluesIn = async (file: string): Promise<string> => {
    const text = await read(file);
    return `${path.posix.basename(file)}\n${ecosystem.toolsIn?.(text) ?? withoutComments(file, text)}`;
  };
  const settings = await Promise.all(settingsIn(folder).map(cluesIn));
  const clues = [example ? withoutComments(example, await read(example)) : '', ...settings].join('\n');
  const { framework, name, argv } = ecosystem.runner({ project, subject, folder, example, clues, interpreter });

  const stem = `${path.posix
    .parse(subject)
    .name.replace(/\W+/g, '_')
    .replace(/^_+|_+$/g, '')}_regression`;
  const home = example ? path.posix.dirname(example) : folder;
  let file = path.posix.join(home, name(stem));
  for (let copy = 2; known.has(file) || existsSync(path.join(project.root, file)); copy++) {
    file = path.posix.join(home, name(`${stem}_${copy}`));
  }
  const command = { kind: 'argv', argv: argv(path.posix.relative(folder, file).replace(/^-/, './-')) } as const;
  return { framework, path: file, command, cwd: path.join(project.root, folder), example };
}
