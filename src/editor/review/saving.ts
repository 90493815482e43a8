import { noUsage, unfinishedResult, type Result, type SavedInvestigation } from '../../engine/api';
import type { Failure } from '../../failures';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Engine } from '../load-engine';
import type { RunPlan } from './run-plan';
import type { ReviewState } from './state';
import type { Subject } from './subject';
import { savedVerdictView } from './views';

/** Keeps one review's record in the history up to date. */
export class Saving {
  private record: SavedInvestigation | undefined;
  /** The providers' keys, which must stay out of the record. */
  secrets: readonly string[] = [];
  private lastSave = Promise.resolve();
  private savedResult: Result | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly state: ReviewState,
    private readonly plan: RunPlan,
    private readonly onSaved: (record: SavedInvestigation) => void,
  ) {}

  /** Saves the last result if it is new. Before there is one, it saves the timeline so far. */
  save(engine: Engine, failure: Failure): Promise<void> {
    // One at a time, or two first saves would make two records.
    this.lastSave = this.lastSave.catch(() => undefined).then(() => this.write(engine, failure));
    return this.lastSave;
  }

  private async write(engine: Engine, failure: Failure): Promise<void> {
    const { state, record, secrets } = this;
    const { root, capture, task } = this.subject;
    // Reopened, the user's own changes would pass for an applied fix, and Undo would remove them.
    if (task === 'ownChanges') return;
    const { steps } = state.shown;
    const isNew = state.result !== this.savedResult || steps.length > (record?.steps.length ?? 0);
    if (!isNew || (!state.result && steps.length === 0)) return;
    const { origin, cwd, env, label } = capture;
    const request = { ...this.plan.trial({ root, overlay: new Map() }), failure, origin, cwd, env };
    const result = state.result ?? unfinishedResult();
    const whole = { ...result, steps, recording: state.recording, usage: state.usage };
    const earlier = record && { ...record, usage: noUsage };
    this.keep(await engine.saveInvestigation(request, whole, { secrets, label, earlier }));
  }

  /** The record of what is on show. */
  async current(engine: Engine, failure: Failure): Promise<SavedInvestigation> {
    await this.save(engine, failure);
    if (this.record) return this.record;
    throw new TracefixError('nothing-found', 'Nothing has been found yet.', 'Let the investigation run first.');
  }

  keep(record: SavedInvestigation): void {
    this.record = record;
    this.savedResult = this.state.result;
    this.onSaved(record);
  }

  /** Shows a record. Its verdict counts as stale, since nobody watched the project meanwhile. */
  async reopen(engine: Engine, record: SavedInvestigation, project: Project): Promise<void> {
    const { state } = this;
    const { outcome, reason, failure, diagnosis, recording, regressionTest, steps, usage, conversation, diff } = record;
    const inverse = diff && (await engine.savedPatch({ ...record, diff: engine.reverseDiff(diff) }, project));
    state.written = inverse ? engine.reversePatch(inverse) : undefined;
    const patch = state.written ?? (await engine.savedPatch(record, project));
    state.usage = usage;
    const found = { outcome, reason, failure, diagnosis, recording, regressionTest, steps, usage };
    state.showResult(engine, { ...found, patch, verdict: null });
    state.update({ conversation, verdict: savedVerdictView(record), stale: diff !== null });
    if (diff && !patch) {
      const message = 'This patch can only be read: the code has changed since, or the saved copy lacks a secret.';
      state.update({ phase: 'stopped', files: engine.describeDiff(diff), problem: { message, actions: [] } });
    }
    this.keep(record);
  }
}
