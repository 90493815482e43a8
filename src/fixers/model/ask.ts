import { where } from '../../providers/endpoint';
import type { Model, ModelReply } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import type { Redactor } from '../../system/redaction';
import type { FixerEvent } from '../fixer';
import { clipTokens } from './budget';
import { composeRequest, type Note, type Prompt } from './compose';
import { ContextWindow, type UnsizedRequest, type Room } from './context-window';
import { draftOf } from './draft';
import { withoutThoughts } from './reply-text';
import { UnusableReply } from './unusable';

export interface ModelQuestion<T> extends Prompt {
  readonly schema?: Readonly<Record<string, unknown>>;
  /** A cap on the request, below what the model's context allows. */
  readonly requestTokens?: number;
  /** For a model that copies any reply of its own that it is shown. It is shown none, and tries again with more chance. */
  readonly startsAfresh?: boolean;
  readonly varied?: boolean;
  /** A simpler way to put it, for after an unusable reply. */
  readonly simpler?: () => Pick<ModelQuestion<T>, 'task' | 'schema'> | undefined;
  /** Throws an UnusableReply to have the model try again. */
  read(reply: string): T | Promise<T>;
}

const triesPerQuestion = 3;
const draftIntervalMs = 50;

/** Puts questions to a model until it gives a usable answer, keeping each request within its context. */
export class Asker {
  private readonly window: ContextWindow;
  private lastDropped = '';

  constructor(
    model: Model,
    private readonly redactor: Redactor,
    private readonly emit: (event: FixerEvent) => void,
    private readonly signal: AbortSignal,
  ) {
    const message = 'The request was too long for the model. Sending a shorter one.';
    this.window = new ContextWindow(model, () => emit({ kind: 'progress', message }));
  }

  async ask<T>(first: ModelQuestion<T>): Promise<T> {
    let question = first;
    const seen = new Set<string>();
    let correction: Note[] = [];
    let afterCut = false;
    for (let tries = 1; ; tries++) {
      const reply = await this.send({ ...question, notes: [...question.notes, ...correction] }, afterCut);
      try {
        if (reply.cut) throw new UnusableReply('cut', 'It was cut off at the token limit.');
        return await question.read(reply.text);
      } catch (error) {
        if (!(error instanceof UnusableReply)) throw error;
        // The reason may quote a file, or an edit with its secrets put back.
        const reason = this.redactor.redact(error.message);
        if (tries === triesPerQuestion || (!reply.cut && seen.has(reply.text))) throw giveUp(error.kind, reason, tries);
        seen.add(reply.text);
        if (tries > 1) question = { ...first, ...first.simpler?.() };
        if (question.startsAfresh) question = { ...question, varied: true };
        // A small model that runs on is in a loop, and would fill any room that it is given.
        afterCut ||= reply.cut && !question.startsAfresh;
        this.emit({ kind: 'progress', message: `Asking again, as the reply could not be used. ${headOf(reason)}` });
        correction = [
          reply.cut
            ? { text: `Your last reply could not be used. ${reason} Reply again, much more briefly.` }
            : {
                text: 'Your last reply could not be used, and changed nothing. Reply again in full, with its fault fixed.',
                data: {
                  'your last reply': question.startsAfresh ? '' : clipTokens(withoutThoughts(reply.text), 1000),
                  fault: `${reason} ${error.advice}`,
                },
              },
        ];
      }
    }
  }

  private async send(question: ModelQuestion<unknown>, afterCut: boolean): Promise<ModelReply> {
    const drafter = this.drafter();
    const compose = ({ contextTokens, maxOutputTokens }: Room): UnsizedRequest => {
      const tokens = Math.min(contextTokens - maxOutputTokens, question.requestTokens ?? Infinity);
      const { messages, dropped } = composeRequest(question, tokens);
      this.reportDropped(dropped.join('; '));
      return { messages, schema: question.schema, varied: question.varied, onText: drafter.update };
    };
    const reply = await this.window.send(compose, afterCut, this.signal).finally(drafter.stop);
    this.showDraft(reply.text);
    return reply;
  }

  private reportDropped(dropped: string): void {
    if (dropped && dropped !== this.lastDropped) {
      this.emit({ kind: 'progress', message: `Left out to fit the model's context: ${dropped}.` });
    }
    this.lastDropped = dropped;
  }

  private drafter(): { update: (soFar: string) => void; stop: () => void } {
    let text = '';
    let timer: NodeJS.Timeout | undefined;
    const show = (): void => {
      timer = undefined;
      this.showDraft(text);
    };
    const update = (soFar: string): void => {
      text = soFar;
      timer ??= setTimeout(show, draftIntervalMs);
    };
    return { update, stop: () => clearTimeout(timer) };
  }

  private showDraft(reply: string): void {
    const text = draftOf(reply);
    if (text) this.emit({ kind: 'draft', text });
  }
}

function headOf(reason: string): string {
  return (reason.split('\n', 1)[0] ?? '').slice(0, 300);
}

function giveUp(kind: UnusableReply['kind'], reason: string, tries: number): TracefixError {
  const stronger = 'Try again with a note on what to change, or choose a stronger model.';
  if (kind === 'cut') {
    const message = `The model gave no usable reply in ${tries} tries: the last was cut off at the token limit.`;
    return new TracefixError(
      'model-reply-cut',
      message,
      `State a larger context if the model has one (${where.context}), lower its effort, or choose another.`,
    );
  }
  if (kind === 'edit') {
    const message = `The model's edits could not be applied in ${tries} tries. ${headOf(reason)}`;
    return new TracefixError('model-bad-edit', message, stronger);
  }
  const message = `The model's reply was still malformed after ${tries} tries. ${headOf(reason)}`;
  return new TracefixError('model-bad-reply', message, stronger);
}
