import type { ComparisonView, HangView, ProfileView, RecordingView } from './findings';
import type { Step } from './steps';
import type { Usage } from './usage';
import type { CheckMark, Standing } from './wording';

/** Buttons that a notice can offer. Each stands for one of the extension's commands. */
export const noticeActions = [
  'paste',
  'describe',
  'runWithTracefix',
  'findHang',
  'profileCpu',
  'profileMemory',
  'connectModel',
  'openSettings',
  'unmute',
] as const;
export type NoticeAction = (typeof noticeActions)[number];

export interface PanelState {
  readonly entries: readonly EntryView[];
  readonly saved: readonly SavedView[];
  /** One line for each saved investigation that cannot be read. */
  readonly unreadable: readonly string[];
  /** The terminals whose command has run since before a reload, and so cannot be read. */
  readonly unwatched: readonly string[];
  readonly mutedCount: number;
  /** Null when no model is connected. */
  readonly model: string | null;
  readonly notice: Notice | null;
  readonly box: 'paste' | 'describe' | null;
  /** What goes with the next description, note or question. */
  readonly attachments: readonly { readonly kind: 'text' | 'image'; readonly name: string }[];
  readonly review: ReviewView | null;
}

export interface Notice {
  readonly message: string;
  readonly actions: readonly NoticeAction[];
  /** The default is `info`. */
  readonly tone?: 'info' | 'error' | 'cancelled';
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

export interface SavedView {
  readonly id: string;
  readonly headline: string;
  /** Its folder's name, where several are open. */
  readonly folder: string | null;
  readonly outcome: VerdictView['outcome'] | 'no-fix' | 'no-failure';
  /** Absent with no patch. */
  readonly standing?: Standing;
  readonly isInterrupted?: boolean;
  /** ISO 8601. */
  readonly savedAt: string;
}

/** `measured`: a hang report or a profile is on show, and nothing has been investigated yet. */
export type Phase = 'working' | 'measured' | 'review' | 'accepted' | 'rejected' | 'stopped';
export type Stage = 'context' | 'analyze' | 'propose' | 'verify';

/** What a review was started for. With `ownChanges` the patch is the user's uncommitted work. */
export type ReviewTask = 'fix' | 'ownChanges' | 'hang' | 'cpu' | 'memory';

export interface WhatChangedView {
  /** Sentences of plain text, which quote a commit's subject. */
  readonly findings: readonly string[];
  /** The hunks that broke the command. */
  readonly files: readonly FileView[];
  readonly deprecations: readonly string[];
  /** Set when the history can be searched on request. */
  readonly offer: string | null;
}

export interface ReviewView {
  /** Changes with every patch and question. */
  readonly id: string;
  /** Stays the same for the whole investigation, also when it is reopened. */
  readonly key: string;
  readonly task: ReviewTask;
  readonly phase: Phase;
  readonly headline: string;
  readonly place: { readonly path: string; readonly line: number } | null;
  readonly origin: string;
  /** The whole of what was captured, pasted or described. Set where an interruption has left nothing else to show. */
  readonly text?: string;
  /** The project's files, as this view's texts and places spell them. */
  readonly linkable: readonly string[];

  /** Null for work that has no stages, such as a measurement. */
  readonly stage: Stage | null;
  readonly progress: string;
  readonly draft: string;
  readonly waiting: WaitingView | null;
  readonly question: Question | null;
  readonly problem: Notice | null;

  readonly recording: RecordingView | null;
  readonly hang: HangView | null;
  readonly profile: ProfileView | null;
  /** What the measured program printed. */
  readonly output: string | null;
  readonly steps: readonly Step[];
  readonly diagnosis: DiagnosisView | null;
  readonly whatChanged?: WhatChangedView;
  readonly choices: readonly { readonly label: string; readonly files: readonly FileView[] }[];
  readonly files: readonly FileView[];
  readonly verdict: VerdictView | null;
  /** The project has changed since the verdict. */
  readonly stale: boolean;
  /** Accept is under way, which takes a while if opening a file starts a language server. */
  readonly applying?: boolean;
  /** The new test that is the verdict's proof. */
  readonly regressionTest: string | null;
  readonly conversation: readonly { readonly question: string; readonly answer: string }[];
  /** A follow-up question is waiting for its answer. */
  readonly asking: boolean;
  readonly followUpProblem: Notice | null;
  readonly evidence: EvidenceView | null;

  /** The command that the verdict rests on. */
  readonly command: string | null;
  /** The command that the user has said not to run. */
  readonly declinedCommand: string | null;
  readonly hasModel: boolean;
  readonly canSetCommand: boolean;
  readonly canVerifyInTerminal: boolean;
  /** There is something to investigate: false for a program that was not stuck, or an empty profile. */
  readonly canInvestigate: boolean;
  readonly requestsSent: number;
  /** It comes from the history, which does not keep the requests that got no answer. */
  readonly isReopened?: boolean;
  readonly usage: Usage;
}

/** A request that a model has not finished answering. */
export interface WaitingView {
  readonly id: string;
  readonly model: string;
  /** After this long a silence, Tracefix gives up. */
  readonly patienceMs: number;
}

export type Question =
  | ConsentQuestion
  | { readonly kind: 'risk'; readonly risks: readonly string[] }
  | { readonly kind: 'fact' | 'access'; readonly text: string }
  | { readonly kind: 'command'; readonly line: string; readonly reason: string; readonly files: readonly FileView[] };

export interface ConsentQuestion {
  readonly kind: 'consent';
  readonly command: string;
  /** Folder, interpreter and whatever else the run depends on. */
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly caveat: string | null;
  readonly server: {
    /** What to do once the command has started. */
    readonly afterwards: 'nothing' | 'request' | 'page';
    /** The request that Tracefix has, such as "POST /orders". */
    readonly known: string | null;
    /** What the box starts with. */
    readonly text: string;
    readonly note: string | null;
    readonly canRestart: boolean;
    /** The request may have been recorded since the question was put. */
    readonly isRestarted: boolean;
  };
}

export interface DiagnosisView {
  readonly rootCause: string;
  readonly userAction?: string;
  readonly manualChecks: readonly string[];
  readonly prevention?: string;
  readonly searches?: readonly string[];
}

export interface FileView {
  readonly path: string;
  /** "new", "deleted" or "renamed from …". */
  readonly status: string | null;
  /** An existing test whose edit is the user's call. */
  readonly editedTest: boolean;
  readonly hunks: readonly HunkView[];
  /** Only the diff editor shows all of it. */
  readonly cut: boolean;
}

export interface HunkView {
  /** The code above it, from the start of its declaration. It is not shown; it tells a string from code. */
  readonly lead: string;
  readonly lines: readonly DiffLine[];
}

export interface DiffLine {
  readonly kind: 'added' | 'removed' | 'context';
  /** Its number without and with the patch. On the side that lacks it, the number of the next line there. */
  readonly before: number;
  readonly after: number;
  readonly text: string;
}

export interface VerdictView {
  readonly outcome: 'verified' | 'refuted' | 'unverified';
  readonly reason: string;
  readonly checks: readonly {
    readonly title: string;
    readonly status: CheckMark;
    readonly detail: string;
  }[];
  /** `errorLine`, from 0, is the line of the output that states the failure. */
  readonly runs: readonly {
    readonly title: string;
    readonly output: string;
    readonly errorLine?: number;
    readonly isOpen?: boolean;
  }[];
  readonly behaviour?: readonly { readonly call: string; readonly before: string; readonly after: string }[];
  /** It lacks only the user's word that the regression test is what they meant. */
  readonly awaitsConfirmation?: boolean;
  readonly measurement?: ComparisonView;
}

export interface EvidenceView {
  readonly sections: readonly { readonly title: string; readonly why?: string; readonly text: string }[];
  readonly omitted: readonly string[];
  readonly notes: readonly string[];
}
