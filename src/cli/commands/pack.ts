import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { examplePath } from '../../system/assets';
import { TracefixError, describeError } from '../../system/errors';
import { printLine } from '../terminal';

const starterFiles = ['agent.aip', 'aipack.toml', 'main.lua'];

export async function initPack(folder: string): Promise<void> {
  const taken = starterFiles.map((name) => path.join(folder, name)).find(existsSync);
  if (taken)
    throw new TracefixError('usage', `${taken} exists already, so nothing was written.`, 'Name another folder.');
  try {
    await mkdir(folder, { recursive: true });
    for (const name of starterFiles) {
      await copyFile(examplePath(`pack/${name}`), path.join(folder, name), constants.COPYFILE_EXCL);
    }
  } catch (error) {
    throw new TracefixError('usage', `The pack could not be written: ${describeError(error)}.`, 'Name another folder.');
  }
  printLine(`Wrote a starter pack. Try it: tracefix run --pack ${folder} --provider ollama -- COMMAND`);
}
