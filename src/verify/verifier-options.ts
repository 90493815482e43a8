import type { Failure } from '../failures/failure';
import type { Profile } from '../system/profile';
import type { Project } from '../system/project';
import type { Command, Recipe } from '../system/recipe';

export interface VerifierOptions {
  readonly project: Project;
  readonly recipe: Recipe;
  /** With null, whatever the unpatched run shows is the failure. */
  readonly failure: Failure | null;
  /** The user's own suite, run in the project's root in place of those that would be found. */
  readonly suite?: Command;
  /** Set when the fault is slow code or a leak: the command succeeds, and a patch must improve this measurement. */
  readonly measures?: Profile['kind'];
  /** For each run. */
  readonly timeoutMs: number;
  /** How long to go on repeating runs that show no sign of chance. At least two pairs are always made. */
  readonly repeatMs?: number;
  readonly onProgress?: (message: string) => void;
  /** Called as each run on the copy gets under way, after which this thread has nothing to do but wait. */
  readonly onRunStart?: () => void;
}
