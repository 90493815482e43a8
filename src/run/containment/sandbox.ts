import type { Address } from '../../system/access';
import type { Launcher } from '../../system/launcher';

/** A folder shown at `at`: `upper`, with `lower` behind it less the `hidden` paths. Writes land in `upper`. */
export interface Layer {
  readonly lower: string;
  readonly upper: string;
  readonly at: string;
  readonly hidden: readonly string[];
}

/** What one run may touch. */
export interface Permit {
  /** An empty folder for this run alone. Refusals go to its `refusals.jsonl`. */
  readonly folder: string;
  /** Files, folders and sockets that are used for real. */
  readonly paths: readonly string[];
  readonly addresses: readonly Address[];
  readonly programs: readonly string[];
  /** The tools' own caches. */
  readonly caches: readonly string[];
  /** Folders that the run is likely to write in. */
  readonly nearby: readonly string[];
  readonly layers: readonly Layer[];
}

export interface SandboxLauncher extends Launcher {
  /** Where the sandbox gives a command a network of its own: the ports on which it listens there. */
  readonly listeningInside?: () => Promise<number[]>;
}

/** The system's own means of holding a command, whatever its language. */
export interface Sandbox {
  readonly name: string;
  /** Whether a write outside the copy succeeds in private, in place of being refused. */
  readonly hasPrivateWrites: boolean;
  /** Its `launch` throws a `SandboxUnavailable` before the command starts, if this machine forbids the sandbox. */
  launcher(permit: Permit): SandboxLauncher;
}

export class SandboxUnavailable extends Error {}
