import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { startTracefix, tracefix } from './tracefix';

const names = Array.from({ length: 30 }, (_, index) => `parts/${index}.txt`);
const files = {
  ...Object.fromEntries(names.map((name) => [name, 'old\n'])),
  'check.sh': '! grep -q old parts/*.txt\n',
};
const diff = names.map((name) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-old\n+new\n`).join('');
const verify = ['verify', '--provider', 'none', '--apply', '--patch', '../fix.diff', '--', 'sh', 'check.sh'];

test(
  '50 kills across verify and apply leave whole files, and the next start settles the rest',
  { timeout: 600_000 },
  async () => {
    const root = makeFolder({ ...files, '../fix.diff': diff, '../library/a.txt': 'a\n', '../tmp/.keep': '' });
    const git =
      'git -c user.name=t -c user.email=t@example.invalid -c protocol.file.allow=always -c commit.gpgsign=false';
    execFileSync(
      'sh',
      [
        '-ec',
        `cd ../library; git init -q; git add .; ${git} commit -qm a; cd ../project; git init -q; ${git} submodule -q add ../library
     git add .; ${git} commit -qm a; echo x >> check.sh; ${git} stash -q`,
      ],
      { cwd: root },
    );
    const env = { TMPDIR: path.join(root, '../tmp') };
    const old = snapshotFolder(root);

    const startedAt = performance.now();
    expect((await tracefix(root, verify, { env })).status).toBe(0);
    const wholeRunMs = performance.now() - startedAt;
    const mended = snapshotFolder(root);

    let halfDone = 0;
    for (const [round, point] of fc
      .sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed: 7, numRuns: 50 })
      .entries()) {
      writeFiles(root, files);
      const { child, ended } = startTracefix(root, verify, { env });
      // The apply is a sliver of the whole run, so every other kill waits for its journal.
      if (round % 2 === 0) await sleep((wholeRunMs * point) / 1000);
      else {
        const changed = () => readdirSync(path.join(root, 'parts')).length !== names.length;
        while (child.exitCode === null && !changed()) await sleep(1);
        await sleep(point / 20);
      }
      child.kill('SIGKILL');
      await ended;

      const killed = snapshotFolder(root);
      for (const name of Object.keys(old)) expect([old[name], mended[name]], name).toContain(killed[name]);
      if ([old, mended].some((whole) => JSON.stringify(whole) === JSON.stringify(killed))) continue;
      halfDone++;
      const { stderr } = await tracefix(root, ['run', '--provider', 'none', '--', 'true'], { env });
      expect(stderr).toMatch(/interrupted, and has now been (finished|undone)/);
      expect([old, mended]).toContainEqual(snapshotFolder(root));
    }
    expect(halfDone).toBeGreaterThan(0);
    await tracefix(root, ['run', '--provider', 'none', '--', 'true'], { env });
    await expect.poll(() => readdirSync(env.TMPDIR), { timeout: 30_000 }).toEqual(['.keep']);
  },
);
