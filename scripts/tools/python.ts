import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { TracefixError } from '../../src/system/errors';
import { findProgram, repositoryRoot, run } from '../commands';
import { pythonToolsBin } from '../tools-folder';
import { installSystemPackages } from './system-packages';

const environment = path.dirname(pythonToolsBin);
const requirements = path.join(repositoryRoot, 'test', 'requirements.txt');
// Written last, so that an interrupted install is made again.
const installedRequirements = path.join(environment, 'installed-requirements.txt');
const need = 'The tests and checks need Python 3.11 or later, with its venv module.';

function canRun(python: string, code: string): boolean {
  return spawnSync(python, ['-c', code], { stdio: 'ignore' }).status === 0;
}

function findPython(): string | undefined {
  return ['python3', 'python', 'py']
    .map((name) => findProgram(name))
    .find((python) => python && canRun(python, 'import ensurepip, sys; assert sys.version_info >= (3, 11)'));
}

async function createEnvironment(): Promise<void> {
  if (!findPython()) await installSystemPackages(['python3-venv'], need);
  const python = findPython();
  if (!python) throw new TracefixError('tool-missing', need, 'Put one first on PATH, then try again.');
  await run(python, ['-m', 'venv', '--clear', environment]);
}

/** Brings the virtual environment of Python tools in line with test/requirements.txt. */
export async function installPythonTools(): Promise<void> {
  const python = path.join(pythonToolsBin, 'python');
  // An environment stops working when the interpreter that made it is removed.
  if (!canRun(python, 'import importlib.util; assert importlib.util.find_spec("pip")')) await createEnvironment();
  const wanted = readFileSync(requirements, 'utf8');
  if (existsSync(installedRequirements) && readFileSync(installedRequirements, 'utf8') === wanted) return;
  console.log(`Installing the Python tools in ${environment}`);
  await run(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--requirement', requirements]);
  writeFileSync(installedRequirements, wanted);
}
