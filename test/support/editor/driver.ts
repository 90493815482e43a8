import { once } from 'node:events';
import net from 'node:net';
import readline from 'node:readline';
import { waitFor } from './waiting';

export interface TerminalState {
  id: number;
  integrated: boolean;
  started: number;
  exitCodes: (number | null)[];
}

export type Driver = Awaited<ReturnType<typeof listenForDriver>>;

/** The harness's end of extensions/driver. Every extension host connects, and the newest one is asked. */
export async function listenForDriver(socketPath: string) {
  const hosts: net.Socket[] = [];
  const replies = new Map<number, { result?: unknown; error?: string }>();
  let lastId = 0;
  const server = net.createServer((socket) => {
    hosts.push(socket);
    readline
      .createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        const { id, ...reply } = JSON.parse(line) as { id: number };
        replies.set(id, reply);
      });
  });
  await once(server.listen(socketPath), 'listening');

  async function ask<Result>(method: string, argument?: unknown) {
    const id = ++lastId;
    hosts.at(-1)?.write(`${JSON.stringify({ id, method, argument })}\n`);
    const reply = await waitFor(`the extension host to answer ${method}`, () => replies.get(id));
    if (reply.error) throw new Error(reply.error);
    return reply.result as Result;
  }

  return {
    ask,
    activeTerminal: () => ask<TerminalState | undefined>('activeTerminal'),
    /** Runs `load`, then waits for the extension host that it starts and for Tracefix to be active there. */
    async waitForNewHost(load: () => Promise<unknown>) {
      const known = hosts.length;
      await load();
      await waitFor('the extension host to start', () => hosts.length > known);
      await waitFor('Tracefix to activate', () => ask<boolean>('isActive', 'tracefix.tracefix'));
    },
    close() {
      server.close();
      for (const host of hosts) host.destroy();
    },
  };
}
