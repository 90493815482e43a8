import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { examplePath } from '../../system/assets';
import { makePrivateFolder } from '../../system/private-folder';
import type { JobOptions } from '../job';
import type { Options } from '../options';
import { tell } from '../progress';
import { run } from './run';

/** Uses the Node example, since Node is the one runtime that is sure to be here. */
export async function demo(options: Options, signal: AbortSignal): Promise<number> {
  const folder = makePrivateFolder('demo');
  try {
    await copyFile(examplePath('node/typo.js'), path.join(folder.path, 'typo.js'));
    tell('On an example file: tracefix run --apply -- node typo.js');
    const once: JobOptions = { ...options, apply: true, isTemporary: true };
    const status = await run([process.execPath, 'typo.js'], folder.path, once, signal);
    tell('Now try your own program: tracefix run -- COMMAND');
    return status;
  } finally {
    await folder.remove();
  }
}
