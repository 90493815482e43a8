import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { repositoryRoot } from '../../scripts/commands';
import { makeFolder } from '../support/folders';

export const installTimeoutMs = 400_000;

export async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, timeout: installTimeoutMs }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** The working tree without what git ignores. npm builds there, so the checkout's dist/ is left alone. */
export async function copyCheckout() {
  const copy = makeFolder();
  const listing = await run(repositoryRoot, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const name of listing.split('\0').filter(Boolean)) {
    const source = path.join(repositoryRoot, name);
    if (fs.existsSync(source)) fs.cpSync(source, path.join(copy, name));
  }
  return copy;
}

async function expectTypoFixed(tracefix: string, runtime: string, example: string, printed: string) {
  const name = path.basename(example);
  const project = makeFolder({ [name]: fs.readFileSync(path.join(repositoryRoot, 'examples', example)) });
  const output = await run(project, tracefix, 'run', '--provider', 'none', '--json', '--apply', '--', runtime, name);
  expect(JSON.parse(output)).toMatchObject({ outcome: 'verified', applied: true, usage: { modelCalls: 0 } });
  expect(await run(project, runtime, name)).toBe(printed);
}

export async function expectBothTyposFixed(tracefix: string) {
  await expectTypoFixed(tracefix, 'python3', 'python/typo.py', 'Total: 33.84\n');
  await expectTypoFixed(tracefix, 'node', 'node/typo.js', 'Running time: 5 min 42 s\n');
}
