import type * as vscode from 'vscode';
import type { StartedBy, FailureOrigin } from '../../engine/api';
import type { Failure, RuntimeValue } from '../../failures/failure';
import type { Recipe } from '../../system/recipe';

export type Rerun =
  /** `caveat` says what the recipe cannot know. `missingRequest` is set for a server, and says why it has no replay. */
  | { readonly recipe: Recipe; readonly caveat?: string; readonly missingRequest?: string }
  /** `reason` is a sentence for the verdict. `unknownLaunch`: the debugger did not start the program itself. */
  | {
      readonly recipe: null;
      readonly reason: string;
      readonly unknownLaunch?: boolean;
      readonly missingRequest?: never;
    };

/** One run of a command or a debug session. */
export interface Run {
  /** Equal for every run of one command in one folder. */
  readonly commandKey: string;
  /** Equal for every run that "mute this command" covers. */
  readonly muteKey: string;
  endedAt?: number;
}

/** A failure, with what the editor knew when it saw it. */
export interface Capture {
  readonly failure: Failure;
  readonly source: 'terminal' | 'debugger' | 'notebook' | 'problem' | 'text';
  /** The command, session or document, for display. */
  readonly label: string;
  readonly origin?: FailureOrigin;
  readonly run?: Run;
  readonly cwd?: string;
  readonly terminal?: vscode.Terminal;
  readonly values?: readonly RuntimeValue[];
  /** The variables that a launch configuration gave the program. */
  readonly env?: Recipe['env'];
  readonly startedBy?: StartedBy;
  /** The address that a browser's debug session opened. */
  readonly page?: string;
  /** Notebook cells, by the absolute paths that stand for them in the failure's frames. */
  readonly cells?: ReadonlyMap<string, vscode.TextDocument>;
  /** Asked when the user starts an investigation, since a command may have ended by then. */
  rerun(): Promise<Rerun>;
}

export function noRerun(reason: string): () => Promise<Rerun> {
  return () => Promise.resolve({ recipe: null, reason });
}
