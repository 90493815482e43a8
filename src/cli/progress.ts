import type { EngineEvent, Stage, Step } from '../engine/api';
import { colorsFor, plain } from './terminal';

const stageLines: Record<Stage, string> = {
  context: 'Reading the code',
  analyze: 'Asking the model for the cause',
  propose: "Getting the model's fix",
  verify: 'Verifying the patch',
};

/** Writes one line of progress to standard error. */
export function tell(line: string): void {
  // While a program has the keyboard, the terminal does not return the cursor by itself.
  const ending = process.stderr.isTTY ? '\r\n' : '\n';
  process.stderr.write(`${colorsFor(process.stderr).dim(`tracefix: ${plain(line)}`)}${ending}`);
}

/** Tells each step that is worth it. */
export function printProgress(event: EngineEvent): void {
  const line = progressLine(event);
  if (line) tell(line);
}

function progressLine(event: EngineEvent): string | undefined {
  if (event.kind === 'stage') return stageLines[event.stage];
  if (event.kind === 'progress') return event.message;
  if (event.kind === 'timeline') return describeNewest(event.steps);
  if (event.kind === 'evidence') return event.evidence.notes.join(' ');
  if (event.kind === 'judged' && event.verdict.outcome === 'refuted') return `Refuted. ${event.verdict.reason}`;
  return undefined;
}

/** An attempt is told by its verdict, and a question by its prompt. */
function describeNewest(steps: readonly Step[]): string | undefined {
  const step = steps.at(-1);
  if (!step || step.kind === 'attempt' || step.kind === 'question') return undefined;
  const belief = step.hypothesis && `: ${step.hypothesis}${step.confidence ? ` (${step.confidence})` : ''}`;
  return step.title + (belief ?? '');
}
