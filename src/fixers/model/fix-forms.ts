import type { Codebase } from '../../context/code/codebase';
import { formatReadableDiff, type Patch } from '../../patch';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import { noCause } from './analysis';
import type { Question } from './ask';
import type { Note } from './compose';
import { hasEditBlocks } from './edit-blocks';
import { editsSchema, readEdits, type EditsReply } from './edits';
import { verdictNote } from './notes';
import { editsTask, rewriteTask } from './prompts';
import { readRewrites, wordsBeforeCode } from './rewrites';
import { UnusableReply } from './unusable';

/** The files that the model was shown, and may change. */
export interface ShownCode {
  readonly files: readonly string[];
  readonly codebase: Codebase;
  readonly redactor: Redactor;
}

/** Where the work stands when a patch is asked for. */
export interface Round {
  readonly rootCause: string;
  /** Why each earlier patch was turned down. */
  readonly refusals: readonly Note[];
  /** The model has seen a file or a verdict since its analysis. */
  readonly hasNews: boolean;
}

/** One way to ask a model for a patch. */
export interface FixForm {
  question(round: Round): Pick<Question<unknown>, 'notes' | 'task' | 'schema' | 'startsAfresh' | 'varied'>;
  /** It gives a `rootCause` only where that should replace the one from the analysis. */
  read(reply: string, round: Round): Promise<EditsReply>;
  refusal(patch: Patch, verdict: Verdict): Note;
}

/** Asks for edits as JSON, and shows the model its own analysis and patches. */
export function editsForm(code: ShownCode): FixForm {
  return {
    question({ rootCause, refusals, hasNews }) {
      const cause = { text: 'Your analysis so far:', data: { 'root cause': rootCause } };
      const notes = rootCause === noCause ? refusals : [cause, ...refusals];
      return { notes, task: editsTask(hasNews), schema: editsSchema(hasNews, code.files) };
    },
    async read(reply, { hasNews }) {
      const { rootCause, ...rest } = (await readFunctions(reply, code)) ?? readEdits(reply, code.files);
      return { ...rest, rootCause: hasNews ? rootCause : undefined };
    },
    refusal: (patch, verdict) => verdictNote(formatReadableDiff(patch), verdict, code.redactor),
  };
}

/**
 * Asks for whole functions, and shows the model nothing of its own. A small model writes worse code inside JSON than in
 * a code block, and repeats a mistake that it is shown.
 */
export function rewritesForm(code: ShownCode, functionNames: readonly string[]): FixForm {
  return {
    question: ({ refusals }) => ({
      notes: refusals.slice(-1),
      task: rewriteTask(functionNames),
      startsAfresh: true,
      varied: refusals.length > 0,
    }),
    async read(reply) {
      const rewritten = await readFunctions(reply, code);
      if (rewritten) return rewritten;
      if (/"path"|"edits"|"filesToRead"|SEARCH/.test(reply)) return readEdits(reply, code.files);
      throw new UnusableReply('malformed', 'It holds no code block that changes a function shown above.');
    },
    refusal: (_patch, verdict) => verdictNote('', verdict, code.redactor),
  };
}

/** Undefined when the reply rewrites no function, or holds edits as well. A model may answer in either form. */
async function readFunctions(reply: string, { files, codebase, redactor }: ShownCode): Promise<EditsReply | undefined> {
  if (hasEditBlocks(reply) || reply.includes('"edits"')) return undefined;
  const edits = await readRewrites(reply, files, codebase, redactor);
  return edits.length > 0 ? { edits, rootCause: wordsBeforeCode(reply) } : undefined;
}
