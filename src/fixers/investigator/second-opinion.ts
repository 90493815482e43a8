import * as z from 'zod';
import { Codebase } from '../../context/code/codebase';
import type { Edit } from '../../patch/patch';
import type { Model } from '../../providers/model';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Diagnosis, Fixer, FixRequest, Proposal } from '../fixer';
import { diagnosisIn } from '../model/analysis';
import { Asker } from '../model/ask';
import type { Note } from '../model/compose';
import { editListSchema, readEditList } from '../model/edits';
import { patchFromReply } from '../model/make-patch';
import { withMoreCode } from '../model/more-code';
import { requestNotes, stepsNote, verdictNote } from '../model/notes';
import { replySchema, texts } from '../model/schema';
import { validate } from '../model/unusable';
import type { Timeline } from './timeline';

export interface OpinionParts {
  readonly expert: Model;
  readonly redactor: Redactor;
  readonly timeline: Timeline;
}

export interface Opinion extends Proposal {
  /** The fix in words. */
  readonly fix: string;
}

const mostPlaces = 8;
const task = `Another engineer made the investigation above. Give a second opinion, and disagree where the evidence does. Reply with one JSON object with these keys:
"rootCause": the cause, in a few sentences.
"fix": the fix, in a few sentences.
"edits": the fix as a list of edits to the files as shown, or [] if a verified patch is right or no code must change. An edit has "path", "search" (a few whole lines, copied exactly without line numbers, that occur once) and "replace".
"prevention": how to avoid this kind of fault.
"tests": a list of up to five tests that would prove the fix.
"searches": a list of up to three web searches worth trying; usually [].`;

const strings = z.array(z.string());
const schema = replySchema({
  rootCause: z.string(),
  fix: z.string(),
  edits: editListSchema,
  prevention: z.string(),
  tests: strings,
  searches: strings,
});
const shape = z.object({
  rootCause: z.string().trim().min(1),
  fix: z.string().catch(''),
  edits: z.array(z.unknown()).catch([]),
  prevention: z.string().catch(''),
  tests: texts,
  searches: texts,
});

function readOpinion(reply: string): { diagnosis: Diagnosis; fix: string; edits: readonly Edit[] } {
  const { rootCause, fix, edits, prevention, tests, searches } = validate(shape, diagnosisIn(reply));
  const diagnosis = { rootCause, manualChecks: tests, searches, ...(prevention && { prevention }) };
  return { diagnosis, fix, edits: readEditList(edits) };
}

/** Shows the expert the whole investigation, with the files that it rests on, and puts its answer on the timeline. */
export async function askSecondOpinion(
  { expert, redactor, timeline }: OpinionParts,
  request: Omit<FixRequest, 'failure' | 'place'>,
  more: { readonly notes?: readonly Note[]; readonly wordsOnly?: boolean },
  signal: AbortSignal,
): Promise<Opinion> {
  const { project, images, emit } = request;
  emit({ kind: 'stage', stage: 'analyze' });
  emit({ kind: 'progress', message: `Asking ${expert.label} for a second opinion` });
  const standing = timeline.steps.filter((step) => !step.withdrawn);
  const named = [
    ...standing.filter(({ kind }) => kind === 'action'),
    ...standing.filter(({ kind }) => kind !== 'action'),
  ];
  // A step that read a file from its start gives no line worth singling out.
  const places = named.flatMap((step) =>
    step.places.map(({ path, line = 1 }) => (line > 1 ? `${path}:${line}` : path)),
  );
  const requests = [...new Set(places.reverse())].slice(0, mostPlaces);
  const hint = standing.map(({ hypothesis = '' }) => hypothesis).join(' ');
  const wanted = { requests, why: 'the investigation looked at it', hint };
  const { evidence } = await withMoreCode(request.evidence, wanted, new Codebase(project, signal), redactor);
  const opinion = await new Asker(expert, redactor, emit, signal).ask({
    evidence,
    images,
    notes: [...requestNotes(request, redactor), ...stepsNote(timeline.steps), ...(more.notes ?? [])],
    task,
    schema,
    async read(reply) {
      const { edits, ...words } = readOpinion(reply);
      const patch = more.wordsOnly ? null : await patchFromReply(project, edits, redactor);
      return { ...words, patch: patch?.changes.length ? patch : null };
    },
  });
  const { rootCause, prevention, manualChecks } = opinion.diagnosis;
  const parts = [rootCause, opinion.fix && `Fix: ${opinion.fix}`, prevention && `Prevention: ${prevention}`];
  const detail = [...parts, ...manualChecks.map((test) => `Test: ${test}`)].filter(Boolean).join('\n');
  timeline.add({ kind: 'opinion', title: `Second opinion from ${expert.label}`, detail });
  return opinion;
}

/** The expert as the last fixer. */
export function createExpertFixer(parts: OpinionParts): Fixer {
  return {
    name: 'second opinion',
    async *propose(request, signal): AsyncGenerator<Proposal, void, Verdict> {
      for (let notes: Note[] = []; ;) {
        const { diagnosis, patch } = await askSecondOpinion(parts, request, { notes }, signal);
        const verdict = yield { diagnosis, patch };
        if (!patch) return;
        notes = [verdictNote(patch, verdict, parts.redactor)];
      }
    },
  };
}
