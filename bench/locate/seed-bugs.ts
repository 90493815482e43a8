import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import path from 'node:path';
import { listFiles } from '../../src/context/files/listing';
import { primaryFailure } from '../../src/failures/primary-failure';
import type { Failure } from '../../src/failures';
import type { Recipe } from '../../src/system/recipe';
import { readSpectrum, type RunLines } from '../../src/verify/spectrum/read-spectrum';
import { CopyRunner } from '../../src/run/copy-runner';
import type { CopyRun } from '../../src/run/copy-run';
import { findMutations, mutationKinds, type Mutation } from './mutations';
import type { Subject } from './subjects';

/** What the user's command runs: the one failing test, its file, or the suite. */
export const scopes = ['test', 'file', 'suite'] as const;

export interface SeededBug {
  readonly file: string;
  readonly mutation: Mutation;
  readonly scope: (typeof scopes)[number];
  readonly recipe: Recipe;
  readonly failure: Failure;
}

const triesForEachKind = 4;
const runMs = 90_000;

/** Each choice depends only on the seed and on what is being chosen, so that one slow run cannot shift the others. */
function pick<Item>(items: readonly Item[], ...key: unknown[]): Item | undefined {
  return items[createHash('sha256').update(JSON.stringify(key)).digest().readUInt32BE() % items.length];
}

function hasFrameIn(failure: Failure, file: string, { start, end }: Mutation['within']): boolean {
  return [failure, ...failure.causes]
    .flatMap(({ frames }) => frames)
    .some((frame) => frame.file.replaceAll('\\', '/').endsWith(file) && start <= frame.line && frame.line <= end);
}

/**
 * Seeds `count` bugs into `root`, one at a time: each is on disk while it is yielded. A bug is kept when a test file
 * that passed now fails, and the traceback has no frame in the changed function.
 */
export async function* seedBugs(
  subject: Subject,
  root: string,
  seed: number,
  count: number,
): AsyncGenerator<SeededBug> {
  const { signal } = new AbortController();
  const project = { root, overlay: new Map<string, string>() };
  const testFiles = (await listFiles(project)).files.filter((file) => subject.tests.test(file)).sort();
  const recipeFor = (argv: string[]): Recipe => ({
    command: { kind: 'argv', argv },
    cwd: root,
    env: { ...subject.env },
  });
  const runner = await CopyRunner.create(project, recipeFor(['node']), runMs, signal);
  const run = async (
    argv: string[],
    limitMs: number,
    change?: readonly [string, string],
    probes?: string[],
  ): Promise<(Omit<CopyRun, 'tests'> & RunLines) | undefined> => {
    project.overlay.clear();
    if (change) project.overlay.set(...change);
    const limit = AbortSignal.timeout(Math.ceil(limitMs));
    const trial = await runner
      .run({ command: { kind: 'argv', argv }, cwd: root, seed: 1, probes }, limit)
      .catch((error: unknown) => {
        if (!limit.aborted) throw error;
      });
    return trial ? { ...trial, ...(await readSpectrum(runner.reports, runner.copy.root, signal)) } : undefined;
  };
  const mutations = new Map<string, Mutation[]>();
  const read = (file: string): string => fs.readFileSync(path.join(root, file), 'utf8');

  /** The mutations of the lines that the tests run, and of the constants in those lines' files. */
  async function reachedBy({ tests }: RunLines): Promise<{ file: string; mutation: Mutation }[]> {
    const files = [...new Set(tests.flatMap(({ lines }) => [...lines.keys()]))].filter((file) =>
      subject.sources.test(file),
    );
    for (const file of files) if (!mutations.has(file)) mutations.set(file, await findMutations(file, read(file)));
    return files
      .sort()
      .flatMap((file) =>
        (mutations.get(file) ?? [])
          .filter(({ kind, line }) => kind === 'constant' || tests.some(({ lines }) => lines.get(file)?.has(line)))
          .map((mutation) => ({ file, mutation })),
      );
  }

  try {
    for (let round = 0, found = 0; found < count; round++) {
      if (round > count * 10) throw new Error(`Only ${found} of ${count} bugs could be seeded into ${subject.name}.`);
      const key = [seed, subject.name, round];
      const testFile = pick(testFiles, ...key) ?? '';
      const clean = await run(subject.command(testFile), runMs, undefined, ['spectrum']);
      if (clean?.exitCode !== 0) continue;
      const kind = pick(mutationKinds, ...key, 'kind');
      const candidates = (await reachedBy(clean)).filter(({ mutation }) => mutation.kind === kind);
      for (let attempt = 0; attempt < Math.min(triesForEachKind, candidates.length); attempt++) {
        const { file, mutation } = pick(candidates, ...key, attempt) as (typeof candidates)[number];
        const source = read(file);
        const change = [file, source.slice(0, mutation.start) + mutation.text + source.slice(mutation.end)] as const;
        const scope = scopes[found % scopes.length] ?? 'file';
        let argv = subject.command(testFile);
        let broken = await run(argv, clean.durationMs * 4 + 5_000, change, scope === 'test' ? ['spectrum'] : []);
        if (!broken || broken.exitCode === 0) continue;
        if (scope === 'test') {
          const test = pick(
            broken.tests.filter(({ failed }) => failed),
            ...key,
            'test',
          );
          argv = subject.command(testFile, test?.name);
          broken = test && (await run(argv, runMs, change));
        }
        const failure = primaryFailure(broken?.failures ?? []);
        if (!failure || hasFrameIn(failure, file, mutation.within)) continue;
        fs.writeFileSync(path.join(root, file), change[1]);
        yield {
          file,
          mutation,
          scope,
          failure,
          recipe: recipeFor(scope === 'suite' ? subject.broadCommand(testFile) : argv),
        };
        fs.writeFileSync(path.join(root, file), source);
        found++;
        break;
      }
    }
  } finally {
    await runner.copy.dispose();
  }
}
