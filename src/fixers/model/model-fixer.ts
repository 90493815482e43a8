import { renderEvidence } from '../../context';
import { formatDiff } from '../../patch';
import type { Patch } from '../../patch/patch';
import type { Model } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import { analysisSchema, readAnalysis } from './analysis';
import { Asker } from './ask';
import type { Note } from './compose';
import { editsSchema, readEdits } from './edits';
import { readExtraFiles } from './extra-files';
import { makePatch } from './make-patch';
import { revisionNotes, verdictNote } from './notes';
import { analysisTask, editsTask } from './prompts';

/** Analyze, then propose: two plain calls with no tools, and one more for each patch that comes back. */
export function createModelFixer(model: Model, redactor: Redactor): Fixer {
  return { name: 'model', propose: (request, signal) => propose(model, redactor, request, signal) };
}

async function* propose(
  model: Model,
  redactor: Redactor,
  request: FixRequest,
  signal: AbortSignal,
): AsyncGenerator<Proposal, void, Verdict> {
  const { project, evidence, emit } = request;
  const asker = new Asker(model, redactor, emit, signal);
  const revisions = revisionNotes(request.revisions, redactor);

  emit({ kind: 'stage', stage: 'analyze' });
  const analysis = await asker.ask({
    evidence,
    notes: revisions,
    task: analysisTask,
    schema: analysisSchema,
    requestTokens: limits.firstRequestTokens,
    read: readAnalysis,
  });
  let { diagnosis } = analysis;
  emit({ kind: 'diagnosed', diagnosis });
  if (diagnosis.userAction) {
    yield { diagnosis, patch: null };
    return;
  }

  const extraFiles = await readExtraFiles(project, analysis.filesToRead, renderEvidence(evidence), redactor);
  if (extraFiles.size > 0) emit({ kind: 'progress', message: `Also reading ${[...extraFiles.keys()].join(', ')}.` });
  const fileNotes = [...extraFiles].map(([path, file]) => ({ text: `You asked for ${path}.`, data: { file } }));
  // These go into the schema, which nothing else redacts.
  const files = [...new Set([...evidence.files, ...extraFiles.keys()])].filter(
    (file) => redactor.redact(file) === file,
  );
  const verdicts: Note[] = [];
  const tried = new Set<string>();
  for (;;) {
    emit({ kind: 'stage', stage: 'propose' });
    const hasNews = verdicts.length + fileNotes.length > 0;
    const cause = { text: 'Your analysis so far:', data: { 'root cause': diagnosis.rootCause } };
    const { patch, rootCause } = await asker.ask({
      evidence,
      notes: [...fileNotes, ...revisions, cause, ...verdicts],
      task: editsTask(hasNews),
      schema: editsSchema(hasNews, files),
      read: async (reply) => {
        const { edits, rootCause } = readEdits(reply, files);
        return { patch: await makePatch(project, edits, redactor), rootCause };
      },
    });
    if (hasNews && rootCause && rootCause !== diagnosis.rootCause) {
      diagnosis = { ...diagnosis, rootCause };
      emit({ kind: 'diagnosed', diagnosis });
    }
    if (patch.changes.length === 0)
      throw goingNowhere('model-no-change', 'The model proposed a patch that changes nothing');
    if (tried.has(essence(patch)))
      throw goingNowhere('model-repeated', 'The model repeated a patch that was already tried');
    tried.add(essence(patch));
    const verdict = yield { diagnosis, patch };
    if (verdict.outcome === 'verified') return;
    verdicts.push(verdictNote(formatDiff(patch), verdict, redactor));
  }
}

/** Equal for patches with one result, whatever the order of their edits, their blank lines and their line ends. */
function essence({ changes }: Patch): string {
  const lines = (text: string | null): string[] | undefined =>
    text
      ?.split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean);
  return JSON.stringify(
    changes.map(({ path, renamedFrom, after }) => JSON.stringify([path, renamedFrom, lines(after)])).sort(),
  );
}

function goingNowhere(code: string, what: string): TracefixError {
  const nextStep = 'Try again with a note on what to change, or choose a stronger model.';
  return new TracefixError(code, `${what}, so Tracefix stopped asking.`, nextStep);
}
