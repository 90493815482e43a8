import { realpathSync } from 'node:fs';
import { followUp } from '../../engine/api/ask';
import {
  applySaved,
  confirmSavedTest,
  continuation,
  deleteInvestigation,
  exportMarkdown,
  listInvestigations,
  loadInvestigation,
  savedPatch,
  standingOf,
} from '../../engine/api/history';
import type { SavedInvestigation } from '../../engine/api';
import { recoverFromKills } from '../../engine/api/start-up';
import { headline } from '../../failures';
import { TracefixError } from '../../system/errors';
import { findProjectRoot } from '../../context/project-root';
import { startJob, type JobOptions } from '../job';
import { printJson } from '../json';
import { printProgress } from '../progress';
import { repair } from '../repair';
import { renderHeadline } from '../render-verdict';
import { colorsFor, plain } from '../terminal';

export async function listHistory({ json, all }: { json?: boolean; all?: boolean }): Promise<void> {
  const { investigations, problems } = await listInvestigations(
    all ? undefined : findProjectRoot(realpathSync.native(process.cwd())),
  );
  const rows = investigations.map(({ id, root, updatedAt, outcome, failure }) => ({
    id,
    root,
    updatedAt,
    outcome,
    headline: headline(failure),
  }));
  if (json) return printJson({ investigations: rows, problems });
  for (const problem of problems) process.stderr.write(`tracefix: ${plain(problem)}\n`);
  const lines = rows.map((row) => `${row.id}  ${row.outcome.padEnd(10)}  ${plain(row.headline).slice(0, 100)}\n`);
  process.stdout.write(lines.join('') || `No investigation is saved${all ? '' : ' for this project. Try --all'}.\n`);
}

export async function showHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await loadInvestigation(id);
  if (json) printJson(record);
  else process.stdout.write(plain(exportMarkdown({ ...record, standing: await standingOf(record) })));
}

export async function confirmHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await confirmSavedTest(await loadInvestigation(id));
  if (json) printJson(record);
  else
    process.stdout.write(
      `${renderHeadline(record, colorsFor(process.stdout))}\nTo apply it: tracefix history apply ${id}\n`,
    );
}

export async function deleteHistory(id: string): Promise<void> {
  await deleteInvestigation(id);
  process.stdout.write(`Deleted ${id}.\n`);
}

/** Only its own project can go on with an investigation: a stored file does not choose what is read, run or written. */
function checkProject(record: SavedInvestigation, root: string): void {
  if (root !== record.root)
    throw new TracefixError(
      'other-project',
      `That investigation belongs to ${record.root}.`,
      'Run this command there.',
    );
}

export async function applyHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await loadInvestigation(id);
  checkProject(record, findProjectRoot(realpathSync.native(process.cwd())));
  for (const message of await recoverFromKills()) printProgress({ kind: 'progress', message });
  const { files, note } = await applySaved(record);
  if (json) return printJson({ id, outcome: record.outcome, applied: files.length > 0, files, note: note ?? null });
  const done = files.length > 0 ? `Applied the ${record.outcome} fix to ${files.join(', ')}.` : undefined;
  process.stdout.write(`${plain([done, note].filter(Boolean).join('\n'))}\n`);
}

async function startOwnJob(
  record: SavedInvestigation,
  ...[argv, options, signal]: [readonly string[], JobOptions, AbortSignal]
): ReturnType<typeof startJob> {
  const job = await startJob(argv, process.cwd(), options, signal);
  checkProject(record, job.setup.project.root);
  return job;
}

export async function askHistory(
  id: string,
  question: string,
  options: JobOptions,
  signal: AbortSignal,
): Promise<void> {
  const investigation = await loadInvestigation(id);
  const { setup, ports } = await startOwnJob(investigation, [], options, signal);
  const { conversation, usage } = await followUp({ ...setup, investigation, question }, ports, signal);
  const answer = conversation.at(-1)?.answer ?? '';
  if (options.json) printJson({ id, answer, usage });
  else process.stdout.write(`${plain(answer)}\n`);
}

export async function continueHistory(
  id: string,
  argv: readonly string[],
  options: JobOptions & { readonly note?: string },
  signal: AbortSignal,
): Promise<number> {
  const earlier = await loadInvestigation(id);
  const job = await startOwnJob(earlier, argv, options, signal);
  const { project, recipe, wantsTest } = job.setup;
  // With a way to try it and nothing said against it, the saved patch goes first.
  const isWorthTrying = !options.note && earlier.outcome !== 'refuted' && (recipe !== null || wantsTest);
  const patch = isWorthTrying ? await savedPatch(earlier, project) : null;
  const proposal = patch && earlier.diagnosis ? { diagnosis: earlier.diagnosis, patch } : undefined;
  const request = { ...job.setup, ...continuation(earlier, options.note), proposal };
  return repair(job, request, earlier);
}
