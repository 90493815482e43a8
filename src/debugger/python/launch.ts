import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import * as z from 'zod';
import { pythonProbes } from '../../system/probe-loading';
import { DapConnection } from '../dap/connection';
import type { Debuggee } from '../debuggee';
import { programEnded } from '../errors';
import { noDebugpyFile } from './debugpy';

const authorizationSchema = z.object({ clientAccessToken: z.string() });

/** An expression that calls a function of the probe. JSON's strings are Python's too. */
export function probeCall(module: string, name: string, ...args: readonly string[]): string {
  const list = args.map((argument) => JSON.stringify(argument)).join(', ');
  return `__import__("tracefix_debug").${module}.${name}(${list})`;
}

/**
 * Starts the command with the probe that connects debugpy back to Tracefix. The port is on loopback, admits only a
 * peer that knows the token, and closes as soon as that has come.
 */
export async function launchPython(debuggee: Debuggee, folders: readonly string[]): Promise<DapConnection> {
  const token = randomBytes(24).toString('hex');
  const server = createServer().listen(0, '127.0.0.1');
  const callers = new Set<DapConnection>();
  try {
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const files = { claim: path.join(debuggee.folder.path, 'claim'), missing: noDebugpyFile(debuggee.folder.path) };
    const env = {
      TRACEFIX_DEBUG_PYTHON: JSON.stringify({ port, token, folders, ...files }),
      PYTHONUNBUFFERED: '1',
      PYDEVD_DISABLE_FILE_VALIDATION: '1',
      // Its warnings would land in the program's output. Tracefix has limits of its own.
      PYDEVD_WARN_EVALUATION_TIMEOUT: '3600',
      PYDEVD_WARN_SLOW_RESOLVE_TIMEOUT: '3600',
    };
    debuggee.run({ python: pythonProbes }, env, [port]);

    return await new Promise<DapConnection>((resolve, reject) => {
      void debuggee.ended.then(() => reject(programEnded()));
      server.on('connection', (socket) => {
        const caller = new DapConnection(socket);
        callers.add(caller);
        const admit = (reply: unknown): void => {
          if (authorizationSchema.safeParse(reply).data?.clientAccessToken !== token) return caller.close();
          callers.delete(caller);
          resolve(caller);
        };
        caller.request('pydevdAuthorize').then(admit, () => caller.close());
      });
    });
  } finally {
    server.close();
    for (const stranger of callers) stranger.close();
  }
}
