import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { TracefixError } from '../../src/system/errors';
import { findProgram, repositoryRoot, run } from '../commands';
import { pythonToolsBin, windowsPrograms } from '../tools-folder';
import { createCondaPrefix, findConda } from './conda';
import { installSystemPackages } from './system-packages';

// Python 3.12 makes a call that Wine 8 lacks.
const packages = ['nodejs=20', 'python=3.11'];
const wheels = ['pytest', 'colorama==0.4.6'];
const requirements = path.join(repositoryRoot, 'test', 'requirements.txt');
// Written last, so that an interrupted install is made again.
const installed = path.join(windowsPrograms, 'installed.txt');
const isWindows = process.platform === 'win32';

/** Installs the Windows builds of Node and Python, and on any other system Wine. */
export async function installWindowsTools(): Promise<void> {
  if (!isWindows && !findProgram('wine'))
    await installSystemPackages(['wine', 'wine64'], 'The Windows tests need Wine.');
  const wanted = [...packages, ...wheels, readFileSync(requirements, 'utf8')].join('\n');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return;
  const conda = findConda();
  if (!conda) {
    const need = 'The Windows tests take Node and Python from conda-forge.';
    throw new TracefixError('tool-missing', need, 'Put micromamba on PATH, then try again.');
  }
  await createCondaPrefix(conda, windowsPrograms, packages, 'win-64');
  const install = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--constraint', requirements];
  const target = ['--target', path.join(windowsPrograms, 'Lib', 'site-packages')];
  await run(path.join(pythonToolsBin, 'python'), [...install, ...target, ...wheels]);
  writeFileSync(installed, wanted);
}

/** Packs the stand-in for taskkill as pip packs a script: its launcher, a line that names Python, and a zip. */
async function addTaskkill(prefix: string): Promise<void> {
  const pack = `import importlib.resources, io, sys, zipfile
target, script = sys.argv[1:]
launcher = (importlib.resources.files("pip._vendor.distlib") / "t64.exe").read_bytes()
packed = io.BytesIO()
with zipfile.ZipFile(packed, "w") as archive:
    archive.write(script, "__main__.py")
with open(target, "wb") as file:
    file.write(launcher + b"#!python.exe -I\\n" + packed.getvalue())`;
  const target = path.join(prefix, 'drive_c', 'tools', 'taskkill.exe');
  mkdirSync(path.dirname(target));
  const script = path.join(repositoryRoot, 'test', 'windows', 'taskkill.py');
  await run(path.join(pythonToolsBin, 'python'), ['-c', pack, target, script]);
}

/** Calls `work` with the variables of a new Wine prefix, whose processes all end with it. Windows needs none. */
export async function withWindows(work: (env: NodeJS.ProcessEnv) => Promise<void>): Promise<void> {
  if (isWindows) return work({});
  const prefix = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-wine-'));
  // With no display, and without .NET, a browser or menu entries, Wine asks nothing and writes only to its prefix.
  const env = {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
    DISPLAY: '',
    LC_ALL: 'C.UTF-8',
  };
  try {
    // It outlasts the pauses between tests, yet ends by itself if this script is killed.
    await run('wineserver', ['--persistent=30'], env);
    await run('wine', ['wineboot', '--init'], env);
    await run('wine', ['winecfg', '-v', 'win10'], env);
    await addTaskkill(prefix);
    await work(env);
  } finally {
    // Its status is 1 when the server has ended already.
    await run('wineserver', ['--kill'], env).catch(() => undefined);
    await run('wineserver', ['--wait'], env);
    rmSync(prefix, { recursive: true, force: true });
  }
}
