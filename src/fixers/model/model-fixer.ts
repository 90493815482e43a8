import { Codebase } from '../../context/code/codebase';
import type { Evidence } from '../../context/evidence';
import type { Patch } from '../../patch';
import type { Model } from '../../providers/model';
import { limits } from '../../system/limits';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Fixer, FixRequest, Proposal } from '../fixer';
import { analysisAndEditsSchema, analysisSchema, noCause, readAnalysis, type Analysis } from './analysis';
import { Asker } from './ask';
import { evidenceBudget, smallContextTokens } from './budget';
import type { Note } from './compose';
import { hasEditBlocks } from './edit-blocks';
import { editsSchema, readEdits, type EditsReply } from './edits';
import { patchFromReply } from './make-patch';
import { withMoreCode } from './more-code';
import { requestNotes, verdictNote } from './notes';
import { analysisAndEditsTask, analysisTask, editsTask, rewriteTask } from './prompts';
import { functionsShown, readRewrites, wordsBeforeCode } from './rewrites';
import { UnusableReply } from './unusable';

/** Where a server tells no count of weights, a short context gives a small model away. An assumed one is never so short. */
const smallModelParameters = 5e9;
/** How often in a row the model may ask for code in place of giving edits. */
const mostReadings = 3;

/** A reply's edits as a patch. */
interface Fix extends Pick<EditsReply, 'rootCause' | 'calls'> {
  readonly patch: Patch;
}

/** Where the work stands when a fix is asked for. */
interface Round {
  readonly rootCause: string;
  /** The model has seen a file or a verdict since its analysis, and so may restate the cause. */
  readonly hasNews: boolean;
  /** How often in a row it has asked for code instead. */
  readonly readings: number;
}

/** Analyze, then propose, in plain calls with no tools. A model that is sure does both in one. */
export function createModelFixer(model: Model, redactor: Redactor): Fixer {
  return { name: 'model', propose: (request, signal) => new Conversation(model, redactor, request, signal).propose() };
}

class Conversation {
  private readonly asker: Asker;
  private readonly codebase: Codebase;
  /** Why each earlier patch was turned down. */
  private readonly refusals: Note[] = [];
  /** It grows by what the model asks for. */
  private evidence: Evidence;
  private hasRead = false;
  /** A small model writes worse code inside JSON than in a code block. So does one that has failed to write edits. */
  private prefersFunctions = false;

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
    const isSmall = (this.prefersFunctions = await this.isSmall());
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
      const { patch, rootCause, calls } = await this.nextFix(diagnosis.rootCause, early);
      early = undefined;
      if (rootCause && rootCause !== diagnosis.rootCause) {
        diagnosis = { ...diagnosis, rootCause };
        emit({ kind: 'diagnosed', diagnosis });
      }
      const verdict = yield { diagnosis, patch, suggestedCalls: calls };
      if (verdict.outcome === 'verified') return;
      this.refusals.push(verdictNote((await this.rewritesFunctions()) ? null : patch, verdict, this.redactor));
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

  /** Undefined when no function is shown: only an edit can change the code at the top of a script. */
  private async taskToRewrite(): Promise<string | undefined> {
    const shown = await Promise.all(this.files.map((file) => this.codebase.open(file)));
    const hasFunctions = shown.some((file) => file?.definitions.some(({ kind }) => kind === 'function'));
    return hasFunctions ? rewriteTask(functionsShown(shown, this.evidence)) : undefined;
  }

  private async rewritesFunctions(): Promise<boolean> {
    return this.prefersFunctions && (await this.taskToRewrite()) !== undefined;
  }

  /** From the analysis's own reply, `early`, if its edits apply. Else the model is asked. */
  private async nextFix(rootCause: string, early: string | undefined): Promise<Fix> {
    const round = (readings: number): Round => ({
      rootCause,
      hasNews: this.refusals.length > 0 || this.hasRead,
      readings,
    });
    let fault: Note[] = [];
    try {
      const fix = early === undefined ? undefined : await this.fixIn(early, round(0));
      if (fix?.patch.changes.length) return fix;
    } catch (error) {
      if (!(error instanceof UnusableReply)) throw error;
      const data = { fault: `${this.redactor.redact(error.message)} ${error.advice}` };
      fault = [{ text: 'The edits that came with your analysis could not be used, and changed nothing.', data }];
    }
    for (let readings = 0; ; readings++) {
      const fix = await this.askForFix(round(readings), fault);
      if (fix) return fix;
    }
  }

  /** A model that is asked for whole functions is shown nothing of its own, as it would repeat the mistake. */
  private async askForFix(round: Round, fault: readonly Note[]): Promise<Fix | undefined> {
    const { rootCause, hasNews } = round;
    const { refusals } = this;
    const rewrite = await this.taskToRewrite();
    const cause = rootCause === noCause ? [] : [{ text: 'Your analysis so far:', data: { 'root cause': rootCause } }];
    const question =
      this.prefersFunctions && rewrite
        ? { notes: refusals.slice(-1), task: rewrite, startsAfresh: true, varied: refusals.length > 0 }
        : { notes: [...cause, ...refusals], task: editsTask(hasNews), schema: editsSchema(hasNews, this.files) };
    return this.asker.ask({
      ...question,
      evidence: this.evidence,
      notes: [...requestNotes(this.request, this.redactor), ...question.notes, ...fault],
      simpler: () => {
        if (!rewrite) return undefined;
        this.prefersFunctions = true;
        return { task: rewrite, schema: undefined };
      },
      read: (reply) => this.fixIn(reply, round),
    });
  }

  /** Undefined when the reply asks for code instead, which is then added to the evidence. */
  private async fixIn(reply: string, round: Round): Promise<Fix | undefined> {
    const askedForFunctions = await this.rewritesFunctions();
    const { edits, calls, filesToRead = [], rootCause: restated } = await this.editsIn(reply, askedForFunctions);
    const rootCause = askedForFunctions || round.hasNews ? restated : undefined;
    const isNew = round.readings < mostReadings && (await this.read(filesToRead, rootCause ?? round.rootCause));
    if (edits.length > 0 || filesToRead.length === 0) {
      return { rootCause, calls, patch: await patchFromReply(this.request.project, edits, this.redactor) };
    }
    if (isNew) return undefined;
    throw new UnusableReply('malformed', 'It has no edits, and no more of the code that it asks for can be shown.');
  }

  /** A model may answer with edits or with whole functions, whichever it was asked for. */
  private async editsIn(reply: string, askedForFunctions: boolean): Promise<EditsReply> {
    const hasEdits = hasEditBlocks(reply) || reply.includes('"edits"');
    const rewrites = hasEdits ? [] : await readRewrites(reply, this.files, this.codebase, this.redactor);
    if (rewrites.length > 0) return { edits: rewrites, rootCause: wordsBeforeCode(reply) };
    if (!askedForFunctions || /"path"|"edits"|"filesToRead"|SEARCH/.test(reply)) return readEdits(reply, this.files);
    throw new UnusableReply('malformed', 'It holds no code block that changes a function shown above.');
  }
}
