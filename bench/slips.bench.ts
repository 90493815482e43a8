import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { repositoryRoot, run } from '../scripts/commands';
import { Codebase, type SourceFile } from '../src/context/code/codebase';
import { withSyntaxTree } from '../src/languages/syntax';
import { copyPackage, installPackage, packageNames, type RealPackage } from './support/packages';
import { sameProgram } from './support/same-program';
import { pick, seededRandom, seeders, type Random, type Slip } from './support/slips';

const settings = z.object({
  TRACEFIX_BENCH_SLIPS: z.coerce.number().int().positive().default(72),
  TRACEFIX_BENCH_SEED: z.coerce.number().int().default(11),
  /** A pattern for the kinds to seed. */
  TRACEFIX_BENCH_KINDS: z.string().default(''),
});
const report = z.object({
  outcome: z.string(),
  reason: z.string(),
  applied: z.boolean(),
  patch: z.string().nullable(),
});
const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1' };
const triesPerSlip = 3;

interface Site {
  readonly target: RealPackage;
  readonly file: SourceFile;
  readonly slip: Slip;
}

type Result = 'right' | 'wrong' | 'abstained';

/** The places for one kind of slip, in one list for each package that has any. */
async function sitesOf(kind: string, targets: readonly RealPackage[], random: Random): Promise<Site[][]> {
  const lists: Site[][] = [];
  for (const target of targets) {
    const codebase = new Codebase({ root: target.root, overlay: new Map() }, new AbortController().signal);
    const sites: Site[] = [];
    for (const source of target.sources) {
      const file = await codebase.open(source);
      const slips = file && (await withSyntaxTree(file.path, file.text, (root) => seeders[kind]?.(root, file, random)));
      if (file && slips) sites.push(...slips.map((slip) => ({ target, file, slip })));
    }
    if (sites.length > 0) lists.push(sites);
  }
  return lists;
}

/** A published `npm test` also calls the maintainer's linter and coverage tools, which are not installed. */
function keepOnlyTestScript({ language, testCommand }: RealPackage, root: string): void {
  if (language !== 'javascript') return;
  const manifest = path.join(root, 'package.json');
  const published = JSON.parse(fs.readFileSync(manifest, 'utf8')) as object;
  fs.writeFileSync(manifest, JSON.stringify({ ...published, scripts: { test: testCommand.join(' ') } }));
}

/** Undefined when the package's tests do not notice the slip. */
async function trySlip(kind: string, { target, file, slip }: Site): Promise<Result | undefined> {
  const copy = copyPackage(target);
  try {
    keepOnlyTestScript(target, copy.root);
    fs.writeFileSync(
      path.join(copy.root, file.path),
      file.text.slice(0, slip.start) + slip.text + file.text.slice(slip.end),
    );
    if (slip.newFile) fs.writeFileSync(path.join(copy.root, slip.newFile), 'def scratch():\n    return 1\n');
    const command = [...target.testCommand, ...(target.language === 'python' ? ['-x'] : [])];
    const words = [
      path.join(repositoryRoot, 'dist', 'cli.js'),
      'run',
      '--provider',
      'none',
      '--apply',
      '--json',
      '--',
      ...command,
    ];
    const { stdout } = spawnSync(process.execPath, words, {
      cwd: copy.root,
      env,
      encoding: 'utf8',
      timeout: 600_000,
      maxBuffer: 2 ** 28,
    });
    const { outcome, reason, applied, patch } = report.parse(JSON.parse(stdout));
    if (outcome === 'no-failure') return undefined;
    const result = !applied ? 'abstained' : (await sameProgram(target, copy.root)) ? 'right' : 'wrong';
    if (result !== 'right') {
      const place = `${file.path}:${file.text.slice(0, slip.start).split('\n').length}`;
      const change =
        slip.newFile ?? `${JSON.stringify(file.text.slice(slip.start, slip.end))} to ${JSON.stringify(slip.text)}`;
      console.log(`  ${result}: ${kind}, ${place}, ${change} (${outcome}: ${reason})`);
      if (result === 'wrong') console.log(patch);
    }
    return result;
  } finally {
    copy.remove();
  }
}

/** Seeds one slip at a time into real packages, and lets the command line mend it with no model. */
export async function benchmark(): Promise<void> {
  const {
    TRACEFIX_BENCH_SLIPS: size,
    TRACEFIX_BENCH_SEED: seed,
    TRACEFIX_BENCH_KINDS: only,
  } = settings.parse(process.env);
  await run('node', ['esbuild.mjs', '--fast']);
  const targets: RealPackage[] = [];
  for (const name of packageNames) targets.push(await installPackage(name));
  const random = seededRandom(seed);
  const kinds: { kind: string; lists: Site[][]; results: Result[] }[] = [];
  for (const kind of Object.keys(seeders).filter((name) => new RegExp(only).test(name))) {
    kinds.push({ kind, lists: await sitesOf(kind, targets, random), results: [] });
  }
  const possible = kinds.filter(({ lists }) => lists.length > 0);
  console.log(`Seeding up to ${size} slips into ${packageNames.join(', ')}, from seed ${seed}:`);
  let unnoticed = 0;
  for (let index = 0; index < size; index++) {
    const { kind = '', lists = [], results = [] } = possible[index % possible.length] ?? {};
    for (let tries = 0; tries < triesPerSlip; tries++) {
      const sites =
        pick(
          lists.filter(({ length }) => length > 0),
          random,
        ) ?? [];
      const [site] = sites.splice(Math.floor(random() * sites.length), 1);
      const result = site && (await trySlip(kind, site));
      if (result) results.push(result);
      if (result || !site) break;
      unnoticed++;
    }
  }
  const tally = (results: readonly Result[]): string =>
    (['right', 'wrong', 'abstained'] as const)
      .map((name) => `${results.filter((result) => result === name).length} ${name}`)
      .join(', ');
  for (const { kind, results } of kinds)
    console.log(`  ${kind}: ${results.length > 0 ? tally(results) : 'none seeded'}`);
  console.log(
    `  All: ${tally(kinds.flatMap(({ results }) => results))}. The tests did not notice ${unnoticed} more, which are left out.`,
  );
}
