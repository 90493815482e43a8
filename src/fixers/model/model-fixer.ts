import { Codebase } from '../../context/code/codebase';
import { formatReadableDiff } from '../../patch';
import type { Model } from '../../providers/model';
import { limits } from '../../system/limits';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import { analysisSchema, noCause, readAnalysis } from './analysis';
import { Asker } from './ask';
import type { Note } from './compose';
import { hasEditBlocks } from './edit-blocks';
import { editsSchema, readEdits, type EditsReply } from './edits';
import { fileNotes, readExtraFiles } from './extra-files';
import { makePatch } from './make-patch';
import { requestNotes, verdictNote } from './notes';
import { analysisTask, editsTask, rewriteTask } from './prompts';
import { functionsShown, readRewrites, wordsBeforeCode } from './rewrites';
import { UnusableReply } from './unusable';

/** Where a server tells no size, a short context gives a small model away. */
const smallModel = { parameters: 5e9, contextTokens: 8_192 };

/** Analyze, then propose: two plain calls with no tools, and one more for each patch that comes back. */
export function createModelFixer(model: Model, redactor: Redactor): Fixer {
  return { name: 'model', propose: (request, signal) => propose(model, redactor, request, signal) };
}

/** A small model writes worse code inside JSON than in a code block, and repeats a mistake that it is shown. */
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
  let isSmall = await isSmallModel(model, signal);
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
  isSmall &&= mayRewrite;
  const rewriting = { task: rewriteTask(functionsShown(shown, evidence)), schema: undefined };
  const verdicts: Note[] = [];
  for (;;) {
    emit({ kind: 'stage', stage: 'propose' });
    const hasNews = verdicts.length + extraFiles.size > 0;
    const cause = { text: 'Your analysis so far:', data: { 'root cause': diagnosis.rootCause } };
    const causes = diagnosis.rootCause === noCause || isSmall ? [] : [cause];
    const { patch, rootCause } = await asker.ask({
      evidence,
      notes: [...fileNotes(extraFiles), ...revisions, ...causes, ...(isSmall ? verdicts.slice(-1) : verdicts)],
      startsAfresh: isSmall,
      varied: isSmall && verdicts.length > 0,
      ...(isSmall ? rewriting : { task: editsTask(hasNews), schema: editsSchema(hasNews, files) }),
      simpler() {
        isSmall = mayRewrite;
        return mayRewrite ? rewriting : undefined;
      },
      read: async (reply) => {
        const rewrites = hasEditBlocks(reply) ? [] : await readRewrites(reply, files, codebase, redactor);
        if (isSmall && rewrites.length === 0 && !/"path"|"edits"|SEARCH/.test(reply)) {
          throw new UnusableReply('malformed', 'It holds no code block that changes a function shown above.');
        }
        const isEdits = rewrites.length === 0 || reply.includes('"edits"');
        const { edits, rootCause }: EditsReply = isEdits
          ? readEdits(reply, files)
          : { edits: rewrites, rootCause: wordsBeforeCode(reply) };
        return { patch: await makePatch(project, edits, redactor), rootCause };
      },
    });
    if ((hasNews || isSmall) && rootCause && rootCause !== diagnosis.rootCause) {
      diagnosis = { ...diagnosis, rootCause };
      emit({ kind: 'diagnosed', diagnosis });
    }
    const verdict = yield { diagnosis, patch };
    if (verdict.outcome === 'verified') return;
    verdicts.push(verdictNote(isSmall ? '' : formatReadableDiff(patch), verdict, redactor));
  }
}
