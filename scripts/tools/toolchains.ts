import { findProgram } from '../commands';
import { installSystemPackages } from './system-packages';

/** The Debian package of each program that a test runs. */
const packagesByProgram = {
  git: 'git',
  go: 'golang-go',
  javac: 'default-jdk-headless',
  cargo: 'cargo',
  rustc: 'rustc',
  gcc: 'build-essential',
};

export async function installToolchains(): Promise<void> {
  const missing = Object.entries(packagesByProgram).filter(([program]) => !findProgram(program));
  if (missing.length === 0) return;
  await installSystemPackages(
    missing.map(([, name]) => name),
    `Some tests run real programs, and need on PATH: ${missing.map(([program]) => program).join(', ')}.`,
  );
}
