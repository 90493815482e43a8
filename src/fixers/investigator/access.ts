import type { Survey } from '../../debugger/survey/survey';

/**
 * What the engine lends the investigator. Each answers in words for the model, and all that runs does so on the copy.
 * A part is absent where it can never be had.
 */
export interface InvestigatorAccess {
  readonly copy?: {
    runKnown(which: 'command' | 'tests', signal: AbortSignal): Promise<string>;
    /** Only with the user's permission. */
    runOther(line: string, reason: string, signal: AbortSignal): Promise<string>;
    debug(request: Survey, signal: AbortSignal): Promise<string>;
  };
  /** Reads the user's own paused debug session. */
  readonly inspectPaused?: (expressions: readonly string[], signal: AbortSignal) => Promise<string>;
  readonly askUser?: (question: string) => Promise<string | null>;
}
