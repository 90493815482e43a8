import { connect, type Socket } from 'node:net';
import { runCommand, type RunOptions, type RunResult } from './process';
import type { Command } from './recipe';

export interface LaunchOptions extends RunOptions {
  /** Tracefix's own folders, in which the command's probes write. */
  readonly ownFolders?: readonly string[];
  /** Tracefix's own loopback ports, which the command's probes call. */
  readonly ownPorts?: readonly number[];
}

/** Starts commands: as they are for the user's own run, and contained for every run of ours. */
export interface Launcher {
  readonly launch: (command: Command, options: LaunchOptions, signal: AbortSignal) => Promise<RunResult>;
  /** Calls a server of the latest command, which may have a network of its own. */
  connect(port: number): Socket;
}

export const plainLauncher: Launcher = {
  launch: runCommand,
  connect: (port) => connect({ port, host: 'localhost', autoSelectFamily: true }),
};
