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
import { currentRoot, startJob, type JobOptions } from '../job';
import { tell } from '../progress';
import { repair } from '../repair';
import { renderHeadline } from '../render-verdict';
import { colorsFor, plain, print, printJson, printLine, printNotice } from '../terminal';

export async function listHistory({ json, all }: { json?: boolean; all?: boolean }): Promise<void> {
  const { investigations, problems } = await listInvestigations(all ? undefined : currentRoot());
  const rows = investigations.map(({ id, root, updatedAt, outcome, failure }) => ({
    id,
    root,
    updatedAt,
    outcome,
    headline: headline(failure),
  }));
  if (json) return printJson({ investigations: rows, problems });
  for (const problem of problems) printNotice(problem);
  const lines = rows.map((row) => `${row.id}  ${row.outcome.padEnd(10)}  ${plain(row.headline).slice(0, 100)}\n`);
  print(lines.join('') || `No investigation is saved${all ? '' : ' for this project. Try --all'}.\n`);
}

export async function showHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await loadInvestigation(id);
  if (json) printJson(record);
  else print(plain(exportMarkdown({ ...record, standing: await standingOf(record) })));
}

export async function confirmHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await confirmSavedTest(await loadInvestigation(id));
  if (json) printJson(record);
  else print(`${renderHeadline(record, colorsFor(process.stdout))}\nTo apply it: tracefix history apply ${id}\n`);
}

export async function deleteHistory(id: string): Promise<void> {
  await deleteInvestigation(id);
  print(`Deleted ${id}.\n`);
}

/** Only its own project can go on with an investigation: a stored file does not choose what is read, run or written. */
async function loadOwn(id: string): Promise<SavedInvestigation> {
  const record = await loadInvestigation(id);
  if (record.root === currentRoot()) return record;
  throw new TracefixError('other-project', `That investigation belongs to ${record.root}.`, 'Run this command there.');
}

export async function applyHistory(id: string, { json }: { json?: boolean }): Promise<void> {
  const record = await loadOwn(id);
  for (const message of await recoverFromKills()) tell(message);
  const { files, note } = await applySaved(record);
  if (json) return printJson({ id, outcome: record.outcome, applied: files.length > 0, files, note: note ?? null });
  const done = files.length > 0 ? `Applied the ${record.outcome} fix to ${files.join(', ')}.` : undefined;
  printLine([done, note].filter(Boolean).join('\n'));
}

export async function askHistory(
  id: string,
  question: string,
  options: JobOptions,
  signal: AbortSignal,
): Promise<void> {
  const investigation = await loadOwn(id);
  const { setup, ports } = await startJob([], process.cwd(), options, signal);
  const { conversation, usage } = await followUp({ ...setup, investigation, question }, ports, signal);
  const answer = conversation.at(-1)?.answer ?? '';
  if (options.json) printJson({ id, answer, usage });
  else printLine(answer);
}

export async function continueHistory(
  id: string,
  argv: readonly string[],
  options: JobOptions & { readonly note?: string },
  signal: AbortSignal,
): Promise<number> {
  const earlier = await loadOwn(id);
  const job = await startJob(argv, process.cwd(), options, signal);
  const { project, recipe, wantsTest } = job.setup;
  // With a way to try it and nothing said against it, the saved patch goes first.
  const isWorthTrying = !options.note && earlier.outcome !== 'refuted' && (recipe !== null || wantsTest);
  const patch = isWorthTrying ? await savedPatch(earlier, project) : null;
  const proposal = patch && earlier.diagnosis ? { diagnosis: earlier.diagnosis, patch } : undefined;
  const request = { ...job.setup, ...continuation(earlier, options.note), proposal };
  return repair(job, request, earlier);
}
