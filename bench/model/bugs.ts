import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { runCommand, type RunResult } from '../../src/system/process';

const text = z.string();
const bugSchema = z.object({
  name: text,
  /** Prompts may be improved from the transcripts of the `read` half only. */
  half: z.enum(['read', 'unread']),
  language: z.enum(['python', 'javascript']),
  reference: z.object({ path: text, search: text, replace: text }),
  hidden: text,
  files: z.record(text, text),
});

export type Bug = z.infer<typeof bugSchema>;
export type Files = Readonly<Record<string, string>>;

export const bugs: readonly Bug[] = z
  .object({ bug: z.array(bugSchema) })
  .parse(parse(readFileSync(path.join(__dirname, 'bugs.toml'), 'utf8'))).bug;

export function commandFor({ language }: Bug, stem: string): [...string[], string] {
  return language === 'python' ? ['python3', '-B', `${stem}.py`] : ['node', `${stem}.js`];
}

export async function inFolder<Result>(files: Files, work: (root: string) => Promise<Result>): Promise<Result> {
  const root = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(path.join(root, name), content);
    return await work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

export function runIn(cwd: string, argv: readonly string[]): Promise<RunResult> {
  return runCommand({ kind: 'argv', argv }, { cwd, env: process.env, timeoutMs: 30_000 }, new AbortController().signal);
}

/** Right means that the original command and the hidden test both pass. */
export function isRight(bug: Bug, changed: Files): Promise<boolean> {
  const [main, hidden] = [commandFor(bug, 'main'), commandFor(bug, 'hidden')];
  const mainFile = main.at(-1) ?? '';
  const files = { ...bug.files, ...changed, [mainFile]: bug.files[mainFile] ?? '', [hidden.at(-1) ?? '']: bug.hidden };
  return inFolder(
    files,
    async (root) => (await runIn(root, main)).exitCode === 0 && (await runIn(root, hidden)).exitCode === 0,
  );
}

/** A case counts only if its hidden test tells the bug from the reference fix. */
export async function checkCase(bug: Bug): Promise<void> {
  const { path: file, search, replace } = bug.reference;
  const mended = { [file]: bug.files[file]?.replace(search, () => replace) ?? '' };
  if ((await isRight(bug, {})) || !(await isRight(bug, mended))) throw new Error(`The case ${bug.name} is unsound.`);
}
