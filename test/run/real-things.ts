import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeEach, describe, onTestFinished, vi } from 'vitest';

/** A server that counts what reaches it, on a free port or at a socket file. */
export async function startCounter(socketFile?: string) {
  const counter = { port: 0, requests: 0 };
  const server = createServer((_request, response) => {
    counter.requests += 1;
    response.setHeader('connection', 'close').end('ok');
  });
  await once(socketFile ? server.listen(socketFile) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  counter.port = (server.address() as AddressInfo).port;
  return counter;
}

/** Declares tests once with the system's sandbox, and once with the guards alone. */
export function inBothLayers(declare: (isSandboxed: boolean) => void) {
  for (const isSandboxed of [true, false]) {
    describe(isSandboxed ? 'in the sandbox' : 'under the guards alone', () => {
      beforeEach(() => void vi.stubEnv('TRACEFIX_SANDBOX', isSandboxed ? '' : 'off'));
      afterEach(() => void vi.unstubAllEnvs());
      declare(isSandboxed);
    });
  }
}

/** Sets a variable of Tracefix's own process for the current test. */
export function withVariable(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export const withoutSandbox = () => withVariable('TRACEFIX_SANDBOX', 'off');
