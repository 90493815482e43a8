// The ways to run. A new one implements `Runner`, and is chosen in `runnerFor`.
import type { Launcher } from '../system/launcher';
import type { Project } from '../system/project';
import type { ContainedRun } from './containment/containment';
import type { RunEnding } from './copy-run';
import type { RunSpec } from './copy-runner';
import type { PathMap } from './path-map';

/** One run, on a copy that is ready for it. */
export interface RunnerContext {
  readonly spec: RunSpec;
  readonly project: Project;
  /** The only way to start the project's code, and to reach its servers. */
  readonly launcher: ContainedRun;
  readonly paths: PathMap;
  /** The folder in which the probes write. */
  readonly reports: string;
}

/** Makes one run. A launch ends by itself, with status 0 if all went well, so that every check and debugger can use it. */
export interface Runner extends Launcher {
  /** The probes to load, those of the spec included. */
  readonly probes: readonly string[];
  /** Adds what neither the status nor the output shows. */
  finish(printed: RunEnding): RunEnding;
}

function commandRunner({ spec, launcher }: RunnerContext): Runner {
  return { ...launcher, probes: spec.probes ?? [], finish: (printed) => printed };
}

export async function runnerFor(context: RunnerContext): Promise<Runner> {
  const { replay } = context.spec;
  return replay ? new (await import('./server/replay')).ReplayRunner(replay, context) : commandRunner(context);
}
