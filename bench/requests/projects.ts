import * as fs from 'node:fs';
import path from 'node:path';
import { run } from '../../scripts/commands';
import { installPythonTools } from '../../scripts/tools/python';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { copyPackage, installOnce } from '../support/packages';
import type { RealBug } from './bugs';

const python = path.join(pythonToolsBin, 'python');
/** What the npm packages and their tests require. */
const nodePackages = ['tape@5.9.0', 'side-channel@1.1.0', 'iconv-lite@0.5.2', 'safer-buffer@2.1.2', 'reusify@1.0.4'];

/** A release with its tests, unpacked. */
export function installRelease({ registry, name }: RealBug, version: string): Promise<string> {
  return installOnce(`${name}-source`, version, async (target) => {
    const downloads = fs.mkdtempSync(path.join(path.dirname(target), 'download-'));
    if (registry === 'npm')
      await run('npm', ['pack', '--silent', '--pack-destination', downloads, `${name}@${version}`]);
    else {
      await installPythonTools();
      const options = ['--quiet', '--disable-pip-version-check', '--no-deps', '--no-binary', name, '--dest', downloads];
      await run(python, ['-m', 'pip', 'download', ...options, `${name}==${version}`]);
    }
    const [archive = ''] = fs.readdirSync(downloads);
    await run('tar', ['-xzf', path.join(downloads, archive), '-C', target, '--strip-components=1']);
  });
}

function installNodePackages(): Promise<string> {
  return installOnce('tape-and-helpers', '1', (target) =>
    run('npm', ['install', '--silent', '--ignore-scripts', '--no-audit', '--prefix', target, ...nodePackages]),
  );
}

/** A folder with the code of one release and the tests of the fixed one. It has no Git history to give the bug away. */
export async function makeProject(bug: RealBug, version: string): Promise<ReturnType<typeof copyPackage>> {
  const copy = copyPackage({ name: bug.name, root: await installRelease(bug, version) });
  const tests = path.dirname(bug.test);
  fs.cpSync(path.join(await installRelease(bug, bug.fixed), tests), path.join(copy.root, tests), { recursive: true });
  if (bug.registry === 'npm') {
    const modules = path.join(await installNodePackages(), 'node_modules');
    fs.symlinkSync(modules, path.join(copy.root, 'node_modules'), 'junction');
  }
  return copy;
}

export function testCommand({ registry, test }: RealBug): string[] {
  return registry === 'npm' ? ['node', test] : [python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider', test];
}
