import { randomUUID } from 'node:crypto';
import type { SavedInvestigation } from '../../engine/api';
import type { Patch } from '../../patch/patch';
import type { ViewMessage } from '../../protocol/messages';
import type { Notice, ReviewView } from '../../protocol/views';
import { TracefixError } from '../../system/errors';
import { logError } from '../log';
import { accept, followFiles, undo } from './accept';
import type { Consents } from './consents';
import type { FileEvent, ReviewHost } from './host';
import { Inquiry, type Tray } from './inquiry';
import { ReviewJobs, type ReviewJob } from './jobs';
import { measure } from './measure';
import { recordingOfPause } from './paused-values';
import { RunPlan } from './run-plan';
import { Saving } from './saving';
import { Snapshots } from './staleness';
import { ReviewState } from './state';
import type { ReviewSubject } from './subject';

export interface ReviewServices {
  readonly host: ReviewHost;
  readonly consents: Consents;
  readonly tray: Tray;
  readonly onChange: () => void;
  readonly onSaved: (record: SavedInvestigation) => void;
  /** Told when a verified fix comes into the files, and with null when it leaves them. */
  readonly onFixed: (fix: Patch | null) => void;
}

export interface Reopened {
  readonly record: SavedInvestigation;
  /** See `ReviewView.key`. */
  readonly key: string;
}

export type ReviewMessage = Extract<ViewMessage, { reviewId: string }>;

const allowedOnceAccepted: readonly ReviewMessage['kind'][] = ['verifyAgain', 'undo', 'followUp'];

/** One failure's way from the question to Accept or Reject. It turns the panel's messages into jobs. */
export class Review {
  private readonly host: ReviewHost;
  private readonly state: ReviewState;
  private readonly plan: RunPlan;
  private readonly snapshots: Snapshots;
  private readonly saving: Saving;
  private readonly inquiry: Inquiry;
  private readonly jobs: ReviewJobs;
  private readonly watcher: { dispose(): void };
  /** What the list was last told. Undefined until the review has settled once. */
  private isFixed: boolean | undefined;

  constructor(
    private readonly subject: ReviewSubject,
    private readonly services: ReviewServices,
    private readonly saved?: Reopened,
  ) {
    const { host } = services;
    this.host = host;
    this.state = new ReviewState(subject, saved?.key ?? randomUUID(), host.display, () => this.changed());
    this.plan = new RunPlan(subject, host.runs, services.consents);
    this.snapshots = new Snapshots(host.files, () => this.state.patch);
    this.saving = new Saving(subject, this.state, this.plan, host.engine, services.onSaved);
    this.inquiry = new Inquiry(subject, this.state, this.plan, this.snapshots, this.saving, services);
    this.jobs = new ReviewJobs(this.state, this.plan, async () => {
      await followFiles(host.files, this.state);
      await this.saving.flush();
    });
    this.watcher = host.files.watch((event) => void this.fileChanged(event).catch(logError));
  }

  get view(): ReviewView {
    const { shown, links, usage, sent } = this.state;
    const { command, canSetCommand, canVerifyInTerminal, declinedCommand } = this.plan;
    return {
      ...shown,
      command,
      declinedCommand,
      canSetCommand,
      canVerifyInTerminal,
      hasModel: this.host.models.isConnected,
      linkable: links.spellings,
      requestsSent: sent.length,
      usage,
    };
  }

  start(): Promise<void> {
    const { saved, state, subject } = this;
    return this.jobs.run(async (signal) => {
      if (saved) return this.saving.reopen(saved.record, this.snapshots.take());
      const paused = await recordingOfPause(subject.capture, this.host.files.snapshot());
      if (paused) state.showRecording(paused);
      await this.begin(signal);
    });
  }

  async stepIntoCrash(): Promise<void> {
    const { recording } = this.state;
    if (recording) await this.host.display.recording(recording);
  }

  /** Takes down the notices that no longer hold. */
  dropNotices(isOver: (notice: Notice) => boolean): void {
    for (const name of ['problem', 'followUpProblem'] as const) {
      const notice = this.state.shown[name];
      if (notice && isOver(notice)) this.state.update({ [name]: null });
    }
  }

  async handle(message: ReviewMessage): Promise<void> {
    // Cancel must land whichever patch is on show by then.
    if (message.kind === 'cancel') return this.jobs.stop();
    const { id, key, phase } = this.state.shown;
    if (message.reviewId !== (message.kind === 'open' ? key : id)) return;
    if (this.inquiry.dialogue.answer(message)) return;
    await this.show(message);
    if (!this.jobs.isRunning && (phase !== 'accepted' || allowedOnceAccepted.includes(message.kind)))
      await this.decide(message);
  }

  /** Ends the job in progress, and waits for its processes and its copy to go and for the record to be saved. */
  async close(): Promise<void> {
    this.watcher.dispose();
    this.host.dispose();
    await this.jobs.close();
    await this.saving.flush().catch(logError);
  }

  private changed(): void {
    const { written, shown } = this.state;
    if (shown.phase !== 'working') {
      const fix = (shown.verdict?.outcome === 'verified' && written) || null;
      // Merely opening an accepted fix says nothing about a crash that has come since.
      if (this.isFixed === !fix) this.services.onFixed(fix);
      this.isFixed = Boolean(fix);
    }
    // The end of each job reports a history that cannot be written.
    this.saving.flush().catch(() => undefined);
    this.services.onChange();
  }

  private async fileChanged(event: FileEvent): Promise<void> {
    const { host, state } = this;
    if (!state.shown.stale && (await this.snapshots.isOutdatedBy(event))) state.update({ stale: true });
    const isPatched = state.patch?.changes.some(({ path }) => path === event.file);
    if (isPatched && !this.jobs.isRunning) await followFiles(host.files, state);
  }

  /** The messages that open something outside the panel, and change nothing. */
  private async show(message: ReviewMessage): Promise<void> {
    const { display } = this.host;
    const { shown, patch, links, sent, profileFile } = this.state;
    switch (message.kind) {
      case 'open': {
        const file = links.pathOf(message.file);
        return file ? display.line(file, message.line) : undefined;
      }
      case 'openDiff': {
        const change = patch?.changes[message.index];
        return change && display.diff(change);
      }
      case 'showSent':
        return display.text('Sent to the model.txt', sent.join('\n\n'));
      case 'stepIntoCrash':
        return this.stepIntoCrash();
      case 'search': {
        const query = shown.diagnosis?.searches?.[message.index];
        return query ? display.search(query) : undefined;
      }
      case 'saveProfile':
        return profileFile ? display.saveProfile(profileFile) : undefined;
      case 'export':
        return display.markdown(await this.saving.export());
      default:
    }
  }

  private async decide(message: ReviewMessage): Promise<void> {
    const { state, inquiry, jobs } = this;
    const { files } = this.host;
    const { phase, task, choices } = state.shown;
    switch (message.kind) {
      case 'accept':
        if (phase !== 'review' || task === 'ownChanges') return;
        return jobs.run(() => accept(files, state), phase);
      case 'undo':
        if (phase === 'rejected') return state.update({ phase: 'review' });
        return jobs.run(() => undo(files, state), phase);
      case 'reject':
        if (choices.length === 0) return state.update({ phase: 'rejected', problem: null });
        state.patch = null;
        return state.update({ id: randomUUID(), files: [], verdict: null, problem: null });
      case 'followUp':
        return jobs.run((signal) => inquiry.followUp(signal, message.note), phase);
      default: {
        const job = this.engineJob(message);
        return job && jobs.run(job);
      }
    }
  }

  /** The jobs that replace what is on show. */
  private engineJob(message: ReviewMessage): ReviewJob | undefined {
    const { state, inquiry } = this;
    const { steps } = state.shown;
    switch (message.kind) {
      case 'retry':
        return (signal) => this.again(signal);
      case 'investigate':
        return (signal) => inquiry.investigate(signal, { steps });
      case 'revise':
        return (signal) => inquiry.investigate(signal, { note: message.note.trim(), steps });
      case 'writeTest':
        return (signal) => inquiry.investigate(signal, { wantsTest: true, steps });
      case 'bisect':
        return (signal) => inquiry.bisect(signal);
      case 'choose': {
        const choice = state.result?.choices?.[message.index];
        return choice && ((signal) => inquiry.verify(signal, choice.patch));
      }
      case 'confirmTest':
        return state.shown.stale ? undefined : () => Promise.resolve().then(() => inquiry.confirmTest());
      case 'verifyAgain':
        return (signal) => inquiry.verify(signal);
      case 'verifyInTerminal':
      case 'changeCommand':
        return async (signal) => {
          if (message.kind === 'verifyInTerminal') await this.plan.useTerminal();
          else await inquiry.settlePlan(signal, 'always');
          await (state.patch ? inquiry.verify(signal) : this.begin(signal));
        };
      default:
        return undefined;
    }
  }

  /** A measurement is not repeated just because its fix is. */
  private again(signal: AbortSignal): Promise<void> {
    const hasResult = this.state.result && this.subject.task !== 'ownChanges';
    return hasResult ? this.inquiry.investigate(signal) : this.begin(signal);
  }

  private async begin(signal: AbortSignal): Promise<void> {
    const { inquiry, plan, state } = this;
    const { task } = this.subject;
    if (task === 'fix') return inquiry.investigate(signal);
    if (task === 'ownChanges') return inquiry.verify(signal);
    // Asking for a measurement overrules an earlier "Don't run".
    await inquiry.settlePlan(signal, 'ifDeclined');
    if (plan.isDeclined)
      throw new TracefixError('declined', 'You chose not to run the command.', 'Nothing was measured.');
    await measure(this.host.engine, task, plan.runSetup(this.snapshots.take()), state, signal);
  }
}
