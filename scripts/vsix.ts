import path from 'node:path';
import manifest from '../package.json';
import { repositoryRoot, run } from './commands';

export const vsixPath: string = path.join(repositoryRoot, 'tracefix.vsix');

/** Builds dist/. A fast build leaves out the library's declarations, which the extension does not ship. */
export function build({ fast }: { fast: boolean }): Promise<void> {
  return run(process.execPath, ['esbuild.mjs', ...(fast ? ['--fast'] : [])]);
}

/** Packs the last build. */
export async function packageExtension(): Promise<void> {
  const { createVSIX } = await import('@vscode/vsce');
  await createVSIX({
    cwd: repositoryRoot,
    packagePath: vsixPath,
    dependencies: false,
    // With no repository address in the manifest, the README's links have nothing to be rewritten against.
    allowMissingRepository: true,
    rewriteRelativeLinks: 'repository' in manifest,
  });
}
