import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { TracefixError } from '../../src/system/errors';
import { findProgram } from '../commands';
import { toolsFolder } from '../tools-folder';
import { createCondaPrefix, findConda } from './conda';

const version = '4.114.0';
const prefix = path.join(toolsFolder, 'code-server');

function isInstalled(): boolean {
  const records = path.join(prefix, 'conda-meta');
  return existsSync(records) && readdirSync(records).some((name) => name.startsWith(`code-server-${version}-`));
}

/** The command that runs code-server: our pinned copy, else one on PATH. */
export function findCodeServer(): string[] | undefined {
  if (process.platform === 'win32') return undefined;
  // The package's own launcher takes any Node from PATH and splits arguments at spaces.
  if (isInstalled()) return [path.join(prefix, 'bin/node'), path.join(prefix, 'share/code-server/out/node/entry.js')];
  const program = findProgram('code-server');
  return program ? [program] : undefined;
}

/** Like `findCodeServer`, but first installs the pinned version from conda-forge where a conda client exists. */
export async function installCodeServer(): Promise<string[] | undefined> {
  const conda = findConda();
  if (conda && process.platform !== 'win32' && !isInstalled())
    await createCondaPrefix(conda, prefix, [`code-server=${version}`]);
  return findCodeServer();
}

export function codeServerMissing(): TracefixError {
  return new TracefixError(
    'tool-missing',
    'The journeys need code-server, which runs on Linux and macOS.',
    'Put code-server or micromamba on PATH, then run "npm test" again.',
  );
}
