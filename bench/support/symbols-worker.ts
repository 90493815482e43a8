// Arguments: a project's root, a name to find, and `tuned` for the command line's V8 flags. With no name, it parses every
// Python file.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { runScript } from '../../scripts/commands';
import { tuneForShortRun } from '../../src/cli/engine-flags';
import { Codebase } from '../../src/context/code/codebase';
import { readOutline } from '../../src/context/code/outline';
import { listFiles } from '../../src/files/listing';

const start = 'django/views/generic/list.py';

runScript(async () => {
  const [root = '', name, tuned] = process.argv.slice(2);
  if (tuned) tuneForShortRun();
  const project = { root, overlay: new Map<string, string>() };
  const codebase = new Codebase(project, new AbortController().signal);
  const parseAll = async (): Promise<number> => {
    const files = (await listFiles(project)).files.filter((file) => file.endsWith('.py'));
    for (const file of files) await readOutline(file, readFileSync(path.join(root, file), 'utf8'));
    return files.length;
  };
  // A search follows the reading of the failing file, which loads the grammar. Neither side is charged for that.
  await codebase.open(start);
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  const count = name === undefined ? await parseAll() : (await codebase.defining(name, start)).length;
  const { user, system } = process.cpuUsage(cpuBefore);
  console.log(JSON.stringify({ ms: performance.now() - startedAt, cpuMs: (user + system) / 1000, count }));
});
