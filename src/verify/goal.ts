import type { Failure } from '../failures/failure';
import type { Patch } from '../patch/patch';
import type { Profile } from '../system/profile';
import type { Project } from '../system/project';
import type { Command, Recipe } from '../system/recipe';

/** A project, and how to run it. */
export interface RunSetup {
  readonly project: Project;
  /** Null when there is nothing to run, or no permission to run it. */
  readonly recipe: Recipe | null;
  /** Why `recipe` is null, as a sentence for the verdict. */
  readonly noRecipeReason?: string;
  /** The user's own test command, run in the project's root in place of those that would be found. */
  readonly suite?: Command;
  /** The limit for each run. */
  readonly timeoutMs?: number;
  /** How long to go on repeating runs that show no sign of chance. At least two pairs are always made. */
  readonly repeatMs?: number;
  /** Set when the fault is slow code or a leak: the command succeeds, and a patch must improve this measurement. */
  readonly profile?: Pick<Profile, 'kind'>;
}

/** A failure, and the patch that was in place when a run printed it. */
export interface PrintedFailure {
  readonly failure: Failure;
  readonly patch?: Patch;
}

/** A call that a model thinks worth trying, with its arguments as parsed JSON. It says nothing of the result. */
export interface SuggestedCall {
  readonly name: string;
  readonly args: readonly unknown[];
}

/** What a patch must achieve. Goals with one `project` and `failure` object, and equal recipes, share their unpatched runs. */
export interface Goal extends RunSetup {
  /** The failure to remove. With null, it is whatever the unpatched command does wrong. */
  readonly failure: Failure | null;
  /** A further failure to remove, which came to light once a patch had removed the first. */
  readonly exposed?: Required<PrintedFailure>;
  /** The patch comes from exact rules alone, so its behaviour needs no comparison. */
  readonly isExact?: boolean;
  readonly suggestedCalls?: readonly SuggestedCall[];
  /** Set when the command runs a regression test that a model wrote. Such a test proves less than the user's command. */
  readonly testPath?: string;
  /** The user has said that this test is what they meant. */
  readonly isTestConfirmed?: boolean;
}
