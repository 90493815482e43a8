import { Console } from 'node:console';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Client } from './client';
import type { McpHost } from './host';
import { createServer } from './server';

/** Serves one client on standard input and output, until it goes or the signal fires. */
export async function serveOnStdio(host: McpHost, signal: AbortSignal): Promise<void> {
  // One stray line from a library would corrupt the protocol.
  globalThis.console = new Console(process.stderr);
  const client = new Client(host);
  const gone = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', resolve);
    signal.addEventListener('abort', resolve);
  });
  const connection = serveStdio(() => createServer(client));
  if (!signal.aborted) await gone;
  await client.close();
  await connection.close();
  process.stdin.destroy();
}
