import type { Failure, Frame, Location } from '../../failures/failure';

export interface ReportedStack {
  /** A thread's or an asyncio task's name. */
  readonly name: string;
  readonly kind: 'thread' | 'task';
  readonly state: 'running' | 'blocked' | 'waiting';
  /** Outermost first. */
  readonly frames: readonly Frame[];
  /** The variables of the innermost frame of the user's own, as one line each, with secrets removed. */
  readonly variables?: Readonly<Record<string, string>>;
}

export interface HangReport {
  readonly hung: boolean;
  readonly kind: 'busy-loop' | 'deadlock' | 'wait' | 'progressing' | 'finished';
  /** A sentence or two for the user. */
  readonly summary: string;
  /** The innermost line of the user's own code where it is stuck. */
  readonly location: Location | null;
  readonly threads: readonly ReportedStack[];
  /** What keeps a Node process alive. */
  readonly handles: readonly string[];
  /** The hang as a failure to investigate. Null when it is not stuck. */
  readonly failure: Failure | null;
  /** It waits for connections or for files to change, which may be just what it is for. */
  readonly serving?: boolean;
  /** Nothing that was seen could ever get it going again. */
  readonly certain?: boolean;
  /** Node finished only because nothing was left that could settle the `await` at this `file:line`. */
  readonly abandoned?: string;
}

/** The `type` of a hang's failure. */
export const hangType = 'Hang';

export function isHang(failure: Failure | null | undefined): boolean {
  return failure?.type === hangType;
}
