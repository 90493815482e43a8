import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'vitest';
import { cliPath } from '../cli/tracefix';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The tests are what checks a reply's shape.
export type Reply = Record<string, any>;

/** An agent's view of a connected client. */
export function agentOf(client: Client) {
  const raw = async (name: string, args: object = {}, options?: Parameters<Client['callTool']>[1]) => {
    const { content, isError } = await client.callTool({ name, arguments: { ...args } }, options);
    return { isError, text: content[0]?.type === 'text' ? content[0].text : '' };
  };
  /** Follows a job to its end, and fails on an error. */
  const call = async (name: string, args?: object, options?: Parameters<typeof raw>[2]): Promise<Reply> => {
    const { isError, text } = await raw(name, args, options);
    expect(isError, text).toBeFalsy();
    const reply = JSON.parse(text);
    return reply.status === 'running' ? call('get_job', { jobId: reply.jobId }) : reply;
  };
  const errorOf = async (name: string, args?: object) => {
    const { isError, text } = await raw(name, args);
    expect(isError, text).toBe(true);
    return text;
  };
  const start = async (cwd: string, command: string, ...args: string[]) => {
    const started = await call('debugger_start', { command, args, cwd, timeout: 110_000 });
    const { sessionId } = started;
    const use = (name: string, more?: object) => call(`debugger_${name}`, { sessionId, ...more });
    const locals = async () =>
      Object.fromEntries((await use('get_local_variables')).variables.map(({ name, value }: Reply) => [name, value]));
    return { started, sessionId, use, locals };
  };
  return { client, raw, call, errorOf, start };
}

/** The built server on standard input and output, with the official client. */
export async function connect(cwd: string, flags = ['--provider', 'none'], env: Record<string, string> = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const protocolErrors: unknown[] = [];
  client.onerror = (error) => protocolErrors.push(error);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cliPath, 'mcp', ...flags],
    cwd,
    env: { ...(process.env as Record<string, string>), ...env },
  });
  await client.connect(transport);
  return { ...agentOf(client), protocolErrors };
}
