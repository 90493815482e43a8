import { randomUUID } from 'node:crypto';
import {
  type Attachment,
  emptyResult,
  type InvestigationRequest,
  type Result,
  type Ports,
  type Verdict,
  type Proposal,
  type Step,
} from '../../engine/api';
import { confirmTest } from '../../engine/api/history';
import {
  formatReadableDiff,
  rebasePatch,
  reversePatch,
  uncommittedPatch,
  withPatch,
  type Patch,
  type UncommittedChanges,
} from '../../patch';
import { nothingPasses } from '../../protocol/what-changed';
import type { Model } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import { describeCommand } from '../../system/recipe';
import { recordedSecrets } from '../capture/recorded-secrets';
import { logError } from '../log';
import { errorNotice } from '../notices';
import { UserQuestions } from './dialogue';
import type { ModelPorts, ReviewHost } from './host';
import type { AskAgain, RunPlan } from './run-plan';
import type { Saving } from './saving';
import type { Snapshots } from './staleness';
import type { ReviewState } from './state';
import type { ReviewSubject } from './subject';
import { showingWaits } from './waiting';

/** What will go with the user's next description, note or question. */
export interface Tray {
  readonly items: readonly Attachment[];
  remove(gone: readonly Attachment[]): void;
}

interface Wishes {
  /** What should be different from the patch on show. */
  readonly note?: string;
  readonly wantsTest?: boolean;
  readonly bisect?: boolean;
  /** An earlier timeline to go on from. */
  readonly steps?: readonly Step[];
}

/** Puts a review's requests to the engine, and shows what comes back. */
export class Inquiry {
  readonly dialogue = new UserQuestions((question) => this.state.update({ question, id: randomUUID() }));
  private revisions: readonly { readonly note: string; readonly diff: string | null }[] = [];
  private testRun: Result['regressionTest'];
  private hasAskedToBisect = false;
  private attached: readonly Attachment[] = [];

  constructor(
    private readonly subject: ReviewSubject,
    private readonly state: ReviewState,
    private readonly plan: RunPlan,
    private readonly snapshots: Snapshots,
    private readonly saving: Saving,
    private readonly services: { readonly host: ReviewHost; readonly tray: Tray },
  ) {}

  settlePlan(signal: AbortSignal, askAgain?: AskAgain): Promise<void> {
    return this.plan.settle(this.dialogue.askConsent(signal), askAgain);
  }

  async investigate(signal: AbortSignal, wishes: Wishes = {}): Promise<void> {
    const { note, wantsTest, bisect, steps } = wishes;
    const { state, plan } = this;
    const { failure, profile, patch, result: earlier, shown } = state;
    state.isInvestigating = true;
    // The first save waits for the keys, which it must leave out. A later one says so if the history is unwritable.
    const { budget, ...models } = await this.connect().finally(() => this.saving.start().catch(logError));
    if (!models.model) refuseWithoutModel({ note, wantsTest });
    const diff = patch && formatReadableDiff(patch);
    const revisions = note ? [...this.revisions, { note, diff }] : this.revisions;
    await this.settlePlan(signal);
    const project = this.snapshot();
    const proposal = wantsTest ? await this.proposalOnShow(project) : undefined;
    state.showPatch(null);
    state.update({ diagnosis: null, regressionTest: null, steps: steps ?? [] });
    const { origin, cwd, values, env } = this.subject.capture;
    const fresh = this.services.tray.items;
    const request = {
      ...plan.runSetup(project),
      ...{ failure, origin, cwd, values, env, profile, revisions, wantsTest, steps, proposal, budget },
      ...this.historyWishes(bisect),
      place: this.subject.place,
      attachments: [...this.attached, ...fresh],
      // Someone who has just said "Don't run" is not asked about a test.
      testEnvironment: plan.isDeclined && !wantsTest ? undefined : await plan.testEnvironment(),
    };
    const result = await this.services.host.engine.investigate(request, { ...this.ports(signal), ...models }, signal);
    // A second try that came to nothing must not cost the user the patch that they had.
    const { problem, introducedBy, packageChanges } = result;
    if (diff && earlier && problem && !result.patch) {
      if (!bisect) throw new TracefixError(problem.code, problem.message, problem.nextStep);
      state.showResult({ ...earlier, introducedBy, packageChanges, bisectSeconds: undefined, problem });
      return state.update({ stale: shown.stale || state.shown.stale });
    }
    this.testRun = result.regressionTest;
    this.revisions = revisions;
    if (!problem && result.usage.modelCalls > 0) this.keep(fresh);
    state.showResult(result);
  }

  /** Investigates again, with a search of the history that may take as long as it needs. */
  async bisect(signal: AbortSignal): Promise<void> {
    await this.investigate(signal, { bisect: true });
    const { whatChanged } = this.state.shown;
    if (whatChanged && !this.state.result?.introducedBy)
      this.state.update({ whatChanged: { ...whatChanged, findings: [nothingPasses, ...whatChanged.findings] } });
  }

  /** Verifies `chosen`, else the patch on show, else the user's uncommitted changes. */
  async verify(signal: AbortSignal, chosen?: Patch): Promise<void> {
    const { state } = this;
    const hadRun = !chosen && state.shown.verdict !== null && ranThePatch(state.result?.verdict);
    await this.settlePlan(signal);
    const { base, patch, leftOut } = await this.patchToVerify(chosen);
    state.showPatch(patch);
    const { outcome, reason, verdict } = await this.verifyOn(signal, base, patch);
    if (hadRun && outcome === 'unverified' && !ranThePatch(verdict))
      throw new TracefixError(
        'not-tried',
        `The patch could not be tried again. ${reason}`,
        'The earlier result is still shown.',
      );
    const found: Result = state.result ?? emptyResult(outcome, reason, state.failure);
    state.showResult({ ...found, outcome, reason, verdict, patch, problem: undefined });
    const message = `Your changes to ${leftOut.join(', ')} were not checked, since only text files are compared. Both runs used the current version.`;
    if (leftOut.length > 0) state.update({ problem: { message, actions: [] } });
  }

  /** The user has said that the regression test is what they meant. Nothing needs to run again. */
  confirmTest(): void {
    const { result } = this.state;
    if (!result) return;
    const confirmed = confirmTest(result);
    if (this.testRun === result.regressionTest) this.testRun = confirmed.regressionTest;
    this.state.showResult(confirmed);
  }

  /** Answers a question about the result on show, and changes nothing of it. */
  async followUp(signal: AbortSignal, question: string): Promise<void> {
    const { state, saving } = this;
    state.update({ asking: true, followUpProblem: null });
    try {
      const { budget, ...models } = await this.connect();
      const fresh = this.services.tray.items;
      const project = this.services.host.files.snapshot();
      const request = { project, question, budget, attachments: [...this.attached, ...fresh] };
      const { followUp } = this.services.host.engine;
      const ports = { ...models, emit: state.listener() };
      const record = await saving.rewrite((investigation) => followUp({ ...request, investigation }, ports, signal));
      this.keep(fresh);
      state.update({ conversation: record.conversation });
    } catch (error) {
      if (!signal.aborted) state.update({ followUpProblem: errorNotice(error) });
    } finally {
      state.update({ asking: false, draft: '' });
    }
  }

  /** A search that the user had to ask for is too slow to repeat unasked, so its finding is kept. */
  private historyWishes(bisect: boolean | undefined): Pick<InvestigationRequest, 'bisect' | 'introducedBy'> {
    this.hasAskedToBisect ||= bisect === true;
    return { bisect, introducedBy: this.hasAskedToBisect && !bisect ? this.state.result?.introducedBy : undefined };
  }

  private async proposalOnShow(project: Project): Promise<Proposal | undefined> {
    const { patch, result } = this.state;
    const diagnosis = result?.diagnosis;
    return patch && diagnosis ? { diagnosis, ...(await rebasePatch(project, patch)) } : undefined;
  }

  private async patchToVerify(chosen?: Patch): Promise<UncommittedChanges> {
    const { written, patch } = this.state;
    const now = this.snapshot();
    const proposed = chosen ?? patch;
    if (this.subject.task === 'ownChanges' || !proposed) return uncommittedPatch(now);
    // After Accept, the patch is verified against the project with it taken out again.
    const undone = written && (await rebasePatch(now, reversePatch(written))).patch;
    const base = undone ? withPatch(now, undone) : now;
    return { base, leftOut: [], patch: (await rebasePatch(base, proposed)).patch };
  }

  /** By the command, and by the patch's regression test where the command does not show the failure. */
  private async verifyOn(signal: AbortSignal, base: Project, patch: Patch): Promise<Result> {
    const { failure, profile } = this.state;
    const ports = this.ports(signal);
    const { capture, task } = this.subject;
    const isInPlace = task === 'ownChanges' && !profile;
    const request = { ...this.plan.runSetup(base), patch, failure, profile, isInPlace, origin: capture.origin };
    const { verifyGivenPatch } = this.services.host.engine;
    const byCommand = await verifyGivenPatch(request, ports, signal);
    const regressionTest = ranThePatch(byCommand.verdict) ? undefined : await this.approvedTest(patch, ports);
    if (!regressionTest) return byCommand;
    const testEnvironment = await this.plan.testEnvironment();
    return verifyGivenPatch({ ...request, recipe: null, regressionTest, testEnvironment }, ports, signal);
  }

  /** A test that this review has not run yet, as in a reopened one, needs permission first. */
  private async approvedTest(patch: Patch, ports: Ports): Promise<Result['regressionTest']> {
    const test = this.state.result?.regressionTest;
    if (!test || test === this.testRun) return test;
    const own = { changes: patch.changes.filter(({ path }) => path === test.path) };
    const request = { line: describeCommand(test.command), reason: 'This test is what verifies the fix.', patch: own };
    if (await ports.approveCommand?.(request)) this.testRun = test;
    return this.testRun;
  }

  private async connect(): Promise<ModelPorts> {
    const { models } = this.services.host;
    const connection = await models.open();
    const secrets = [...connection.secrets, ...recordedSecrets()];
    this.saving.secrets = connection.secrets;
    const shown = (model: Model | null | undefined): Model | null | undefined =>
      model && showingWaits(model, models.patienceMs, (waiting) => this.state.update({ waiting }));
    return { ...connection, secrets, model: shown(connection.model), expert: shown(connection.expert) };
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

  private ports(signal: AbortSignal): Ports {
    const { approveCommand, ...questions } = this.dialogue.ports(this.subject.root, signal);
    const { runs } = this.services.host;
    return {
      ...questions,
      approveCommand: runs.isTrusted() ? approveCommand : undefined,
      isUntrusted: !runs.isTrusted(),
      emit: this.state.listener(),
      ...runs.ports(),
    };
  }
}

function refuseWithoutModel({ note, wantsTest }: Wishes): void {
  if (note === undefined && !wantsTest) return;
  const job = wantsTest ? 'write a test' : 'read your note';
  throw new TracefixError('no-model', `Only a model can ${job}, and none is connected.`, 'Connect one first.');
}

function ranThePatch(verdict: Pick<Verdict, 'checks'> | null | undefined): boolean {
  return verdict?.checks.some(({ name, status }) => name === 'passes' && status !== 'skipped') ?? false;
}
