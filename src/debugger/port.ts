import type { Launcher } from '../system/launcher';
import type { Recipe } from '../system/recipe';

export type DebugLanguage = 'python' | 'javascript';

/** A place in the source as the user wrote it: TypeScript rather than its build output. Lines start at 1. */
export interface SourceLocation {
  /** Absolute, or a name such as `node:fs` for code with no file. */
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  readonly function: string;
}

export interface StackFrame extends SourceLocation {
  /** 0 is the innermost frame. */
  readonly index: number;
  readonly library: boolean;
}

/** Values are bounded in length, and not redacted: that is the job of whoever passes them on. */
export interface DebugValue {
  /** As the language would print it. */
  readonly value: string;
  readonly type: string;
  /** Present when there are members to list. It holds until the program resumes. */
  readonly objectId?: string;
}

export interface Variable extends DebugValue {
  readonly name: string;
  readonly members?: readonly Variable[];
}

export type PauseReason = 'entry' | 'breakpoint' | 'step' | 'exception' | 'pause';

export interface Thrown {
  readonly type: string;
  readonly message: string;
}

export type DebugStatus =
  | {
      readonly state: 'paused';
      readonly reason: PauseReason;
      /** That of the selected frame. Null before any code has been loaded. */
      readonly location: SourceLocation | null;
      readonly breakpointIds: readonly string[];
      readonly exception?: Thrown;
    }
  | { readonly state: 'running' }
  | { readonly state: 'terminated'; readonly exitCode: number | null; readonly reason: string };

/** The part of a debugger that only looks. Each call fails with `not-paused` unless the program is paused. */
export interface PausedProgram {
  /** `python`, `javascript`, or the debug type of the user's own session. */
  readonly language: string;
  stack(): Promise<StackFrame[]>;
  /** Chooses the frame that the calls below use, until the program resumes. */
  selectFrame(index: number): Promise<StackFrame>;
  locals(): Promise<Variable[]>;
  /** The user's own, without the language's built-ins. */
  globals(): Promise<Variable[]>;
  members(objectId: string, depth?: number): Promise<Variable[]>;
  /** Fails with `evaluation-failed` or `evaluation-timed-out`. An expression can change the program's state. */
  evaluate(expression: string, timeoutMs?: number): Promise<DebugValue>;
}

export interface HitCondition {
  /** `%` stops at every multiple of the value. */
  readonly operator: '==' | '>' | '>=' | '<' | '<=' | '%';
  readonly value: number;
}

export type BreakpointRequest =
  | {
      readonly kind: 'line';
      /** Absolute, or relative to the command's folder or the project root. */
      readonly file: string;
      readonly line: number;
      readonly condition?: string;
      /** Counts the hits at which `condition` holds. */
      readonly hitCondition?: HitCondition;
      /** Makes it a logpoint, which never stops. Each `{expression}` in it is evaluated. */
      readonly logMessage?: string;
    }
  | {
      readonly kind: 'function';
      /** `total` or `Cart.total`. */
      readonly name: string;
      readonly condition?: string;
      readonly hitCondition?: HitCondition;
    }
  | {
      readonly kind: 'exception';
      readonly caught: boolean;
      /** Also stops at an exception that fails a test. */
      readonly uncaught: boolean;
      /** A regular expression that `Type: message` must match. */
      readonly filter?: string;
    };

export type Breakpoint = BreakpointRequest & {
  readonly id: string;
  readonly enabled: boolean;
  /** Whether there is code for it to stop at. */
  readonly verified: boolean;
  readonly hits: number;
};

export interface WatchExpression {
  readonly id: string;
  readonly expression: string;
  /** Null where the expression cannot be evaluated; `error` then says why. */
  readonly value: string | null;
  readonly type: string | null;
  readonly error?: string;
  /** Whether the value differs from the last that it had at an earlier pause, which is `oldValue`. */
  readonly changed: boolean;
  readonly oldValue?: string;
}

export interface WaitOptions {
  /** How long to wait for the next stop before answering `running`. */
  readonly waitMs?: number;
  /** Ends the wait with the signal's reason. The program runs on. */
  readonly signal?: AbortSignal;
}

export type Motion = 'continue' | 'over' | 'into' | 'out';

/** What a host lends for finding debugpy. */
export interface DebugpyOptions {
  /** Folders of the editor's Python Debugger extension, tried before the usual ones. */
  readonly extensionFolders?: readonly string[];
  /** Asked before a private copy is installed with this command. With nobody to ask, none is. */
  readonly approveInstall?: (command: string) => Promise<boolean>;
}

export interface DebugRequest {
  /** A build step is the caller's to run. */
  readonly recipe: Omit<Recipe, 'prepare'>;
  /** Code under this folder is the user's own, apart from installed packages. */
  readonly root: string;
  /** How long the program may take to reach its first line. */
  readonly startTimeoutMs?: number;
  /** How long the session may last. */
  readonly lifetimeMs?: number;
  readonly debugpy?: DebugpyOptions;
  /** For a run on the copy. Without one, the run is the user's own. */
  readonly launcher?: Launcher;
}
