import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ProjectCopy } from '../src/run/copy/project-copy';
import { median } from './support/median';

const rounds = 5;
const filesPerFolder = 20;
const targets = { firstCopy: 2.5, laterAttempt: 0.5 };

function fileName(index: number): string {
  const folder = Math.floor(index / filesPerFolder);
  return path.join(`package${Math.floor(folder / 10)}`, `folder${folder}`, `file${index}.py`);
}

function writeTree(root: string, files: number): void {
  for (let index = 0; index < files; index++) {
    const file = path.join(root, fileName(index));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `value = ${index}\n`.padEnd(4096, '#'));
  }
}

/** What a run might leave: ten edits of the same size, a deleted file and a new one. */
function disturb(root: string): void {
  for (let index = 0; index < 10; index++) fs.writeFileSync(path.join(root, fileName(index * 97)), '!'.repeat(4096));
  fs.rmSync(path.join(root, fileName(1)));
  fs.writeFileSync(path.join(root, 'package0', 'output.log'), 'new');
}

async function timed<Result>(work: () => Result | Promise<Result>): Promise<[number, Result]> {
  const startedAt = performance.now();
  const result = await work();
  return [performance.now() - startedAt, result];
}

async function measure(files: number): Promise<void> {
  const scratch = fs.mkdtempSync(path.join(fs.realpathSync(tmpdir()), 'tracefix-bench-'));
  const root = path.join(scratch, 'original', 'project');
  const signal = new AbortController().signal;
  const times = { reference: [] as number[], firstCopy: [] as number[], laterAttempt: [] as number[] };
  const copies: ProjectCopy[] = [];
  try {
    writeTree(root, files);
    // Nothing is deleted until the end: ext4 is slow to reuse what was just freed, which would blur every figure.
    for (let round = 0; round < rounds; round++) {
      const [referenceMs] = await timed(() => execFileSync('cp', ['-a', root, path.join(scratch, `cp${round}`)]));
      const [firstMs, copy] = await timed(() => ProjectCopy.create(root, signal, { mayLayer: false }));
      copies.push(copy);
      disturb(copy.root);
      const [laterMs] = await timed(() => copy.reset(signal));
      // Throws unless the reset noticed every change.
      execFileSync('diff', ['-r', root, copy.root]);
      times.reference.push(referenceMs);
      times.firstCopy.push(firstMs);
      times.laterAttempt.push(laterMs);
    }
  } finally {
    for (const copy of copies) await copy.dispose();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  const reference = median(times.reference);
  console.log(`Copy of ${files.toLocaleString('en')} files, median of ${rounds}: cp -a ${reference.toFixed(0)} ms`);
  for (const [name, label] of [
    ['firstCopy', 'first copy'],
    ['laterAttempt', 'later attempt'],
  ] as const) {
    const ms = median(times[name]);
    const verdict = ms / reference <= targets[name] ? 'met' : 'MISSED';
    console.log(
      `  ${label}: ${ms.toFixed(0)} ms, ${(ms / reference).toFixed(2)} times cp -a (target ${targets[name]}: ${verdict})`,
    );
  }
}

/** The verifier's own overhead, against `cp -a` of the same tree in the same run. */
export async function benchmark(): Promise<void> {
  for (const files of [1000, 10_000]) await measure(files);
}
