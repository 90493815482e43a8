import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { EngineEvent, Result } from '../../engine/events';
import type { Place } from '../../engine/place';
import type { Ports } from '../../engine/ports';
import { headline } from '../../failures';
import type { Patch } from '../../patch/patch';
import type { ReviewView, ViewMessage } from '../../protocol/messages';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Capture } from '../inbox/capture';
import { loadEngine, type Engine } from '../load-engine';
import type { ModelConnection } from '../model/connection';
import { showLine, snapshotProject, uriOf } from '../workspace';
import { applyInEditor } from './apply';
import { Dialogue } from './dialogue';
import type { ReadOnlyDocuments } from './documents';
import { RunPlan, type RunPlanServices } from './run-plan';
import { Snapshots } from './staleness';
import { describeRequest, errorNotice, problemNotice, verdictView, viewChange } from './views';

export interface ReviewServices extends RunPlanServices {
  readonly connection: ModelConnection;
  readonly documents: ReadOnlyDocuments;
  readonly onChange: () => void;
}

export interface Subject {
  readonly capture: Capture;
  readonly root: string;
  readonly place: Place | undefined;
  /** Judge the user's uncommitted changes, in place of proposing a patch. */
  readonly ownChanges: boolean;
}

export type ReviewMessage = Extract<ViewMessage, { reviewId: string }>;

/** One failure's way from the question to Accept or Reject. */
export class Review implements vscode.Disposable {
  private state: Omit<ReviewView, 'command' | 'canSetCommand' | 'canVerifyInTerminal' | 'requestsSent'>;
  private readonly plan: RunPlan;
  private readonly snapshots: Snapshots;
  private readonly revisions: { note: string; diff: string | null }[] = [];
  private readonly sent: string[] = [];
  private patch: Patch | null = null;
  /** What Accept really wrote, which leaves out whatever the user had already changed the same way. */
  private written: Patch | undefined;
  private running: { readonly cancel: AbortController; readonly done: Promise<void> } | undefined;
  private readonly dialogue = new Dialogue((question) => this.update({ question, id: randomUUID() }));

  constructor(
    private readonly subject: Subject,
    private readonly services: ReviewServices,
  ) {
    const { capture, root, place, ownChanges } = subject;
    this.plan = new RunPlan(capture, root, services);
    this.snapshots = new Snapshots(
      root,
      capture.cells,
      () => this.patch,
      () => this.update({ stale: true }),
    );
    this.state = {
      id: randomUUID(),
      phase: 'working',
      headline: headline(capture.failure),
      origin: capture.label,
      ownChanges,
      place: place ? `${place.path}:${place.line}` : null,
      stage: null,
      progress: '',
      draft: '',
      question: null,
      diagnosis: null,
      files: [],
      verdict: null,
      stale: false,
      problem: null,
      evidence: null,
    };
  }

  get view(): ReviewView {
    const { command, canSetCommand, canUseTerminal } = this.plan;
    return {
      ...this.state,
      command,
      canSetCommand,
      canVerifyInTerminal: canUseTerminal,
      requestsSent: this.sent.length,
    };
  }

  start(): Promise<void> {
    return this.work((engine, signal) =>
      this.subject.ownChanges ? this.verify(engine, signal) : this.investigate(engine, signal),
    );
  }

  async handle(message: ReviewMessage): Promise<void> {
    const { root, capture, place } = this.subject;
    // Cancel must land whichever patch is on show by then.
    if (message.kind === 'cancel') return this.running?.cancel.abort();
    if (message.reviewId !== this.state.id) return;
    const change = message.kind === 'openDiff' ? this.patch?.changes[message.file] : undefined;
    if (change) return this.services.documents.showDiff(change);
    if (message.kind === 'showSent')
      return this.services.documents.showText('Sent to the model.txt', this.sent.join('\n\n'));
    if (message.kind === 'revealPlace' && place) return showLine(uriOf(root, place.path, capture.cells), place.line);
    if (message.kind === 'answerConsent' || message.kind === 'answerRisk') return this.dialogue.answer(message);
    if (!this.running) await this.decide(message);
  }

  /** Ends the work in progress and waits for its processes and its copy to go. */
  async stop(): Promise<void> {
    this.running?.cancel.abort();
    await this.running?.done;
  }

  dispose(): void {
    this.snapshots.dispose();
    void this.stop();
  }

  private async decide(message: ReviewMessage): Promise<void> {
    const { phase, ownChanges } = this.state;
    if (phase === 'accepted' && message.kind !== 'verifyAgain')
      return message.kind === 'undo' ? this.undo() : undefined;
    switch (message.kind) {
      case 'accept':
        return phase === 'review' && !ownChanges ? this.accept() : undefined;
      case 'reject':
        return this.update({ phase: 'rejected', problem: null });
      case 'retry':
        return this.start();
      case 'revise':
        return this.work((engine, signal) => this.investigate(engine, signal, message.note.trim()));
      case 'verifyAgain':
        return this.work((engine, signal) => this.verify(engine, signal));
      case 'verifyInTerminal':
      case 'changeCommand':
        return this.work(async (engine, signal) => {
          if (message.kind === 'verifyInTerminal') await this.plan.useTerminal();
          else await this.settlePlan(signal, true);
          await (this.patch || ownChanges ? this.verify(engine, signal) : this.investigate(engine, signal));
        });
      default:
    }
  }

  /** Runs one task at a time. If it ends early, the last finished result is shown again. */
  private work(
    task: (engine: Engine, signal: AbortSignal) => Promise<void>,
    phase: ReviewView['phase'] = 'working',
  ): Promise<void> {
    const cancel = new AbortController();
    const earlier = { state: this.state, patch: this.patch, command: this.plan.command };
    this.update({ phase, stage: null, progress: '', draft: '', problem: null });
    const done = loadEngine()
      .then((engine) => task(engine, cancel.signal))
      .catch((error: unknown) => {
        const { state, patch, command } = earlier;
        const problem = cancel.signal.aborted
          ? { message: 'Cancelled. No file was changed.', actions: [] }
          : errorNotice(error);
        this.patch = patch;
        const kept = {
          evidence: this.state.evidence,
          stale: state.stale || this.state.stale || command !== this.plan.command,
        };
        this.update({ ...state, ...kept, phase: state.phase === 'working' ? 'stopped' : state.phase, problem });
      })
      .finally(() => {
        this.running = undefined;
      });
    this.running = { cancel, done };
    return done;
  }

  private async investigate(engine: Engine, signal: AbortSignal, note?: string): Promise<void> {
    const { capture, place } = this.subject;
    const { model, secrets } = await this.services.connection.open(engine);
    if (note !== undefined && !model) {
      throw new TracefixError(
        'no-model',
        'Only a model can read your note, and none is connected.',
        'Connect one, then revise.',
      );
    }
    const diff = this.patch && engine.formatReadableDiff(this.patch);
    const revisions = note ? [...this.revisions, { note, diff }] : [...this.revisions];
    await this.settlePlan(signal);
    this.showPatch(engine, null, { diagnosis: null });
    const { failure, origin, cwd, values, env } = capture;
    const request = { ...this.plan.trial(this.snapshot()), failure, origin, cwd, values, env, place, revisions };
    const result = await engine.investigate(request, { ...this.ports(engine, signal), model, secrets }, signal);
    // A revision that came to nothing must not cost the user the patch that they had.
    const { problem } = result;
    if (note && diff && problem && !result.patch)
      throw new TracefixError(problem.code, problem.message, problem.nextStep);
    this.revisions.splice(0, Infinity, ...revisions);
    this.update({ diagnosis: result.diagnosis });
    this.showResult(engine, result);
  }

  private async verify(engine: Engine, signal: AbortSignal): Promise<void> {
    await this.settlePlan(signal);
    const now = this.snapshot();
    // After Accept, the patch is judged against the project with it taken out again.
    const undone = this.written && (await engine.rebasePatch(now, engine.reversePatch(this.written))).patch;
    const unpatched = undone ? engine.withPatch(now, undone) : now;
    const { base, patch, leftOut } =
      this.subject.ownChanges || !this.patch
        ? await engine.uncommittedPatch(now)
        : { base: unpatched, leftOut: [], ...(await engine.rebasePatch(unpatched, this.patch)) };
    this.showPatch(engine, patch, {});
    const { failure, origin } = this.subject.capture;
    const request = { ...this.plan.trial(base), patch, failure, origin };
    this.showResult(engine, await engine.verifyPatch(request, this.ports(engine, signal), signal));
    const message = `Not judged, since they are no plain text: your changes to ${leftOut.join(', ')}. Both runs had them as they are now.`;
    if (leftOut.length > 0) this.update({ problem: { message, actions: [] } });
  }

  private accept(): Promise<void> {
    const { root, capture } = this.subject;
    return this.work(async (engine) => {
      if (!this.patch) return;
      const { patch, moved } = await applyInEditor(engine, root, this.patch, capture.cells);
      this.written = patch;
      if (patch.changes.length > 0) this.patch = patch;
      const unsaved = [...snapshotProject(root).overlay.keys()];
      const message = `Your changes to ${unsaved.join(', ')} are still unsaved. Save them before you run the program.`;
      const problem = unsaved.length > 0 ? { message, actions: [] } : null;
      this.update({ phase: 'accepted', id: randomUUID(), stale: this.state.stale || moved, problem });
    }, 'review');
  }

  private undo(): Promise<void> {
    const { root, capture } = this.subject;
    return this.work(async (engine) => {
      if (!this.written) return;
      const { patch, moved } = await applyInEditor(engine, root, engine.reversePatch(this.written), capture.cells);
      this.written = undefined;
      if (patch.changes.length > 0) this.patch = engine.reversePatch(patch);
      this.update({ phase: 'review', id: randomUUID(), stale: this.state.stale || moved });
    }, 'accepted');
  }

  private snapshot(): Project {
    this.update({ stale: false });
    return this.snapshots.take();
  }

  private settlePlan(signal: AbortSignal, askAgain = false): Promise<void> {
    return this.plan.settle(this.dialogue.askConsent(signal), askAgain);
  }

  private ports(engine: Engine, signal: AbortSignal): Ports {
    const emit = (event: EngineEvent): void => {
      if (event.kind === 'proposed') this.showPatch(engine, event.patch, {});
      if (event.kind === 'sent') this.sent.push(describeRequest(event, this.sent.length));
      this.update(viewChange(event));
    };
    return { emit, approveRisks: this.dialogue.approveRisks(engine, signal) };
  }

  private showResult(engine: Engine, { patch, verdict, problem, reason, diagnosis }: Result): void {
    const unexplained = !patch && !diagnosis?.userAction ? { message: reason, actions: [] } : null;
    this.showPatch(
      engine,
      patch,
      {
        phase: this.written ? 'accepted' : 'review',
        verdict: verdict && verdictView(verdict),
        problem: problem ? problemNotice(problem) : unexplained,
        draft: '',
      },
      verdict?.editedTests,
    );
  }

  private showPatch(
    engine: Engine,
    patch: Patch | null,
    change: Partial<ReviewView>,
    editedTests: readonly string[] = [],
  ): void {
    this.patch = patch;
    this.update({
      id: randomUUID(),
      files: patch ? engine.describeFiles(patch, editedTests) : [],
      verdict: null,
      ...change,
    });
  }

  private update(change: Partial<ReviewView>): void {
    this.state = { ...this.state, ...change };
    this.services.onChange();
  }
}
