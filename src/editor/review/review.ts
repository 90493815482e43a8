import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { SavedInvestigation } from '../../engine/api';
import type { ViewMessage } from '../../protocol/messages';
import type { ReviewView } from '../../protocol/views';
import { TracefixError } from '../../system/errors';
import { showLine } from '../lines';
import { loadEngine, type Engine } from '../load-engine';
import { openRecording } from '../replay/replay';
import { uriOf } from '../workspace';
import { accept, undo } from './accept';
import type { ReadOnlyDocuments } from './documents';
import { InlineValues } from './inline-values';
import { Inquiry, type InquiryServices } from './inquiry';
import { measure } from './measure';
import { openMarkdown, saveProfile, searchTheWeb } from './external-actions';
import { RunPlan, type RunPlanServices } from './run-plan';
import { Saving } from './saving';
import { Snapshots } from './staleness';
import { ReviewState } from './state';
import type { Subject } from './subject';
import { ReviewJobs } from './jobs';

export interface ReviewServices extends RunPlanServices, InquiryServices {
  readonly documents: ReadOnlyDocuments;
  readonly onChange: () => void;
  readonly onSaved: (record: SavedInvestigation) => void;
  /** Told whether a verified fix is in the files, after Accept and after Undo. */
  readonly onMended: (isMended: boolean) => void;
}

export interface Reopened {
  readonly record: SavedInvestigation;
  /** See `ReviewView.key`. */
  readonly key: string;
}

export type ReviewMessage = Extract<ViewMessage, { reviewId: string }>;

export function noRecording(): TracefixError {
  const nextStep = 'Choose Debug with AI on a Python or Node failure, and let it run.';
  return new TracefixError('no-recording', 'No values have been recorded yet.', nextStep);
}

/** One failure's way from the question to Accept or Reject. It turns the panel's messages into work. */
export class Review implements vscode.Disposable {
  private readonly state: ReviewState;
  private readonly plan: RunPlan;
  private readonly snapshots: Snapshots;
  private readonly inlineValues: InlineValues;
  private readonly saving: Saving;
  private readonly inquiry: Inquiry;
  private readonly jobs: ReviewJobs;

  constructor(
    private readonly subject: Subject,
    private readonly services: ReviewServices,
    private readonly saved?: Reopened,
  ) {
    const { capture, root } = subject;
    this.inlineValues = new InlineValues(root);
    this.state = new ReviewState(subject, saved?.key ?? randomUUID(), services.onChange, (values) =>
      this.inlineValues.show(values),
    );
    this.plan = new RunPlan(capture, root, services);
    this.snapshots = new Snapshots(
      root,
      capture.cells,
      () => this.state.patch,
      () => this.state.update({ stale: true }),
    );
    this.saving = new Saving(subject, this.state, this.plan, services.onSaved);
    this.inquiry = new Inquiry(subject, this.state, this.plan, this.snapshots, this.saving, services);
    this.jobs = new ReviewJobs(this.state, this.plan, (engine) => this.saving.save(engine, this.inquiry.failure));
  }

  get view(): ReviewView {
    const { shown, links, usage, sent } = this.state;
    const { command, canSetCommand, canUseTerminal } = this.plan;
    return {
      ...shown,
      command,
      canSetCommand,
      canVerifyInTerminal: canUseTerminal,
      linkable: links.spellings,
      requestsSent: sent.length,
      usage,
    };
  }

  start(): Promise<void> {
    const { saved } = this;
    return this.jobs.run((engine, signal) =>
      saved ? this.saving.reopen(engine, saved.record, this.snapshots.take()) : this.begin(engine, signal),
    );
  }

  async stepIntoCrash(): Promise<void> {
    const { recording } = this.state;
    if (!recording) throw noRecording();
    await openRecording(recording, this.subject.root);
  }

  async handle(message: ReviewMessage): Promise<void> {
    // Cancel must land whichever patch is on show by then.
    if (message.kind === 'cancel') return this.jobs.stop();
    const { shown, patch, links, sent } = this.state;
    if (message.reviewId !== (message.kind === 'open' ? shown.key : shown.id)) return;
    switch (message.kind) {
      case 'open': {
        const path = links.pathOf(message.file);
        return path ? showLine(uriOf(this.subject.root, path, this.subject.capture.cells), message.line) : undefined;
      }
      case 'openDiff': {
        const change = patch?.changes[message.index];
        return change && this.services.documents.showDiff(change);
      }
      case 'showSent':
        return this.services.documents.showText('Sent to the model.txt', sent.join('\n\n'));
      case 'stepIntoCrash':
        return this.stepIntoCrash();
      case 'search':
        return searchTheWeb(shown.diagnosis?.searches?.[message.index]);
      case 'saveProfile':
        return saveProfile(this.inquiry.profile?.savedFile, this.subject.root);
      case 'answerConsent':
      case 'answerApproval':
      case 'answerQuestion':
        return this.inquiry.dialogue.answer(message);
      default:
        if (!this.jobs.isRunning) await this.decide(message);
    }
  }

  stop(): Promise<void> {
    return this.jobs.stop();
  }

  dispose(): void {
    this.snapshots.dispose();
    this.inlineValues.dispose();
    void this.stop();
  }

  private reportMended(): void {
    const { phase, verdict } = this.state.shown;
    this.services.onMended(phase === 'accepted' && verdict?.outcome === 'verified');
  }

  private async decide(message: ReviewMessage): Promise<void> {
    const { subject, state, inquiry, jobs } = this;
    const { phase, task, steps, choices } = state.shown;
    if (phase === 'accepted' && !['verifyAgain', 'undo', 'followUp', 'export'].includes(message.kind)) return;
    switch (message.kind) {
      case 'accept':
        if (phase === 'review' && task !== 'ownChanges')
          await jobs.run((engine) => accept(engine, subject, state), phase);
        return this.reportMended();
      case 'undo':
        await jobs.run((engine) => undo(engine, subject, state), phase);
        return this.reportMended();
      case 'reject':
        if (choices.length === 0) return state.update({ phase: 'rejected', problem: null });
        state.patch = null;
        return state.update({ id: randomUUID(), files: [], verdict: null, problem: null });
      case 'retry':
        // A measurement is not repeated just because its fix is.
        return jobs.run((engine, signal) =>
          state.result && task !== 'ownChanges' ? inquiry.investigate(engine, signal) : this.begin(engine, signal),
        );
      case 'followUp':
        return jobs.run((engine, signal) => inquiry.followUp(engine, signal, message.note), phase);
      case 'export': {
        const engine = await loadEngine();
        return openMarkdown(engine.exportMarkdown(await this.saving.current(engine, inquiry.failure)));
      }
      case 'investigate':
        return jobs.run((engine, signal) => inquiry.investigate(engine, signal, { steps }));
      case 'revise':
        return jobs.run((engine, signal) => inquiry.investigate(engine, signal, { note: message.note.trim(), steps }));
      case 'writeTest':
        return jobs.run((engine, signal) => inquiry.investigate(engine, signal, { wantsTest: true, steps }));
      case 'choose': {
        const choice = state.result?.choices?.[message.index];
        return choice && jobs.run((engine, signal) => inquiry.verify(engine, signal, choice.patch));
      }
      case 'verifyAgain':
        return jobs.run((engine, signal) => inquiry.verify(engine, signal));
      case 'verifyInTerminal':
      case 'changeCommand':
        return jobs.run(async (engine, signal) => {
          if (message.kind === 'verifyInTerminal') await this.plan.useTerminal();
          else await inquiry.settlePlan(signal, 'always');
          await (state.patch ? inquiry.verify(engine, signal) : this.begin(engine, signal));
        });
      default:
    }
  }

  private async begin(engine: Engine, signal: AbortSignal): Promise<void> {
    const { inquiry, plan, state } = this;
    const { task } = this.subject;
    if (task === 'fix') return inquiry.investigate(engine, signal);
    if (task === 'ownChanges') return inquiry.verify(engine, signal);
    // Asking for a measurement overrules an earlier "Don't run".
    await inquiry.settlePlan(signal, 'ifDeclined');
    if (plan.isDeclined)
      throw new TracefixError('declined', 'You chose not to run the command.', 'Nothing was measured.');
    const { failure, profile } = await measure(engine, task, plan.trial(this.snapshots.take()), state, signal);
    inquiry.failure = failure ?? inquiry.failure;
    inquiry.profile = profile;
    state.result = undefined;
  }
}
