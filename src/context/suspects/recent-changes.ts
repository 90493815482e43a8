import { diffArrays } from 'diff';
import { decodeText } from '../../files/encoding';
import { changedPaths, committedFiles, gitEnvironment, readBlobs } from '../../system/git';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { runCommand } from '../../system/process';
import type { Project } from '../../system/project';
import { remember } from '../../system/remember';
import { readProjectFile } from '../../files/read';
import { linesOf } from '../../system/text';
import { isSourceFile } from '../code/search';
import { LineWeights } from './line-weights';

/** The lines of today's files that one commit, or the work since the last, has touched. */
type ChangedLines = { readonly path: string; readonly line: number }[];

const mostCommits = 10;
const mostFiles = 60;
const gitMs = 5_000;
const newestCommitWeight = 0.7;
const olderCommitShare = 0.7;
const halfLifeDays = 30;
/** A change of more lines than this says less about each. */
const smallChangeLines = 30;

/** Lines that are not committed, and those of the latest commits. It only reads, and is empty outside a repository. */
export async function recentChanges(project: Project, signal: AbortSignal): Promise<LineWeights> {
  const weights = new LineWeights();
  const add = (change: ChangedLines, weight: number): void => {
    const share = Math.min(1, Math.sqrt(smallChangeLines / change.length));
    for (const { path, line } of change) weights.raise(path, line, weight * share);
  };
  try {
    for (const change of await uncommitted(project)) add(change, 1);
    for (const [age, { change, days }] of (await latestCommits(project, signal)).entries()) {
      add(change, (newestCommitWeight * olderCommitShare ** age) / (1 + days / halfLifeDays));
    }
  } catch (error) {
    // No Git, no repository or no commit.
    if (!(error instanceof TracefixError)) throw error;
  }
  return weights;
}

async function uncommitted(project: Project): Promise<ChangedLines[]> {
  const committed = await committedFiles(project.root);
  const paths = [...new Set([...project.overlay.keys(), ...(await changedPaths(project.root))])]
    .filter((path) => isSourceFile(path) && (committed.get(path)?.size ?? 0) <= limits.sourceFileBytes)
    .sort((a, b) => Number(committed.has(b)) - Number(committed.has(a)))
    .slice(0, mostFiles);
  const blobs = await readBlobs(
    project.root,
    paths.flatMap((path) => committed.get(path) ?? []),
  );
  const [edits, additions]: [ChangedLines, ChangedLines] = [[], []];
  for (const path of paths) {
    const text = await readProjectFile(project, path);
    const before = blobs.get(committed.get(path)?.blobId ?? '');
    if (text === undefined) continue;
    const lines = linesOf(text);
    if (!before) {
      for (const index of lines.keys()) additions.push({ path, line: index + 1 });
      continue;
    }
    let line = 1;
    const parts =
      diffArrays(linesOf(decodeText(before, project.encodings?.get(path))?.text ?? ''), lines, {
        maxEditLength: 2_000,
      }) ?? [];
    for (const [index, { added, removed, count }] of parts.entries()) {
      // What was only removed is missed between its neighbours.
      if (removed && !parts[index + 1]?.added) edits.push({ path, line: line - 1 }, { path, line });
      for (let next = 0; added && next < count; next++) edits.push({ path, line: line + next });
      if (!removed) line += count;
    }
  }
  return [edits, additions];
}

/** Newest first. A first commit adds everything, and so points at nothing. */
async function latestCommits(project: Project, signal: AbortSignal): Promise<{ change: ChangedLines; days: number }[]> {
  const which = [`--max-count=${mostCommits}`, '--min-parents=1', '--no-merges', '--reverse', '--relative'];
  const form = ['--format=%x01%ct', '--patch', '--unified=1', '--src-prefix=a/', '--dst-prefix=b/', '--no-color'];
  const runsNothing = ['--no-ext-diff', '--no-textconv', '--no-show-signature'];
  const argv = ['git', '-c', 'core.quotePath=false', '-c', 'core.fsmonitor=', 'log', ...which, ...form, ...runsNothing];
  // Only the end of a long output is kept, which is why the newest commit comes last.
  const { output, exitCode } = await runCommand(
    { kind: 'argv', argv },
    { cwd: project.root, env: gitEnvironment(), timeoutMs: gitMs },
    signal,
  );
  const files = new Map<string, string[]>();
  const commits: { change: ChangedLines; days: number }[] = [];
  for (const commit of exitCode === 0 ? `\n${output}`.split('\n\x01').slice(1).reverse() : []) {
    const change: ChangedLines = [];
    for (const diff of commit.split('\ndiff --git ').slice(1)) {
      const path = /^\+\+\+ b\/([^\t\n]+)/m.exec(diff)?.[1] ?? '';
      if (isSourceFile(path) && !files.has(path) && files.size < mostFiles) {
        files.set(path, linesOf((await readProjectFile(project, path)) ?? ''));
      }
      for (const line of touchedLines(diff, files.get(path) ?? [])) change.push({ path, line });
    }
    commits.push({ change, days: Math.max(0, Date.now() / 1000 - Number.parseInt(commit, 10)) / 86_400 });
  }
  return commits;
}

/** Later commits have moved the lines, so each is found again by its text, nearest to where it was. */
function touchedLines(diff: string, lines: readonly string[]): number[] {
  const places = new Map<string, number[]>();
  for (const [index, text] of lines.entries()) remember(places, text, () => []).push(index + 1);
  return diff
    .split('\n@@ ')
    .slice(1)
    .flatMap((hunk) => {
      const [head = '', ...rows] = linesOf(hunk);
      const start = Number(/\+(\d+)/.exec(head)?.[1]);
      const kept = rows.filter((row) => /^[+ ]/.test(row));
      const onlyRemoves = !kept.some((row) => row.startsWith('+'));
      return kept.flatMap((row, index) => {
        const distance = (line: number): number => Math.abs(line - start - index);
        const same = (onlyRemoves || row.startsWith('+')) && /\w/.test(row) ? (places.get(row.slice(1)) ?? []) : [];
        return same.length === 0 ? [] : [same.reduce((a, b) => (distance(b) < distance(a) ? b : a))];
      });
    });
}
