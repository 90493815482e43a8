import { Codebase } from '../../context/code/codebase';
import type { Model } from '../../providers/model';
import { limits } from '../../system/limits';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import { analysisSchema, readAnalysis } from './analysis';
import { Asker } from './ask';
import type { Note } from './compose';
import { fileNotes, readExtraFiles } from './extra-files';
import { editsForm, rewritesForm } from './fix-forms';
import { makePatch } from './make-patch';
import { requestNotes } from './notes';
import { analysisTask } from './prompts';
import { functionsShown } from './rewrites';

/** Where a server tells no count of weights, a short context gives a small model away. An assumed one is never so short. */
const smallModel = { parameters: 5e9, contextTokens: 8_192 };

/** Analyze, then propose: two plain calls with no tools, and one more for each patch that comes back. */
export function createModelFixer(model: Model, redactor: Redactor): Fixer {
  return { name: 'model', propose: (request, signal) => propose(model, redactor, request, signal) };
}

async function isSmallModel(model: Model, signal: AbortSignal): Promise<boolean> {
  const parameters = (await model.parameterCount?.(signal)) ?? Infinity;
  return parameters <= smallModel.parameters || (await model.contextTokens(signal)) <= smallModel.contextTokens;
}

async function* propose(
  model: Model,
  redactor: Redactor,
  request: FixRequest,
  signal: AbortSignal,
): AsyncGenerator<Proposal, void, Verdict> {
  const { project, evidence, images, emit } = request;
  const asker = new Asker(model, redactor, emit, signal);
  const revisions = requestNotes(request, redactor);

  emit({ kind: 'stage', stage: 'analyze' });
  const analysis = await asker.ask({
    evidence,
    images,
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
  const isSmall = await isSmallModel(model, signal);
  // A guess is better left to the investigator, which can look for itself. A small model is seldom sure, and uses tools badly.
  if (analysis.unsure && analysis.filesToRead.length === 0 && !isSmall) return;

  const extraFiles = await readExtraFiles(project, analysis.filesToRead.slice(0, 3), evidence, redactor);
  if (extraFiles.size > 0) emit({ kind: 'progress', message: `Also reading ${[...extraFiles.keys()].join(', ')}.` });
  // These go into the schema, which nothing else redacts.
  const files = [...new Set([...evidence.files, ...extraFiles.keys()])].filter(
    (file) => redactor.redact(file) === file,
  );
  const codebase = new Codebase(project, signal);
  const shown = await Promise.all(files.map((file) => codebase.open(file)));
  // Code at the top of a script is in no function, so only an edit can change it.
  const mayRewrite = shown.some((file) => file?.definitions.some(({ kind }) => kind === 'function'));
  const code = { files, codebase, redactor };
  const rewrites = mayRewrite ? rewritesForm(code, functionsShown(shown, evidence)) : undefined;
  let form = isSmall && rewrites ? rewrites : editsForm(code);
  const refusals: Note[] = [];
  for (;;) {
    emit({ kind: 'stage', stage: 'propose' });
    const round = { rootCause: diagnosis.rootCause, refusals, hasNews: refusals.length + extraFiles.size > 0 };
    const question = form.question(round);
    const { patch, rootCause } = await asker.ask({
      ...question,
      evidence,
      notes: [...fileNotes(extraFiles), ...revisions, ...question.notes],
      // A model that cannot write edits is treated as a small one from here on.
      simpler() {
        if (!rewrites) return undefined;
        form = rewrites;
        return { task: rewrites.question(round).task, schema: undefined };
      },
      async read(reply) {
        const { edits, rootCause } = await form.read(reply, round);
        return { patch: await makePatch(project, edits, redactor), rootCause };
      },
    });
    if (rootCause && rootCause !== diagnosis.rootCause) {
      diagnosis = { ...diagnosis, rootCause };
      emit({ kind: 'diagnosed', diagnosis });
    }
    const verdict = yield { diagnosis, patch };
    if (verdict.outcome === 'verified') return;
    refusals.push(form.refusal(patch, verdict));
  }
}
