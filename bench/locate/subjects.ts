import * as fs from 'node:fs';
import path from 'node:path';
import { run } from '../../scripts/commands';
import { installPythonTools } from '../../scripts/tools/python';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { installOnce } from '../support/packages';

/** A published package with its tests, into which bugs are seeded. */
export interface Subject {
  readonly name: string;
  readonly version: string;
  readonly sources: RegExp;
  readonly tests: RegExp;
  readonly env?: Readonly<Record<string, string>>;
  install(target: string): Promise<void>;
  /** Runs one test file, or one test in it by the name that the spectrum gives. */
  command(file: string, test?: string): string[];
  /** Runs the whole suite, or a whole folder where the suite is slow. */
  broadCommand(file: string): string[];
}

const python = path.join(pythonToolsBin, 'python');
const pytest = [python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider'];

function fromPyPI(name: string, version: string, sources: RegExp, env?: Subject['env']): Subject {
  return {
    name,
    version,
    sources,
    tests: /^tests\/(.*\/)?test_\w+\.py$/,
    env,
    async install(target) {
      await installPythonTools();
      const downloads = path.dirname(target);
      const options = ['--quiet', '--disable-pip-version-check', '--no-deps', '--no-binary', name, '--dest', downloads];
      await run(python, ['-m', 'pip', 'download', ...options, `${name}==${version}`]);
      const archive = path.join(downloads, `${name}-${version}.tar.gz`);
      await run('tar', ['-xzf', archive, '-C', target, '--strip-components=1']);
    },
    command: (file, test) => [...pytest, test ?? file],
    broadCommand: () => [...pytest, '--continue-on-collection-errors', 'tests'],
  };
}

async function installFromNpm(target: string, name: string, version: string, runner: string): Promise<void> {
  const prefix = path.join(path.dirname(target), 'npm');
  const options = ['--silent', '--ignore-scripts', '--no-audit', '--prefix', prefix];
  await run('npm', ['install', ...options, `${name}@${version}`, runner]);
  fs.renameSync(path.join(prefix, 'node_modules', name), target);
  fs.renameSync(path.join(prefix, 'node_modules'), path.join(target, 'node_modules'));
}

const boltons = fromPyPI('boltons', '25.0.0', /^boltons\/.*\.py$/);
const unittest = [python, '-m', 'unittest'];
const mocha = ['node', 'node_modules/mocha/bin/mocha.js', '--reporter', 'dot', '--timeout', '20000'];
const vitest = ['node', 'node_modules/vitest/vitest.mjs', 'run'];
const zodSettings = `export default {
  resolve: { alias: { 'zod/v3': new URL('./src/v3/index.ts', import.meta.url).pathname } },
  test: { include: ['src/v3/**/*.test.ts'], isolate: false, maxWorkers: 1 },
};\n`;

export const subjects: readonly Subject[] = [
  fromPyPI('click', '8.1.8', /^src\/click\/.*\.py$/, { PYTHONPATH: 'src' }),
  fromPyPI('jinja2', '3.1.6', /^src\/jinja2\/.*\.py$/, { PYTHONPATH: 'src' }),
  {
    ...boltons,
    async install(target) {
      await boltons.install(target);
      // Its only hook has a form that pytest 9 refuses.
      fs.rmSync(path.join(target, 'tests/conftest.py'));
    },
  },
  {
    ...fromPyPI('markdown', '3.7', /^markdown\/(?!test_tools).*\.py$/),
    command: (file, test) => [...unittest, test ?? file],
    broadCommand: (file) => [...unittest, 'discover', '-t', '.', '-s', path.posix.dirname(file)],
  },
  {
    name: 'mathjs',
    version: '3.20.2',
    sources: /^lib\/(?!expression\/embeddedDocs).*\.js$/,
    tests: /^test\/.*\.test\.js$/,
    async install(target) {
      await installFromNpm(target, 'mathjs', '3.20.2', 'mocha@10.8.2');
      // These tests need a folder that the release leaves out.
      for (const name of fs.readdirSync(path.join(target, 'test'), { recursive: true, encoding: 'utf8' })) {
        const file = path.join(target, 'test', name);
        if (name.endsWith('.js') && fs.readFileSync(file, 'utf8').includes('/tools/')) fs.rmSync(file);
      }
    },
    command: (file, test) => [...mocha, file, ...(test ? ['--fgrep', test] : [])],
    broadCommand: (file) => [...mocha, path.posix.dirname(file)],
  },
  {
    name: 'zod',
    version: '3.25.76',
    sources: /^src\/v3\/(?!tests|benchmarks).*\.ts$/,
    tests: /^src\/v3\/tests\/.*\.test\.ts$/,
    async install(target) {
      await installFromNpm(target, 'zod', '3.25.76', 'vitest@3.2.4');
      fs.writeFileSync(path.join(target, 'vitest.config.mjs'), zodSettings);
    },
    command: (file, test) => [...vitest, file, ...(test ? ['-t', `${test.replace(/[^\w ]/g, '.')}$`] : [])],
    broadCommand: () => vitest,
  },
];

export function installSubject(subject: Subject): Promise<string> {
  return installOnce(subject.name, subject.version, (target) => subject.install(target));
}
