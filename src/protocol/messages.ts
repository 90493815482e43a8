import * as z from 'zod';

const typedText = z.string().max(20_000);

/** Buttons that a notice can offer. Each stands for one of the extension's commands. */
export const noticeActions = ['paste', 'runWithTracefix', 'connectModel', 'openSettings', 'unmute'] as const;
export type NoticeAction = (typeof noticeActions)[number];

/** What the panel may ask for. It sends ids and what the user typed, never a path. */
export const viewMessageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['ready', 'dismissNotice', 'closePasteBox']) }),
  z.object({ kind: z.literal('pasted'), text: z.string() }),
  z.object({ kind: z.literal('action'), action: z.enum(noticeActions) }),
  z.object({ kind: z.enum(['debug', 'reveal', 'dismiss', 'mute']), entryId: z.string() }),
  // `reviewId` changes with every patch, so a late click cannot land on one that the user has not seen.
  z.object({
    kind: z.enum([
      'accept',
      'reject',
      'undo',
      'cancel',
      'close',
      'retry',
      'verifyAgain',
      'verifyInTerminal',
      'changeCommand',
      'showSent',
      'revealPlace',
    ]),
    reviewId: z.string(),
  }),
  z.object({ kind: z.literal('revise'), reviewId: z.string(), note: typedText }),
  z.object({ kind: z.literal('openDiff'), reviewId: z.string(), file: z.number().int().nonnegative() }),
  z.object({ kind: z.literal('answerRisk'), reviewId: z.string(), run: z.boolean() }),
  z.object({
    kind: z.literal('answerConsent'),
    reviewId: z.string(),
    answer: z.enum(['run', 'runInTerminal', 'skip']),
    command: typedText,
  }),
]);

export type ViewMessage = z.infer<typeof viewMessageSchema>;

/** The host always sends the whole state. */
export type HostMessage = { readonly kind: 'state'; readonly state: PanelState };

export interface PanelState {
  readonly entries: readonly EntryView[];
  readonly mutedCount: number;
  /** Null when no model is connected. */
  readonly model: string | null;
  readonly notice: Notice | null;
  readonly pasteBox: boolean;
  readonly review: ReviewView | null;
}

export interface Notice {
  readonly message: string;
  readonly actions: readonly NoticeAction[];
}

export interface EntryView {
  readonly id: string;
  readonly headline: string;
  readonly place: string | null;
  readonly origin: string;
  readonly count: number;
  /** The failing tests that share this cause. */
  readonly tests: readonly string[];
}

export type Phase = 'working' | 'review' | 'accepted' | 'rejected' | 'stopped';
export type StageName = 'context' | 'analyze' | 'propose' | 'verify';

export interface ReviewView {
  readonly id: string;
  readonly phase: Phase;
  readonly headline: string;
  readonly place: string | null;
  readonly origin: string;
  /** The patch is the user's own uncommitted work, so there is nothing to accept. */
  readonly ownChanges: boolean;
  readonly stage: StageName | null;
  readonly progress: string;
  readonly draft: string;
  readonly question: Question | null;
  readonly diagnosis: DiagnosisView | null;

  readonly files: readonly FileView[];
  readonly verdict: VerdictView | null;
  /** The project has changed since the verdict. */
  readonly stale: boolean;
  readonly problem: Notice | null;
  /** The command that the verdict rests on. */
  readonly command: string | null;
  readonly canSetCommand: boolean;
  readonly canVerifyInTerminal: boolean;
  readonly evidence: EvidenceView | null;
  readonly requestsSent: number;
}

export type Question = ConsentQuestion | { readonly kind: 'risk'; readonly risks: readonly string[] };

export interface ConsentQuestion {
  readonly kind: 'consent';
  readonly command: string;
  /** Folder, interpreter and whatever else the run depends on. */
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly caveat: string | null;
}

export interface DiagnosisView {
  readonly rootCause: string;
  readonly userAction?: string;
  readonly manualChecks: readonly string[];
}

export interface FileView {
  readonly path: string;
  /** "new", "deleted" or "renamed from …". */
  readonly status: string | null;
  /** An existing test whose edit is the user's call. */
  readonly editedTest: boolean;
  readonly lines: readonly DiffLine[];
}

export interface DiffLine {
  readonly kind: 'added' | 'removed' | 'context' | 'gap';
  readonly number: number | null;
  readonly text: string;
}

export interface VerdictView {
  readonly outcome: 'verified' | 'refuted' | 'unverified';
  readonly reason: string;
  readonly checks: readonly {
    readonly title: string;
    readonly status: 'passed' | 'failed' | 'doubt' | 'skipped';
    readonly detail: string;
  }[];
  readonly runs: readonly { readonly title: string; readonly output: string }[];
}

export interface EvidenceView {
  readonly sections: readonly { readonly title: string; readonly text: string }[];
  readonly omitted: readonly string[];
  readonly notes: readonly string[];
}
