import { rmSync } from 'node:fs';
import { findProgram, run } from '../commands';

export const findConda = (): string | undefined => findProgram('micromamba', 'mamba', 'conda');

/** Makes `prefix` anew with these packages of conda-forge. `platform` is conda's name for another system. */
export async function createCondaPrefix(
  conda: string,
  prefix: string,
  packages: readonly string[],
  platform?: string,
): Promise<void> {
  console.log(`Installing ${packages.join(', ')} in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', ...(platform ? ['--platform', platform] : [])];
  await run(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...source, ...packages]);
}
