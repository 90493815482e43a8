import { TracefixError } from '../../src/system/errors';
import { findProgram, run } from '../commands';

/** Installs Debian packages where that needs no password. Elsewhere it fails, saying what `need`s them. */
export async function installSystemPackages(packages: readonly string[], need: string): Promise<void> {
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) {
    const nextStep = `Install what is missing (on Debian: sudo apt-get install ${packages.join(' ')}), then try again.`;
    throw new TracefixError('tool-missing', need, nextStep);
  }
  console.log(`Installing ${packages.join(', ')}`);
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], env);
  await run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...packages], env);
}
