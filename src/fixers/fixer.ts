import type { Evidence } from '../context/evidence';
import type { Failure } from '../failures/failure';
import type { Recording } from '../failures/recording';
import type { Patch } from '../patch/patch';
import type { Image } from '../providers/model';
import type { RunChanges } from '../run/copy-run';
import type { Project } from '../system/project';
import type { SuggestedCall } from '../verify/goal';
import type { Verdict } from '../verify/verdict';
import type { PatchTry } from '../verify/verifier';
import type { Note } from './model/compose';

export interface Diagnosis {
  /** Markdown, from a model or a rule. */
  readonly rootCause: string;
  /** The step for the user when the cause lies outside the code. */
  readonly userAction?: string;
  /** The command passed on the copy once that step was taken. */
  readonly isActionProved?: boolean;
  /** The ids of the rules that it comes from. */
  readonly rules?: readonly string[];
  /** A rule picked its fix from several that might fit, so the history may know better. */
  readonly isGuess?: boolean;
  /** How to check the fix by hand. */
  readonly manualChecks: readonly string[];
  /** How to avoid the same kind of fault, from a second opinion. */
  readonly prevention?: string;
  /** Web searches that may help. They are shown as links, and never fetched. */
  readonly searches?: readonly string[];
}

/** One of several fixes that fit, where picking is a judgement. */
export interface Choice {
  /** One line, such as: Use `total_price`. */
  readonly label: string;
  readonly patch: Patch;
}

export interface Proposal {
  readonly diagnosis: Diagnosis;
  /** Against the request's project. Null when the fixer explains the failure and changes nothing. */
  readonly patch: Patch | null;
  /** With no patch: the candidates, for a model to weigh or the user to pick from. */
  readonly choices?: readonly Choice[];
  /** Further inputs on which to compare the code with and without the patch. */
  readonly suggestedCalls?: readonly SuggestedCall[];
}

export type FixerEvent =
  | { readonly kind: 'stage'; readonly stage: 'analyze' | 'propose' }
  /** The readable part of the current reply so far; each event replaces the last. */
  | { readonly kind: 'draft'; readonly text: string }
  | { readonly kind: 'diagnosed'; readonly diagnosis: Diagnosis }
  | { readonly kind: 'progress'; readonly message: string };

export interface FixRequest {
  readonly project: Project;
  readonly failure: Failure;
  /** The project path of the failure's location, with its current line, when it is in the project. */
  readonly place: { readonly path: string; readonly line: number; readonly column?: number } | null;
  /** The values at the crash, where a run could record them. */
  readonly recording?: Recording;
  /** The change that broke the command. With it, the rules look only for what that change left half done. */
  readonly brokenBy?: Patch;
  readonly evidence: Evidence;
  /** The user's notes on earlier proposals, oldest first, each with the diff that it answers. */
  readonly revisions: readonly { readonly note: string; readonly diff: string | null }[];
  /** For a model, and already redacted: attachments, and candidates that the rules could not choose between. */
  readonly background?: readonly Note[];
  readonly images?: readonly Image[];
  readonly emit: (event: FixerEvent) => void;
  /**
   * Runs the failing command once on the copy, with a patch against `project` and any changes to how it runs. The patch may
   * be empty, or only add files. It gives undefined where no run can be made.
   */
  readonly tryPatch?: (patch: Patch, changes?: RunChanges) => Promise<PatchTry | undefined>;
}

/** All that a fixer with no model needs. */
export type BareRequest = Pick<
  FixRequest,
  'project' | 'failure' | 'place' | 'recording' | 'brokenBy' | 'emit' | 'tryPatch'
>;

/**
 * Proposes patches and never writes a file. The engine verifies each proposal and, if it wants another,
 * resumes the generator with the verdict. A fixer with nothing more to offer returns.
 */
export interface Fixer<Request extends BareRequest = FixRequest> {
  readonly name: string;
  propose(request: Request, signal: AbortSignal): AsyncGenerator<Proposal, void, Verdict>;
}
