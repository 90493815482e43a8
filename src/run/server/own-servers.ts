import { once } from 'node:events';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ContainedRun } from '../containment/containment';
import { readServerLog } from './server-log';

export interface Listener {
  /** The port that the program asked for, and believes that it has. */
  readonly asked: number;
  readonly port: number;
}

const pollMs = 25;
/** How long the wanted port is waited for once another is open. One command may start several servers. */
const otherPortMs = 3000;
/** From here on are the ports that the system hands out, as to a debugger. */
const firstDynamicPort = 32_768;

/** The servers of one run. Only a port that the run itself opened is ever called. */
export class OwnServers {
  constructor(
    private readonly launcher: ContainedRun,
    private readonly reports: string,
  ) {}

  /** Waits for the server that was meant by `wanted`, or else for the likeliest one. */
  async waitFor(wanted: number | undefined, signal: AbortSignal): Promise<{ listener: Listener; socket: Socket }> {
    let firstSeenAt: number | undefined;
    for (; ; await sleep(pollMs, undefined, { signal })) {
      const all = await this.list(wanted);
      const fixed = all.filter(({ asked }) => asked > 0).sort((a, b) => a.asked - b.asked);
      if (all.length > 0) firstSeenAt ??= performance.now();
      const isOverdue =
        performance.now() - (firstSeenAt ?? Infinity) > otherPortMs / ((wanted ?? Infinity) < firstDynamicPort ? 1 : 3);
      const meant = fixed.filter(({ asked }) => asked === (wanted ?? asked));
      for (const listener of isOverdue ? [...meant, ...fixed, ...all] : meant) {
        const socket = await this.connect(listener);
        if (socket) return { listener, socket };
      }
    }
  }

  /** Undefined when no server of the run has asked for that port. */
  async connectTo(port: number): Promise<Socket | undefined> {
    for (const listener of await this.list(port)) {
      const socket = listener.asked === port && (await this.connect(listener));
      if (socket) return socket;
    }
    return undefined;
  }

  async connect({ port }: Listener): Promise<Socket | undefined> {
    const socket = this.launcher.connect(port).on('error', () => undefined);
    return once(socket, 'connect').then(
      () => socket,
      () => undefined,
    );
  }

  /** Newest first, since a program may try a port before it serves there. */
  private async list(wanted: number | undefined): Promise<Listener[]> {
    const open = await this.launcher.listeningInside();
    const reported = (await readServerLog(this.reports, 'listening')).reverse();
    if (!open) return reported;
    return open.flatMap(
      (port) =>
        reported.find((each) => each.port === port) ??
        (port === wanted || port < firstDynamicPort ? { asked: port, port } : []),
    );
  }
}
