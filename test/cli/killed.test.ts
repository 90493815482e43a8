import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { startTracefix, tracefix } from './tracefix';

const names = Array.from({ length: 30 }, (_, index) => `parts/p${index}.py`);
const files = {
  ...Object.fromEntries(names.map((name) => [name, 'value = 1\nprint(valeu)\n'])),
  'main.py': names.map((_, index) => `import parts.p${index}\n`).join(''),
};
const diff = names
  .map((name) => `--- a/${name}\n+++ b/${name}\n@@ -1,2 +1,2 @@\n value = 1\n-print(valeu)\n+print(value)\n`)
  .join('');
const verify = ['verify', '--apply', '--patch', '../fix.diff', '--', 'python3', 'main.py'];
const nextStart = ['run', '--provider', 'none', '--', 'true'];
const git = 'git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always -c commit.gpgsign=false';
const withSubmoduleAndStash = `cd ../library; git init -q; git add .; ${git} commit -qm a
  cd ../project; git init -q; ${git} submodule -q add ../library; git add .; ${git} commit -qm a
  echo >> main.py; ${git} stash -q`;

/** Kills one run at each point, from 0 to 1. Gives how many kills left an apply half done. */
async function killAt(points: number[]) {
  const root = makeFolder({ ...files, '../fix.diff': diff, '../library/a.txt': 'a\n', '../tmp/.keep': '' });
  execFileSync('sh', ['-ec', withSubmoduleAndStash], { cwd: root });
  const env = { TMPDIR: path.join(root, '../tmp'), TRACEFIX_STATE_DIR: path.join(root, '../state') };
  const old = snapshotFolder(root);
  const startedAt = performance.now();
  expect(await tracefix(root, verify, { env })).toMatchObject({ status: 0 });
  const wholeRunMs = performance.now() - startedAt;
  const mended = snapshotFolder(root);

  let halfDone = 0;
  for (const [round, point] of points.entries()) {
    writeFiles(root, files);
    const { child, ended } = startTracefix(root, verify, { env });
    // The apply is a sliver of the whole run, so some kills wait for its first temporary file.
    if (round % 5 > 0) await sleep(wholeRunMs * point);
    else {
      while (child.exitCode === null && readdirSync(path.join(root, 'parts')).length === names.length) await sleep(2);
      await sleep(50 * point);
    }
    child.kill('SIGKILL');
    await ended;

    const killed = snapshotFolder(root);
    for (const name of Object.keys(old)) expect([old[name], mended[name]], name).toContain(killed[name]);
    const isSettled = [old, mended].some((whole) => JSON.stringify(whole) === JSON.stringify(killed));
    if (isSettled) continue;
    halfDone++;
    expect((await tracefix(root, nextStart, { env })).stderr).toMatch(/has now been (finished|undone)/);
    expect([old, mended]).toContainEqual(snapshotFolder(root));
  }
  await tracefix(root, nextStart, { env });
  await expect.poll(() => readdirSync(env.TMPDIR), { timeout: 60_000 }).toEqual(['.keep']);
  return halfDone;
}

test(
  '50 kills across verify and apply leave whole files, an untouched .git and no copy',
  { timeout: 600_000 },
  async () => {
    const points = fc
      .sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed: 7, numRuns: 50 })
      .map((point) => point / 1000);
    const halfDone = await Promise.all([points.slice(0, 25), points.slice(25)].map(killAt));
    expect(halfDone[0] + halfDone[1]).toBeGreaterThan(0);
  },
);
