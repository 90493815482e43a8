import type { Suspects } from '../context';
import type { Failure } from '../failures';
import type { Patch } from '../patch';
import type { Project } from '../system/project';
import type { Command } from '../system/recipe';
import type { EngineEvent } from './events';
import type { Judge } from './judge';

export interface SuspectSearch {
  /** With `patch` in it. */
  readonly project: Project;
  readonly failure: Failure;
  readonly judge: Pick<Judge, 'onCopy'>;
  /** Where relative paths in the failure start. */
  readonly cwd?: string;
  /** The patch that is kept from earlier failures. */
  readonly patch?: Patch;
  /** The project's test command, where the user has set one. */
  readonly suite?: Command;
  /** The user's own words for the fault. */
  readonly description?: string;
  readonly emit?: (event: EngineEvent) => void;
}

/** Gathers what points at the faulty code. What cannot be learnt is left out: it rejects only when cancelled. */
export function findSuspects({ description }: SuspectSearch, signal: AbortSignal): Promise<Suspects> {
  signal.throwIfAborted();
  return Promise.resolve({ description });
}
