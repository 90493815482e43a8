import { Codebase } from '../../context/code/codebase';
import type { Evidence } from '../../context/evidence';
import type { Patch } from '../../patch';
import type { Model } from '../../providers/model';
import { limits } from '../../system/limits';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import { analysisAndEditsSchema, analysisSchema, readAnalysis, type Analysis } from './analysis';
import { Asker } from './ask';
import { evidenceBudget, smallContextTokens } from './budget';
import type { Note } from './compose';
import type { EditsReply } from './edits';
import { editsForm, rewritesForm, type FixForm, type Round } from './fix-forms';
import { makePatch } from './make-patch';
import { withMoreCode } from './more-code';
import { requestNotes } from './notes';
import { analysisAndEditsTask, analysisTask } from './prompts';
import { functionsShown } from './rewrites';
import { UnusableReply } from './unusable';

/** Where a server tells no count of weights, a short context gives a small model away. An assumed one is never so short. */
const smallModelParameters = 5e9;
/** How often in a row the model may ask for code in place of giving edits. */
const mostReadings = 3;

/** A reply's edits as a patch. There is none when it asked for code instead. */
type Answer = Omit<EditsReply, 'edits'> & { readonly patch?: Patch };

/** Analyze, then propose, in plain calls with no tools. A model that is sure does both in one. */
export function createModelFixer(model: Model, redactor: Redactor): Fixer {
  return { name: 'model', propose: (request, signal) => new Conversation(model, redactor, request, signal).propose() };
}

class Conversation {
  private readonly asker: Asker;
  private readonly codebase: Codebase;
  private readonly refusals: Note[] = [];
  /** It grows by what the model asks for. */
  private evidence: Evidence;
  private hasRead = false;
  /** A small model, or one that has failed to write edits, is asked for whole functions. */
  private rewritesFunctions = false;

  constructor(
    private readonly model: Model,
    private readonly redactor: Redactor,
    private readonly request: FixRequest,
    private readonly signal: AbortSignal,
  ) {
    this.asker = new Asker(model, redactor, request.emit, signal);
    this.codebase = new Codebase(request.project, signal);
    this.evidence = request.evidence;
  }

  async *propose(): AsyncGenerator<Proposal, void, Verdict> {
    const { emit } = this.request;
    emit({ kind: 'stage', stage: 'analyze' });
    const isSmall = (this.rewritesFunctions = await this.isSmall());
    const analysis = await this.analyze(isSmall);
    let { diagnosis } = analysis;
    emit({ kind: 'diagnosed', diagnosis });
    if (diagnosis.userAction) {
      yield { diagnosis, patch: null };
      return;
    }
    // A guess is better left to the investigator, which can look for itself. A small model is seldom sure, and uses tools badly.
    if (analysis.unsure && analysis.filesToRead.length === 0 && !isSmall) return;

    await this.read(analysis.filesToRead, diagnosis.rootCause);
    let early = analysis.unsure || this.hasRead ? undefined : analysis.replyWithEdits;
    for (;;) {
      emit({ kind: 'stage', stage: 'propose' });
      const { patch, rootCause, calls } = await this.patchFor(diagnosis.rootCause, early);
      early = undefined;
      if (rootCause && rootCause !== diagnosis.rootCause) {
        diagnosis = { ...diagnosis, rootCause };
        emit({ kind: 'diagnosed', diagnosis });
      }
      const verdict = yield { diagnosis, patch, suggestedCalls: calls };
      if (verdict.outcome === 'verified') return;
      this.refusals.push((await this.forms()).form.refusal(patch, verdict));
    }
  }

  private async isSmall(): Promise<boolean> {
    const { model, signal } = this;
    const parameters = (await model.parameterCount?.(signal)) ?? Infinity;
    return parameters <= smallModelParameters || (await model.contextTokens(signal)) <= smallContextTokens;
  }

  /** These go into a schema, which nothing else redacts. */
  private get files(): string[] {
    return this.evidence.files.filter((file) => this.redactor.redact(file) === file);
  }

  private analyze(isSmall: boolean): Promise<Analysis> {
    return this.asker.ask({
      evidence: this.evidence,
      images: this.request.images,
      notes: requestNotes(this.request, this.redactor),
      task: isSmall ? analysisTask : analysisAndEditsTask,
      schema: isSmall ? analysisSchema : analysisAndEditsSchema(this.files),
      requestTokens: limits.firstRequestTokens,
      simpler: () => ({ task: analysisTask, schema: analysisSchema }),
      read: readAnalysis,
    });
  }

  /** Adds the code that the model asks for, and tells whether any of it is new. */
  private async read(requests: readonly string[], hint: string): Promise<boolean> {
    if (requests.length === 0) return false;
    const tokens = evidenceBudget(await this.model.contextTokens(this.signal)) / 3;
    const wanted = { requests: requests.slice(0, 3), why: 'you asked for it', hint, tokens };
    const { evidence, added } = await withMoreCode(this.evidence, wanted, this.codebase, this.redactor);
    this.evidence = evidence;
    if (added.length === 0) return false;
    this.request.emit({ kind: 'progress', message: `Also reading ${added.join('; ')}.` });
    return (this.hasRead = true);
  }

  private async forms(): Promise<{ form: FixForm; rewrites: FixForm | undefined }> {
    const { files, codebase, redactor } = this;
    const shown = await Promise.all(files.map((file) => codebase.open(file)));
    // Code at the top of a script is in no function, so only an edit can change it.
    const mayRewrite = shown.some((file) => file?.definitions.some(({ kind }) => kind === 'function'));
    const code = { files, codebase, redactor };
    const rewrites = mayRewrite ? rewritesForm(code, functionsShown(shown, this.evidence)) : undefined;
    return { form: this.rewritesFunctions && rewrites ? rewrites : editsForm(code), rewrites };
  }

  /** From the analysis's own reply, `early`, if its edits apply. Else the model is asked. */
  private async patchFor(rootCause: string, early: string | undefined): Promise<Answer & { readonly patch: Patch }> {
    const { refusals } = this;
    const round = (): Round => ({ rootCause, refusals, hasNews: refusals.length > 0 || this.hasRead });
    let fault: Note[] = [];
    try {
      const answer = early === undefined ? undefined : await this.answerIn(early, round(), 0);
      if (answer?.patch?.changes.length) return { ...answer, patch: answer.patch };
    } catch (error) {
      if (!(error instanceof UnusableReply)) throw error;
      const data = { fault: `${this.redactor.redact(error.message)} ${error.advice}` };
      fault = [{ text: 'The edits that came with your analysis could not be used, and changed nothing.', data }];
    }
    for (let readings = 0; ; readings++) {
      const answer = await this.ask(round(), fault, readings);
      if (answer.patch) return { ...answer, patch: answer.patch };
    }
  }

  private async ask(round: Round, notes: readonly Note[], readings: number): Promise<Answer> {
    const { form, rewrites } = await this.forms();
    const question = form.question(round);
    return this.asker.ask({
      ...question,
      evidence: this.evidence,
      notes: [...requestNotes(this.request, this.redactor), ...question.notes, ...notes],
      simpler: () => {
        if (!rewrites) return undefined;
        this.rewritesFunctions = true;
        return { task: rewrites.question(round).task, schema: undefined };
      },
      read: (reply) => this.answerIn(reply, round, readings),
    });
  }

  private async answerIn(reply: string, round: Round, readings: number): Promise<Answer> {
    const { edits, ...rest } = await (await this.forms()).form.read(reply, round);
    const { filesToRead = [], rootCause = round.rootCause } = rest;
    const isNew = readings < mostReadings && (await this.read(filesToRead, rootCause));
    if (edits.length > 0 || filesToRead.length === 0) {
      return { ...rest, patch: await makePatch(this.request.project, edits, this.redactor) };
    }
    if (isNew) return rest;
    throw new UnusableReply('malformed', 'It has no edits, and no more of the code that it asks for can be shown.');
  }
}
