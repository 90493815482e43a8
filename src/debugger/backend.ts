import type { Measures } from './measures';
import type { HitCondition, Motion, PauseReason, SourceLocation, Thrown } from './port';

/** A value as a backend sees it. `members` is present when there is something to list. */
export interface RawValue {
  readonly value: string;
  readonly type: string;
  readonly members?: () => Promise<RawVariable[]>;
}

export interface RawVariable extends RawValue {
  readonly name: string;
}

export interface PausedScope {
  locals(): Promise<RawVariable[]>;
  globals(): Promise<RawVariable[]>;
  evaluate(expression: string, timeoutMs: number): Promise<RawValue>;
}

export interface RawFrame extends SourceLocation, PausedScope {
  readonly library: boolean;
}

/** One pause. Nothing in it may be used once the program has resumed. */
export interface Pause {
  /** Innermost first. */
  readonly frames: readonly RawFrame[];
  /** For a program that is paused with none of its code on the stack. */
  readonly idleScope?: PausedScope;
}

export interface Stop extends Pause {
  readonly reason: PauseReason;
  readonly breakpointIds: readonly string[];
  readonly exception?: Thrown;
}

/** What a breakpoint does when it is reached. It is decided inside the program, so a miss costs no round trip. */
export interface Trigger {
  readonly id: string;
  readonly condition?: string;
  readonly hitCondition?: HitCondition;
  /** A logpoint's message, with expressions at the odd places. */
  readonly log?: readonly string[];
}

export interface Point {
  readonly file: string;
  readonly line: number;
  /** From 0. */
  readonly column?: number;
}

export interface FunctionSite extends Point {
  readonly name: string;
  /** The class, when the breakpoint names one. */
  readonly owner?: string;
}

/** Every enabled breakpoint. */
export interface BreakpointPlan {
  readonly lines: readonly (Point & { readonly trigger: Trigger })[];
  readonly functions: readonly { readonly sites: readonly FunctionSite[]; readonly trigger: Trigger }[];
  readonly caught: boolean;
  readonly uncaught: boolean;
}

/** What a backend has of its session. */
export interface BackendHost {
  readonly breakpoints: {
    plan(): BreakpointPlan;
    /** The breakpoints on exceptions that want this one. With none, the program runs on. */
    wanting(thrown: Thrown, isUncaught: boolean): string[];
  };
  stopped(stop: Stop): void;
  /** The process that was paused has gone, and the rest of the command may run on. */
  resumed(): void;
}

/** One language's debugger. It reports a first stop, at the user's first line, by itself. */
export interface Backend {
  readonly pid: number | undefined;
  readonly measures: Measures;
  move(motion: Motion): Promise<void>;
  interrupt(): Promise<void>;
  /** Makes the program's breakpoints those of the host's plan. */
  applyPlan(): Promise<void>;
  /** False once it is known that there is no code for the breakpoint to stop at. */
  canStopAt(id: string): boolean;
  /** An expression that runs the triggers, and is true if one of them stops. */
  conditionOf(triggers: readonly Trigger[]): string;
  close(): void;
}
