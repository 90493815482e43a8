import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { addUsage, noUsage, type EngineEvent, type Result, type Usage } from '../../engine/api';
import { headline, type Failure } from '../../failures';
import type { Recording } from '../../failures/recording';
import type { Patch } from '../../patch/patch';
import type { ReviewView } from '../../protocol/views';
import type { Profile } from '../../system/profile';
import { logEvent, logResult } from '../log';
import { problemNotice } from '../notices';
import { describeFiles } from './diff-view';
import type { Display } from './host';
import { Links } from './links';
import type { ReviewSubject } from './subject';
import { describeSent, verdictView, viewChange, whatChangedView } from './views';

/** The part of the view that is not read from the run plan or counted. */
export type Shown = Omit<
  ReviewView,
  | 'command'
  | 'declinedCommand'
  | 'canSetCommand'
  | 'canVerifyInTerminal'
  | 'hasModel'
  | 'requestsSent'
  | 'linkable'
  | 'usage'
>;

const profileKinds = new Map<Failure['type'], Profile['kind']>([
  ['SlowCode', 'cpu'],
  ['MemoryGrowth', 'memory'],
]);

/** What one review has found so far, and how the panel shows it. */
export class ReviewState {
  shown: Shown;
  /** The captured failure, until a measurement finds the real one. */
  failure: Failure;
  /** The file of the profile on show. */
  profileFile: string | null = null;
  /** An investigation has begun, and has neither ended nor been cancelled. */
  isInvestigating = false;
  /** The patch on show. */
  patch: Patch | null = null;
  /** What Accept really wrote, which leaves out whatever the user had already changed the same way. */
  written: Patch | undefined;
  /** The last finished investigation, with the verdict of any later run. */
  result: Result | undefined;
  recording: Recording | undefined;
  usage: Usage = noUsage;
  readonly sent: string[] = [];
  readonly links: Links;

  constructor(
    { capture, root, place, task }: ReviewSubject,
    key: string,
    private readonly display: Pick<Display, 'inlineValues'>,
    private readonly onChange: () => void,
  ) {
    this.failure = capture.failure;
    this.links = new Links(root, capture.cwd ? [capture.cwd] : [], capture.cells);
    this.shown = {
      id: randomUUID(),
      key,
      task,
      phase: 'working',
      headline: headline(capture.failure),
      origin: capture.label,
      place: place ? { path: place.path, line: place.line } : null,
      stage: null,
      progress: '',
      draft: '',
      waiting: null,
      question: null,
      problem: null,
      recording: null,
      hang: null,
      profile: null,
      output: null,
      steps: [],
      diagnosis: null,
      choices: [],
      files: [],
      verdict: null,
      stale: false,
      regressionTest: null,
      conversation: [],
      asking: false,
      followUpProblem: null,
      evidence: null,
      canInvestigate: false,
    };
    this.links.learn(this.shown);
  }

  /** The measurement that a patch has to improve. */
  get profile(): Pick<Profile, 'kind'> | undefined {
    const kind = profileKinds.get(this.failure.type);
    return kind && { kind };
  }

  update(change: Partial<Shown>): void {
    this.links.learn(change);
    this.shown = { ...this.shown, ...change };
    this.onChange();
  }

  /** Gives the listener for one call of the engine. */
  listener(): (event: EngineEvent) => void {
    const spent = this.usage;
    return (event) => {
      logEvent(event);
      if (event.kind === 'usage') this.usage = addUsage(spent, event.usage);
      else if (event.kind === 'proposed') this.showPatch(event.patch);
      else if (event.kind === 'sent') this.sent.push(describeSent(event, this.sent.length));
      else if (event.kind === 'recorded') this.showRecording(event.recording);
      this.update(viewChange(event));
    };
  }

  showPatch(patch: Patch | null, editedTests?: readonly string[]): void {
    this.patch = patch;
    this.update({ id: randomUUID(), files: patch ? describeFiles(patch, editedTests) : [], verdict: null });
  }

  showResult(result: Result): void {
    const { patch, verdict, problem, reason, diagnosis, choices = [], recording, steps, regressionTest } = result;
    const isExplained = patch !== null || Boolean(diagnosis?.userAction) || choices.length > 0;
    this.result = result;
    this.isInvestigating = false;
    logResult(result);
    // The worker sends a copy of what it has reported already.
    if (recording && !isDeepStrictEqual(recording, this.recording)) this.showRecording(recording);
    this.showPatch(patch, verdict?.editedTests);
    this.update({
      phase: this.written ? 'accepted' : 'review',
      diagnosis,
      steps: steps ?? this.shown.steps,
      whatChanged: whatChangedView(result),
      choices: choices.map((choice) => ({ label: choice.label, files: describeFiles(choice.patch) })),
      verdict: verdict && verdictView({ ...verdict, reason }),
      regressionTest: regressionTest?.path ?? null,
      problem: problem ? problemNotice(problem) : isExplained ? null : { message: reason, actions: [] },
      draft: '',
      text: undefined,
    });
  }

  /** With a null `failure`, the measurement found nothing to investigate. */
  measured(failure: Failure | null, profileFile: string | null, view: Partial<Shown>): void {
    this.failure = failure ?? this.failure;
    this.profileFile = profileFile;
    this.result = undefined;
    this.update({ ...view, phase: 'measured', canInvestigate: failure !== null });
  }

  showRecording(recording: Recording): void {
    if (recording === this.recording) return;
    this.recording = recording;
    this.display.inlineValues(recording);
    this.update({ recording: { frames: recording.frames } });
  }
}
