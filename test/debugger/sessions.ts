import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { startDebugger, type DebugRequest, type DebugStatus, type Variable } from '../../src/debugger';
import type { Recipe } from '../../src/system/recipe';
import { makeFolder, type Files } from '../support/folders';

/** A project that can use this repository's packages. */
export function makeProject(files: Files) {
  const root = makeFolder(files);
  symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(root, '..', 'node_modules'), 'junction');
  return root;
}

/** A session that ends with the test. A string is a shell line. */
export async function debugIn(
  root: string,
  command: string | string[],
  {
    recipe,
    signal,
    ...request
  }: Partial<Omit<DebugRequest, 'recipe'>> & { recipe?: Partial<Recipe>; signal?: AbortSignal } = {},
) {
  const given: Recipe['command'] =
    typeof command === 'string' ? { kind: 'shell', line: command } : { kind: 'argv', argv: command };
  const session = await startDebugger(
    { root, recipe: { command: given, cwd: root, env: {}, ...recipe }, ...request },
    signal ?? new AbortController().signal,
  );
  onTestFinished(() => session.stop());
  return session;
}

/** `breakpoint app.py:3`, `running` or `exit 0`. */
export function where(status: DebugStatus) {
  if (status.state !== 'paused') return status.state === 'running' ? 'running' : `exit ${status.exitCode}`;
  return `${status.reason} ${path.basename(status.location?.file ?? '')}:${status.location?.line}`;
}

export const valuesOf = (variables: readonly Variable[]) =>
  Object.fromEntries(variables.map(({ name, value }) => [name, value]));

export function isAlive(pid: number | undefined) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The same program in both languages, line for line. */
export const shop = {
  'app.py': `RATE = 2
def price(item, count):
    cost = item["cost"] * count
    return cost * RATE

def main():
    item = {"cost": 5, "tags": {"colour": ["red", "blue"]}}
    total = 0
    # Ten orders.
    for count in range(1, 11):
        total += price(item, count)

    print("total", total)

main()
`,
  'app.js': `const RATE = 2;
function price(item, count) {
  const cost = item.cost * count;
  return cost * RATE;
}
function main() {
  const item = { cost: 5, tags: { colour: ['red', 'blue'] } };
  let total = 0;
  // Ten orders.
  for (let count = 1; count <= 10; count++)
    total += price(item, count);

  console.log('total', total);
}
main();
`,
};

export const languages = [
  { program: 'python', file: 'app.py' },
  { program: 'node', file: 'app.js' },
];
