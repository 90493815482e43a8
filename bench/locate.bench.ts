import * as fs from 'node:fs';
import path from 'node:path';
import type { Evidence } from '../src/context';
import { listFiles } from '../src/context/files/listing';
import { investigate } from '../src/engine/api/investigate';
import type { Model } from '../src/providers/model';
import { TracefixError } from '../src/system/errors';
import { limits } from '../src/system/limits';
import { estimateTokens } from '../src/system/tokens';
import { seedBugs, type SeededBug } from './locate/seed-bugs';
import { installSubject, subjects } from './locate/subjects';
import { copyPackage } from './support/packages';

const seed = Number(process.env.TRACEFIX_BENCH_SEED ?? 4);
const only = process.env.TRACEFIX_BENCH_PACKAGES?.split(',');
const bugsInEach = 9;
const target = 0.9;
const leastSourceTokens = 50_000;

/** Runs the engine with a model that records its first request and then gives up. */
async function isInFirstRequest(root: string, { file, mutation, recipe, failure }: SeededBug): Promise<boolean> {
  let evidence: Evidence | undefined;
  let first: { text: string; evidence: Evidence | undefined } | undefined;
  const model: Model = {
    label: 'recorder',
    contextTokens: () => Promise.resolve(128_000),
    complete({ messages }) {
      first ??= { text: messages.map(({ content }) => content).join('\n'), evidence };
      return Promise.reject(new TracefixError('recorded', 'The request is recorded.', 'Nothing more is needed.'));
    },
  };
  await investigate(
    { project: { root, overlay: new Map() }, recipe, failure },
    { model, emit: (event) => void (event.kind === 'evidence' && (evidence = event.evidence)) },
    new AbortController().signal,
  );
  const text = first?.text ?? '';
  if (estimateTokens(text) > limits.firstRequestTokens) return false;
  const shown = (line: number): boolean =>
    (first?.evidence?.sections ?? []).some((section) => {
      const [, name, start, end = start] = /^(.+), lines? (\d+)(?:-(\d+))?$/.exec(section.title) ?? [];
      return name === file && Number(start) <= line && line <= Number(end) && text.includes(section.text);
    });
  // An omitted statement leaves an empty line, and a function ends before that. Its place is then shown by the line above.
  return (
    shown(mutation.line) ||
    (mutation.kind === 'omission' && mutation.line === mutation.within.end && shown(mutation.line - 1))
  );
}

/** How often the line of a seeded bug is in the first request. The packages have no Git history to give it away. */
export async function benchmark(): Promise<void> {
  console.log(`The buggy line in the first request, within ${limits.firstRequestTokens} tokens (seed ${seed})`);
  const results: { groups: string[]; isFound: boolean }[] = [];
  for (const subject of subjects.filter(({ name }) => only?.includes(name) ?? true)) {
    const copy = copyPackage({ name: subject.name, root: await installSubject(subject) });
    try {
      const { files } = await listFiles({ root: copy.root, overlay: new Map() });
      const sources = files.filter((file) => subject.sources.test(file));
      const tokens = sources.reduce(
        (sum, file) => sum + estimateTokens(fs.readFileSync(path.join(copy.root, file), 'utf8')),
        0,
      );
      if (tokens <= leastSourceTokens) throw new Error(`${subject.name} has only ${tokens} tokens of source.`);
      console.log(`  ${subject.name} ${subject.version}, ${tokens} tokens of source`);
      for await (const bug of seedBugs(subject, copy.root, seed, bugsInEach)) {
        const isFound = await isInFirstRequest(copy.root, bug);
        const groups = [`${bug.mutation.kind} bugs`, `the command runs one ${bug.scope}`];
        results.push({ groups, isFound });
        console.log(`    ${isFound ? 'found' : 'not found'}: ${bug.file}:${bug.mutation.line} (${groups.join('; ')})`);
      }
    } finally {
      copy.remove();
    }
  }
  const tally = (some: typeof results): string => `${some.filter(({ isFound }) => isFound).length} of ${some.length}`;
  for (const group of [...new Set(results.flatMap(({ groups }) => groups))].sort()) {
    console.log(`  ${group}: ${tally(results.filter(({ groups }) => groups.includes(group)))}`);
  }
  const share = results.filter(({ isFound }) => isFound).length / results.length;
  console.log(
    `  In all: ${tally(results)}, ${(share * 100).toFixed(0)}%, against ${target * 100}%${share < target ? '  MISSED' : ''}`,
  );
}
