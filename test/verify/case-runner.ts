import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, it, vi } from 'vitest';
import * as z from 'zod';
import { parseFailures } from '../../src/failures';
import { patchFromDiff } from '../../src/patch';
import { TracefixError } from '../../src/system/errors';
import type { Command } from '../../src/system/recipe';
import { inBothLayers } from '../run/real-things';
import { createVerifier } from '../support/verifier';
import { makeFolder, snapshotFolder } from '../support/folders';

const casesFolder = path.resolve(__dirname, '../cases/verify');
const texts = z.record(z.string(), z.string());
const caseSchema = z.strictObject({
  about: z.string(),
  needs: z.array(z.string()),
  setup: z.array(z.string()),
  command: z.union([z.array(z.string()), z.string()]),
  timeoutSeconds: z.number().default(60),
  expect: z.enum(['verified', 'not-verified']),
  patch: z.string(),
  files: texts,
  outcome: z.enum(['refuted', 'unverified']).optional(),
  reason: z.string().optional(),
  says: z.array(z.string()).default([]),
  laterFailure: z.string().optional(),
  failure: z.string().optional(),
  cwd: z.string().default('.'),
  env: texts.default({}),
  interpreter: z.string().optional(),
  stdin: z.string().optional(),
  prepare: z.array(z.string()).optional(),
  suite: z.array(z.string()).optional(),
  unsaved: texts.default({}),
});
type Case = z.infer<typeof caseSchema>;

const cases = fs
  .readdirSync(casesFolder)
  .filter((name) => name.endsWith('.toml'))
  .map((name) => ({
    name: path.basename(name, '.toml'),
    ...caseSchema.parse(parse(fs.readFileSync(path.join(casesFolder, name), 'utf8'))),
  }));

async function check(given: Case) {
  const root = makeFolder(given.files);
  const parent = path.dirname(root);
  if (given.needs.some((tool) => ['jest', 'vitest', 'mocha', 'typescript', 'tsx'].includes(tool))) {
    fs.symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(parent, 'node_modules'), 'junction');
  }
  // Were these inherited, they would hide bytecode written to the original, and an order that depends on the seed.
  const unset = { PYTHONDONTWRITEBYTECODE: null, PYTHONHASHSEED: null };
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: undefined };
  for (const line of given.setup) execFileSync('sh', ['-c', line], { cwd: root, env, stdio: 'pipe' });
  const cache = makeFolder();
  if (JSON.stringify(given).includes('{cache}')) vi.stubEnv('XDG_CACHE_HOME', cache);
  const expand = (text: string) => text.replaceAll('{root}', root).replaceAll('{cache}', cache);
  const commandOf = (words: string | string[]): Command =>
    typeof words === 'string' ? { kind: 'shell', line: expand(words) } : { kind: 'argv', argv: words.map(expand) };
  const snapshot = snapshotFolder(parent);

  const project = { root, overlay: new Map(Object.entries(given.unsaved)) };
  const cwd = path.resolve(root, given.cwd);
  const failure = given.failure === undefined ? null : parseFailures(expand(given.failure))[0];
  if (failure === undefined) throw new Error('The case gives a failure that cannot be read.');
  const verifier = createVerifier({
    project,
    failure,
    recipe: {
      command: commandOf(given.command),
      cwd,
      env: { ...unset, ...Object.fromEntries(Object.entries(given.env).map(([name, value]) => [name, expand(value)])) },
      interpreter: given.interpreter && expand(given.interpreter),
      stdin: given.stdin,
      prepare: given.prepare && { command: commandOf(given.prepare), cwd },
    },
    suite: given.suite && commandOf(given.suite),
    timeoutMs: given.timeoutSeconds * 1000,
    // Cases about chance must be right without the optional repeats, and the others need not wait for them.
    repeatMs: 0,
  });
  try {
    const patch = await patchFromDiff(project, given.patch).catch((error) => error);
    if (patch instanceof Error) {
      // Only a case that says so may be stopped before it reaches the verifier.
      expect(patch).toBeInstanceOf(TracefixError);
      expect([given.expect, given.about]).toEqual(['not-verified', expect.stringContaining('refuses')]);
    } else {
      const verdict = await verifier.verify(patch, new AbortController().signal);
      const details = verdict.checks.map(({ name, status, detail }) => `${name} ${status}: ${detail}`).join('\n');
      const story = `${details}\n${(verdict.suiteAfter ?? verdict.after ?? verdict.before)?.output.slice(-1500)}\n`;
      if (process.env.TRACEFIX_SHOW_CHECKS) console.log(details);
      expect(verdict.outcome === 'verified' ? 'verified' : 'not-verified', story).toBe(given.expect);
      if (given.outcome) expect(verdict.outcome, story).toBe(given.outcome);
      if (given.reason) expect(verdict.reason, story).toMatch(new RegExp(given.reason));
      expect(verdict.proof === null).toBe(verdict.outcome !== 'verified');
      // A program that had to be allowed gets no repeats or control runs, so its checks read otherwise.
      for (const words of verifier.asked.length > 0 ? [] : given.says)
        expect(details, story).toMatch(new RegExp(expand(words)));
      if (given.outcome)
        expect(verdict.laterFailure?.message, story).toEqual(
          given.laterFailure && expect.stringContaining(given.laterFailure),
        );
      expect(verdict.checks.map(({ name }) => name)).toEqual([
        'reproduced',
        'passes',
        'ran-the-patch',
        'nothing-else-broke',
        'not-masked',
      ]);
      expect(JSON.stringify(verdict)).not.toMatch(/tracefix-copy-|probes[\\/](node|python)/);
    }
  } finally {
    await verifier.dispose();
  }
  expect(snapshotFolder(parent)).toEqual(snapshot);
}

/** The cases are dealt out to several test files, which can then run side by side. */
const shares = 4;

export function testCases(share: number) {
  inBothLayers(() => {
    for (const given of cases.filter((_, index) => index % shares === share - 1))
      it(given.name, () => check(given), 300_000);
  });
}
