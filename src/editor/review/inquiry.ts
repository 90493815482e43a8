import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { type Attachment, type Budget, emptyResult, type Result, type Ports } from '../../engine/api';
import type { Failure } from '../../failures';
import type { Step } from '../../fixers/investigator/steps';
import type { Patch } from '../../patch/patch';
import { TracefixError } from '../../system/errors';
import type { Profile } from '../../system/profile';
import type { Project } from '../../system/project';
import { describeCommand } from '../../system/recipe';
import { debugpyOptions, pausedProgram } from '../debugger';
import type { Engine } from '../load-engine';
import type { ModelConnection } from '../model/connection';
import { snapshotProject } from '../workspace';
import type { AttachmentTray } from './attachment-tray';
import { Dialogue } from './dialogue';
import type { AskAgain, RunPlan } from './run-plan';
import type { Saving } from './saving';
import type { Snapshots } from './staleness';
import type { ReviewState } from './state';
import type { Subject } from './subject';
import { errorNotice } from './views';

export interface InquiryServices {
  readonly connection: ModelConnection;
  readonly tray: AttachmentTray;
}

interface Wishes {
  /** What should be different from the patch on show. */
  readonly note?: string;
  readonly wantsTest?: boolean;
  /** An earlier timeline to go on from. */
  readonly steps?: readonly Step[];
}

/** Puts a review's requests to the engine, and shows what comes back. */
export class Inquiry {
  readonly dialogue = new Dialogue((question) => this.state.update({ question, id: randomUUID() }));
  /** The captured failure, until a measurement finds the real one. */
  failure: Failure;
  profile: Profile | undefined;
  private revisions: readonly { readonly note: string; readonly diff: string | null }[] = [];
  private testRun: Result['regressionTest'];
  private attached: readonly Attachment[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly state: ReviewState,
    private readonly plan: RunPlan,
    private readonly snapshots: Snapshots,
    private readonly saving: Saving,
    private readonly services: InquiryServices,
  ) {
    this.failure = subject.capture.failure;
  }

  settlePlan(signal: AbortSignal, askAgain?: AskAgain): Promise<void> {
    return this.plan.settle(this.dialogue.askConsent(signal), askAgain);
  }

  async investigate(engine: Engine, signal: AbortSignal, { note, wantsTest, steps }: Wishes = {}): Promise<void> {
    const { state, plan, failure, profile } = this;
    const { budget, ...models } = await this.connect(engine);
    if (!models.model && (note !== undefined || wantsTest)) {
      const job = wantsTest ? 'write a test' : 'read your note';
      throw new TracefixError('no-model', `Only a model can ${job}, and none is connected.`, 'Connect one first.');
    }
    const { patch } = state;
    const diff = patch && engine.formatReadableDiff(patch);
    const revisions = note ? [...this.revisions, { note, diff }] : this.revisions;
    const diagnosis = state.result?.diagnosis;
    await this.settlePlan(signal);
    const project = this.snapshot();
    const proposal =
      wantsTest && patch && diagnosis ? { diagnosis, ...(await engine.rebasePatch(project, patch)) } : undefined;
    state.showPatch(engine, null);
    state.update({ diagnosis: null, regressionTest: null, steps: steps ?? [] });
    const { origin, cwd, values, env } = this.subject.capture;
    const fresh = this.services.tray.items;
    const request = {
      ...plan.trial(project),
      ...{ failure, origin, cwd, values, env, profile, revisions, wantsTest, steps, proposal, budget },
      place: this.subject.place,
      attachments: [...this.attached, ...fresh],
      // Someone who has just said "Don't run" is not asked about a test.
      testEnvironment: plan.isDeclined && !wantsTest ? undefined : await plan.testEnvironment(),
    };
    const debugging = { pausedProgram: engine.pausedProgram(), debugpy: engine.debugpyOptions() };
    const result = await engine.investigate(
      request,
      { ...this.ports(engine, signal), ...models, ...debugging },
      signal,
    );
    this.testRun = result.regressionTest;
    // A second try that came to nothing must not cost the user the patch that they had.
    const { problem } = result;
    if ((note || wantsTest) && diff && problem && !result.patch)
      throw new TracefixError(problem.code, problem.message, problem.nextStep);
    this.revisions = revisions;
    if (!problem && result.usage.modelCalls > 0) this.keep(fresh);
    state.showResult(engine, result);
  }

  /** Judges `chosen`, else the patch on show, else the user's uncommitted changes. */
  async verify(engine: Engine, signal: AbortSignal, chosen?: Patch): Promise<void> {
    const { state, plan, failure, profile } = this;
    await this.settlePlan(signal);
    const now = this.snapshot();
    // After Accept, the patch is judged against the project with it taken out again.
    const undone = state.written && (await engine.rebasePatch(now, engine.reversePatch(state.written))).patch;
    const unpatched = undone ? engine.withPatch(now, undone) : now;
    const proposed = this.subject.task === 'ownChanges' ? null : (chosen ?? state.patch);
    const { base, patch, leftOut } = proposed
      ? { base: unpatched, leftOut: [], ...(await engine.rebasePatch(unpatched, proposed)) }
      : await engine.uncommittedPatch(now);
    state.showPatch(engine, patch);
    const ports = this.ports(engine, signal);
    const trial = plan.trial(base);
    const regressionTest = trial.recipe ? undefined : await this.approvedTest(patch, ports);
    const testEnvironment = regressionTest && (await plan.testEnvironment());
    const { origin } = this.subject.capture;
    const request = { ...trial, patch, failure, origin, profile, regressionTest, testEnvironment };
    const { outcome, reason, verdict } = await engine.verifyPatch(request, ports, signal);
    const found: Result = state.result ?? emptyResult(outcome, reason, failure);
    state.showResult(engine, { ...found, outcome, reason, verdict, patch, problem: undefined });
    const message = `Not judged, since they are no plain text: your changes to ${leftOut.join(', ')}. Both runs had them as they are now.`;
    if (leftOut.length > 0) state.update({ problem: { message, actions: [] } });
  }

  /** Answers a question about the result on show, and changes nothing of it. */
  async followUp(engine: Engine, signal: AbortSignal, question: string): Promise<void> {
    const { state, saving } = this;
    const { root, capture } = this.subject;
    state.update({ asking: true, followUpProblem: null });
    try {
      const { budget, ...models } = await this.connect(engine);
      const fresh = this.services.tray.items;
      const investigation = await saving.current(engine, this.failure);
      const project = snapshotProject(root, capture.cells);
      const request = { investigation, project, question, budget, attachments: [...this.attached, ...fresh] };
      const record = await engine.followUp(request, { ...models, emit: state.listener(engine) }, signal);
      this.keep(fresh);
      saving.keep(record);
      state.update({ conversation: record.conversation });
    } catch (error) {
      if (!signal.aborted) state.update({ followUpProblem: errorNotice(error) });
    } finally {
      state.update({ asking: false, draft: '' });
    }
  }

  /** A test that this review has not run yet, as in a reopened one, needs a yes first. */
  private async approvedTest(patch: Patch, ports: Ports): Promise<Result['regressionTest']> {
    const test = this.state.result?.regressionTest;
    if (!test || test === this.testRun) return test;
    const own = { changes: patch.changes.filter(({ path }) => path === test.path) };
    const request = { line: describeCommand(test.command), reason: 'This test is the proof of the fix.', patch: own };
    if (await ports.approveCommand?.(request)) this.testRun = test;
    return this.testRun;
  }

  private async connect(engine: Engine): Promise<Ports & { budget?: Partial<Budget> }> {
    const connection = await this.services.connection.open(engine);
    this.saving.secrets = connection.secrets;
    return connection;
  }

  /** Attachments leave the tray only once a model has taken them, so that one it refuses can be removed. */
  private keep(attachments: readonly Attachment[]): void {
    this.attached = [...this.attached, ...attachments];
    this.services.tray.remove(attachments);
  }

  private snapshot(): Project {
    this.state.update({ stale: false });
    return this.snapshots.take();
  }

  private ports(engine: Engine, signal: AbortSignal): Ports {
    const { approveCommand, approveRisks, askUser } = this.dialogue.ports(engine, signal);
    return {
      approveRisks,
      // The answer may not come before the window closes.
      askUser: async (question) => {
        await this.saving.save(engine, this.failure).catch(() => undefined);
        return askUser(question);
      },
      approveCommand: vscode.workspace.isTrusted ? approveCommand : undefined,
      isUntrusted: !vscode.workspace.isTrusted,
      emit: this.state.listener(engine),
      rulesInWorker: true,
      pausedProgram: pausedProgram(),
      debugpy: debugpyOptions(),
    };
  }
}
