import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { run } from '../../scripts/commands';
import { installPythonTools } from '../../scripts/tools/python';
import { pythonToolsBin, toolsFolder } from '../../scripts/tools-folder';

/** A published package with its own passing tests. */
export interface RealPackage {
  readonly name: string;
  readonly language: 'python' | 'javascript';
  /** The installed source, which every benchmark shares: change only a `copyPackage` of it. */
  readonly root: string;
  /** The project paths of its code, without the tests. */
  readonly sources: readonly string[];
  /** Runs its tests from its root. */
  readonly testCommand: readonly string[];
}

const python = path.join(pythonToolsBin, 'python');
const pip = ['-m', 'pip', '--quiet', '--disable-pip-version-check'];
const pytest = [python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider'];
const versions = { toolz: '1.0.0', sqlparse: '0.5.3', minimist: '1.2.8', tape: '5.9.0', django: '5.2.1' };

export const packageNames = ['toolz', 'sqlparse', 'minimist'] as const;
export type PackageName = (typeof packageNames)[number];

/** Fills a folder of the tools folder once. It is moved into place whole, so an interrupted install is made again. */
export async function installOnce(
  name: string,
  version: string,
  fill: (target: string) => Promise<void>,
): Promise<string> {
  const root = path.join(toolsFolder, 'packages', `${name}-${version}`);
  if (!fs.existsSync(root)) {
    console.log(`Installing ${name} ${version} in ${root}`);
    fs.mkdirSync(path.dirname(root), { recursive: true });
    const scratch = fs.mkdtempSync(`${root}.partial-`);
    try {
      const target = path.join(scratch, 'source');
      fs.mkdirSync(target);
      await fill(target);
      if (!fs.existsSync(root)) fs.renameSync(target, root);
    } finally {
      fs.rmSync(scratch, { recursive: true, force: true });
    }
  }
  return fs.realpathSync(root);
}

/** Only a source distribution holds the tests. */
function installSourceDistribution(name: 'toolz' | 'sqlparse'): Promise<string> {
  return installOnce(name, versions[name], async (target) => {
    await installPythonTools();
    const downloads = path.dirname(target);
    const wanted = `${name}==${versions[name]}`;
    await run(python, [...pip, 'download', '--no-deps', '--no-binary', name, '--dest', downloads, wanted]);
    const archive = path.join(downloads, `${name}-${versions[name]}.tar.gz`);
    await run('tar', ['-xzf', archive, '-C', target, '--strip-components=1']);
  });
}

function installMinimist(): Promise<string> {
  return installOnce('minimist', versions.minimist, async (target) => {
    const prefix = path.join(path.dirname(target), 'npm');
    const wanted = [`minimist@${versions.minimist}`, `tape@${versions.tape}`];
    await run('npm', ['install', '--silent', '--ignore-scripts', '--no-audit', '--prefix', prefix, ...wanted]);
    fs.cpSync(path.join(prefix, 'node_modules', 'minimist'), target, { recursive: true });
    fs.renameSync(path.join(prefix, 'node_modules'), path.join(target, 'node_modules'));
  });
}

function pythonSources(root: string, folder: string): string[] {
  return fs
    .readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((file) => `${folder}/${file.replaceAll(path.sep, '/')}`)
    .filter((file) => file.endsWith('.py') && !/\/tests\/|_version\.py$/.test(file))
    .sort();
}

/** Installs a pinned release in the tools folder, unless it is there. */
export async function installPackage(name: PackageName): Promise<RealPackage> {
  if (name === 'minimist') {
    const testCommand = ['node', 'node_modules/tape/bin/tape', 'test/*.js'];
    return { name, language: 'javascript', root: await installMinimist(), sources: ['index.js'], testCommand };
  }
  const root = await installSourceDistribution(name);
  const testCommand = [...pytest, name === 'toolz' ? 'toolz' : 'tests'];
  return { name, language: 'python', root, sources: pythonSources(root, name), testCommand };
}

/** A folder that holds Django's source in `django/`, as a large real tree. It has no tests. */
export function installDjango(): Promise<string> {
  return installOnce('django', versions.django, async (target) => {
    await installPythonTools();
    await run(python, [
      ...pip,
      'install',
      '--no-deps',
      '--no-compile',
      '--target',
      target,
      `django==${versions.django}`,
    ]);
  });
}

/** A copy of the package to change, with its `node_modules` linked. */
export function copyPackage({ name, root }: Pick<RealPackage, 'name' | 'root'>): {
  readonly root: string;
  remove(): void;
} {
  const scratch = fs.mkdtempSync(path.join(fs.realpathSync(tmpdir()), 'tracefix-bench-'));
  const copy = path.join(scratch, name);
  const isOwn = (file: string): boolean => !/^(?:node_modules|__pycache__)$/.test(path.basename(file));
  fs.cpSync(root, copy, { recursive: true, filter: isOwn });
  const modules = path.join(root, 'node_modules');
  if (fs.existsSync(modules)) fs.symlinkSync(modules, path.join(copy, 'node_modules'), 'junction');
  return { root: copy, remove: () => fs.rmSync(scratch, { recursive: true, force: true }) };
}
