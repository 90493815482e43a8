import { noUsage, unfinishedResult, type Engine, type Result, type SavedInvestigation } from '../../engine/api';
import { appliedPatch, exportMarkdown, savedPatch, standingOf } from '../../engine/api/history';
import type { Standing } from '../../protocol/wording';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import { recordedSecrets } from '../capture/recorded-secrets';
import { WriteThrough } from '../write-through';
import { describeDiff } from './diff-view';
import type { RunPlan } from './run-plan';
import type { ReviewState } from './state';
import type { ReviewSubject } from './subject';
import { savedRunViews } from './views';

/** The one writer of a review's record. The record follows the state, so the window may close at any moment. */
export class Saving {
  /** The providers' keys, which must stay out of the record. */
  secrets: readonly string[] = [];
  private record: SavedInvestigation | undefined;
  /** The `facts` of the record. */
  private saved: readonly unknown[] = [];
  private isStarted = false;
  /** The result that was read from the record, which holds more of it than the state does. */
  private reopened: { readonly result: Result; readonly wasStale: boolean } | undefined;
  private readonly writer = new WriteThrough(() => this.write());

  constructor(
    private readonly subject: ReviewSubject,
    private readonly state: ReviewState,
    private readonly plan: RunPlan,
    private readonly engine: Engine,
    private readonly onSaved: (record: SavedInvestigation) => void,
  ) {}

  /** From now on there is something to keep, if only the user's words. */
  start(): Promise<void> {
    this.isStarted = true;
    return this.flush();
  }

  /** Resolves once the record is as the state is now. */
  flush(): Promise<void> {
    return this.isStarted ? this.writer.request() : Promise.resolve();
  }

  /** Lets another writer replace the record, with no write beside it. */
  async rewrite(write: (record: SavedInvestigation) => Promise<SavedInvestigation>): Promise<SavedInvestigation> {
    await this.flush();
    return this.writer.inTurn(async () => this.keep(await write(this.current())));
  }

  /** The export says what the panel says. */
  async export(): Promise<string> {
    await this.flush();
    return exportMarkdown({ ...this.current(), standing: this.standing(this.state.shown.stale) });
  }

  /** Shows a record. Its verdict counts as stale, since nobody watched the project meanwhile. */
  async reopen(record: SavedInvestigation, project: Project): Promise<void> {
    const { state } = this;
    const { outcome, reason, failure, diagnosis, recording, regressionTest, steps, usage, conversation, diff } = record;
    const standing = await standingOf(record);
    state.written = (await appliedPatch(record, project)) ?? undefined;
    const patch = state.written ?? (await savedPatch(record, project));
    const { proof = null, checks, behaviour } = record;
    const hasVerdict = outcome !== 'no-fix' && outcome !== 'no-failure';
    const verdict = hasVerdict ? { outcome, reason, proof, checks, behaviour, editedTests: [] } : null;
    const { introducedBy, packageChanges } = record;
    const found = { outcome, reason, failure, diagnosis, recording, regressionTest, introducedBy, packageChanges };
    const result = { ...found, steps, usage, patch, verdict };
    state.usage = usage;
    state.showResult(result);
    const view = state.shown.verdict && { ...state.shown.verdict, runs: savedRunViews(record) };
    state.update({ conversation, verdict: view, stale: diff !== null, isReopened: true });
    if (standing === 'rejected') state.update({ phase: 'rejected' });
    if (record.isInterrupted) this.showInterruption(record);
    if (diff && !patch) {
      const message =
        'This fix can no longer be applied: the code has changed since, or a secret was removed from it when it was saved.';
      state.update({ phase: 'stopped', files: describeDiff(diff), problem: { message, actions: [] } });
    }
    this.reopened = { result, wasStale: standing === 'stale' };
    this.keep({ ...record, standing });
    this.saved = this.facts();
    this.isStarted = true;
  }

  private showInterruption({ diff, diagnosis, failure }: SavedInvestigation): void {
    const hasResult = Boolean(diff ?? diagnosis);
    const message = hasResult
      ? 'Interrupted: the last request did not end. This is the result from before it.'
      : 'Interrupted: this investigation did not end. No fix was applied.';
    this.state.update({
      problem: { message, actions: [], tone: 'cancelled' },
      ...(!hasResult && { phase: 'stopped', text: failure.text }),
    });
  }

  private current(): SavedInvestigation {
    if (this.record) return this.record;
    throw new TracefixError('nothing-found', 'Nothing has been found yet.', 'Let the investigation run first.');
  }

  private keep(record: SavedInvestigation): SavedInvestigation {
    this.record = record;
    this.onSaved(record);
    return record;
  }

  /** Whether the result is still the one that was read from the record. */
  private get isAsReopened(): boolean {
    return this.reopened !== undefined && this.state.result === this.reopened.result;
  }

  private get isInterrupted(): boolean {
    const { isInvestigating, result, shown } = this.state;
    return isInvestigating || !result || (this.isAsReopened && shown.text !== undefined);
  }

  /** Merely reopening a verdict does not make it stale in the history. */
  private standing(
    isStale = this.isAsReopened ? this.reopened?.wasStale : this.state.shown.stale,
  ): Standing | undefined {
    const { phase } = this.state.shown;
    if (phase === 'working' || !this.state.result?.patch) return this.record?.standing;
    if (phase === 'accepted' || phase === 'rejected') return phase;
    return isStale ? 'stale' : 'undecided';
  }

  /** The record is written again whenever one of these changes. */
  private facts(): unknown[] {
    const { result, recording, usage, shown } = this.state;
    return [result, recording, usage, shown.steps, this.plan.commandToSave, this.standing(), this.isInterrupted];
  }

  private async write(): Promise<void> {
    const facts = this.facts();
    if (facts.every((fact, index) => fact === this.saved[index])) return;
    const { state, record, isInterrupted } = this;
    const secrets = [...this.secrets, ...recordedSecrets()];
    const { root, capture } = this.subject;
    const { origin, cwd, env, label, startedBy } = capture;
    const project = { root, overlay: new Map() };
    const request = { project, recipe: this.plan.recipeToSave, failure: state.failure, origin, cwd, env };
    // With a result that has nothing, the record keeps its findings.
    const result = !state.result || (this.isAsReopened && record?.diff) ? unfinishedResult() : state.result;
    const whole = { ...result, steps: state.shown.steps, recording: state.recording, usage: state.usage };
    const earlier = record && { ...record, usage: noUsage };
    const options = { secrets, label, earlier, startedBy, isInterrupted, standing: this.standing() };
    this.keep(await this.engine.saveInvestigation(request, whole, options));
    this.saved = facts;
  }
}
