import type { Patch } from '../../patch';
import type { Model } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import type { Timeline } from '../investigator/timeline';
import { clipTokens } from '../model/budget';
import { ContextWindow, type UnsizedRequest } from '../model/context-window';
import { patchFromReply } from '../model/make-patch';
import { requestNotes, verdictNote } from '../model/notes';
import type { Note } from '../model/compose';
import { codeBlocks, withoutThoughts } from '../model/reply-text';
import { UnusableReply } from '../model/unusable';
import { LuaScript } from './lua';
import { joinSplices, placeBlock } from './merge';
import { packFault, type EventField, type Pack, type PackStage } from './pack';
import { chooseSpan, type CodeSpan } from './span';
import { renderTemplate } from './template';

export interface PackParts {
  readonly pack: Pack;
  readonly model: Model;
  readonly redactor: Redactor;
  readonly timeline: Timeline;
  readonly askUser?: (question: string) => Promise<string | null>;
  /** Questions cost no model call, so the budget alone would not end a cycle of them. */
  readonly mostStages: number;
}

interface PipelineEnd {
  readonly values: Readonly<Record<string, string>>;
  readonly replies: readonly { readonly stage: string; readonly text: string }[];
}

/** A user's own pipeline. Its code block becomes a patch like any other. */
export function createPackFixer(parts: PackParts): Fixer {
  return {
    name: parts.pack.name,
    async *propose(request, signal): AsyncGenerator<Proposal, void, Verdict> {
      const span = await chooseSpan(request, signal);
      for (let refusal: Note[] = []; ;) {
        const end = await runPipeline(parts, request, describeEvent(request, span, refusal, parts.redactor), signal);
        const { analysis, fix_explanation: explanation, verification_steps: checks } = end.values;
        const rootCause = [analysis ?? end.replies[0]?.text, explanation].filter(Boolean).join('\n\n');
        const diagnosis = { rootCause, manualChecks: checks ? [checks] : [] };
        request.emit({ kind: 'diagnosed', diagnosis });
        const code = correctedCode(end);
        const patch = span && code ? await replaceSpan(request, span, code, parts.redactor) : null;
        const verdict = yield { diagnosis, patch };
        if (!patch) return;
        refusal = [verdictNote(patch, verdict, parts.redactor)];
      }
    },
  };
}

function describeEvent(
  request: FixRequest,
  span: CodeSpan | undefined,
  refusal: readonly Note[],
  redactor: Redactor,
): Record<EventField, string> {
  const { evidence, failure } = request;
  const values = evidence.sections
    .filter(({ kind }) => kind === 'values')
    .map(({ title, text }) => `${title}:\n${text}`);
  const notes = [...requestNotes(request, redactor), ...refusal].map(({ text, data = {} }) =>
    [text, ...Object.values(data)].join('\n'),
  );
  return {
    traceback: evidence.sections
      .filter(({ kind }) => kind === 'failure')
      .map(({ text }) => text)
      .join('\n\n'),
    code_context: redactor.redactValue(span?.text ?? '', failure.message),
    additional_info: clipTokens([...values, ...evidence.notes, ...notes].join('\n\n'), 2_000),
    file_path: span?.file.path ?? '',
    language: failure.language,
  };
}

async function runPipeline(
  parts: PackParts,
  request: FixRequest,
  event: Record<EventField, string>,
  signal: AbortSignal,
): Promise<PipelineEnd> {
  const { pack, mostStages } = parts;
  let values = Object.fromEntries(Object.entries(pack.inputs).map(([name, field]) => [name, event[field]]));
  const replies: PipelineEnd['replies'][number][] = [];
  const script = await LuaScript.start(pack, values, signal);
  try {
    let stage = pack.stages.find(({ name }) => name === pack.entrypoint);
    for (let count = 1; stage; count++) {
      if (count > mostStages) {
        const message = `The pack was stopped at the budget of ${mostStages} stages, at "${stage.name}".`;
        throw new TracefixError('over-budget', message, 'Check that its selectors come to an end.');
      }
      request.emit({ kind: 'stage', stage: count === 1 ? 'analyze' : 'propose' });
      request.emit({ kind: 'progress', message: `${pack.name}: ${stage.name}` });
      const text = await perform(parts, request, stage, renderTemplate(stage.template, values), signal);
      if (stage.asks === 'model') replies.push({ stage: stage.name, text });
      const reply = await script.step(stage, text);
      values = { ...values, ...reply.values };
      stage = nextStage(pack, stage, reply.next);
    }
    return { values, replies };
  } finally {
    await script.stop();
  }
}

async function perform(
  { model, timeline, askUser, redactor }: PackParts,
  { emit }: FixRequest,
  stage: PackStage,
  text: string,
  signal: AbortSignal,
): Promise<string> {
  if (stage.asks === 'user') {
    const answer = (await askUser?.(text.trim()))?.trim() ?? '';
    timeline.add({ kind: 'question', title: text.trim(), detail: answer || 'No answer.' });
    return redactor.redact(answer);
  }
  const onText = (draft: string): void => emit({ kind: 'draft', text: draft });
  const request: UnsizedRequest = { messages: [{ role: 'user', content: text }], onText };
  // A stage is asked once, so it gets the larger reply limit from the start.
  const reply = await new ContextWindow(model).send(() => request, true, signal);
  const content = withoutThoughts(reply.text).replace(/\r\n?/g, '\n');
  timeline.add({ kind: 'finding', title: stage.name, detail: content });
  // An unclosed block is no block, so half a fix never becomes a patch.
  if (reply.cut) emit({ kind: 'progress', message: `The reply to ${stage.name} was cut off at the token limit.` });
  return content;
}

/** With no selector, the stages run in their order. */
function nextStage(pack: Pack, stage: PackStage, name: string | undefined): PackStage | undefined {
  if (!stage.selector) return pack.stages[pack.stages.indexOf(stage) + 1];
  const next = pack.stages.find((other) => other.name === name);
  if (next || name === undefined || name === 'end_agent') return next;
  throw packFault(pack.agentFile, stage.line, `${stage.selector} chose "${name}", and no stage has that name`);
}

/** `fix_proposal_code`, or else the first block in the reply of the last stage that proposes a fix. */
function correctedCode({ values, replies }: PipelineEnd): string | undefined {
  const blocksIn = (text: string): string[] => codeBlocks(text).map(({ code }) => code);
  const chosen = values.fix_proposal_code;
  // The block as the model wrote it still has its first line's indentation.
  if (chosen)
    return replies.flatMap(({ text }) => blocksIn(text)).find((code) => code.trim() === chosen.trim()) ?? chosen;
  const proposing = replies.findLast(
    ({ stage }) => /fix|propos|patch|repair/i.test(stage) && !/verif|check|test/i.test(stage),
  );
  return blocksIn(proposing?.text ?? '')[0];
}

async function replaceSpan({ project }: FixRequest, span: CodeSpan, code: string, redactor: Redactor): Promise<Patch> {
  const { path } = span.file;
  const edit = { kind: 'replace', path, ...joinSplices(await placeBlock(code, span), span) } as const;
  try {
    return await patchFromReply(project, [edit], redactor);
  } catch (error) {
    if (!(error instanceof UnusableReply)) throw error;
    const message = `The pack's code block cannot replace its part of ${path}. ${redactor.redact(error.message)}`;
    throw new TracefixError('model-bad-edit', message, 'Try again, or choose a stronger model.');
  }
}
