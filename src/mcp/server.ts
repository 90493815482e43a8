import {
  McpServer,
  type CallToolResult,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { version } from '../../package.json';
import { problemOf } from '../engine/api';
import type { Client } from './client';
import { redactError, toResult } from './replies';
import type { McpCall, McpTool } from './tool';
import { mcpTools } from './tools';

const heartbeatMs = 10_000;
const instructions = `Tracefix debugs Python, Node and TypeScript programs, and proves fixes by running them on a copy.
debugger_* tools run the program in place: start, set breakpoints, continue, inspect, then stop the session.
fix_failure and verify_patch never change the workspace; apply a patch yourself.
A reply with status "running" has a jobId for get_job. Secrets in replies are replaced by markers.`;

async function answerCall(
  tool: McpTool,
  args: Record<string, unknown>,
  client: Client,
  context: ServerContext,
): Promise<CallToolResult> {
  const { signal, _meta } = context.mcpReq;
  const progressToken = _meta?.progressToken;
  let count = 0;
  let latest = 'Working';
  const progress = (message: string): void => {
    latest = message;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++count, message: message.slice(0, 300) };
    context.mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  // Some clients restart their clock at each notification.
  const heartbeat = setInterval(() => progress(latest), heartbeatMs);
  const call: McpCall = { client, signal, progress };
  try {
    if (!tool.slow) return toResult(await tool.run(args, call));
    const waitMs = typeof args.waitMs === 'number' ? args.waitMs : undefined;
    return toResult(await client.jobs.start((job) => tool.run(args, { ...job, client }), call, waitMs));
  } catch (error) {
    return toResult(problemOf(redactError(error, await client.redactor(client.host.cwd))), true);
  } finally {
    clearInterval(heartbeat);
  }
}

/** The oldest supported editors omit every tool whose schema names the draft of 2020. */
function withoutDraftName(input: McpTool['input']): StandardSchemaWithJSON<unknown, Record<string, unknown>> {
  const standard = input['~standard'];
  const { jsonSchema } = standard;
  const unnamed: typeof jsonSchema.input = (options) =>
    Object.fromEntries(Object.entries(jsonSchema.input(options)).filter(([key]) => key !== '$schema'));
  return { '~standard': { ...standard, jsonSchema: { ...jsonSchema, input: unnamed } } };
}

/** The tools, over what one client has started. */
export function createServer(client: Client): McpServer {
  const server = new McpServer({ name: 'tracefix', version }, { instructions });
  for (const tool of mcpTools) {
    const { name, description, annotations } = tool;
    const inputSchema = withoutDraftName(tool.input);
    server.registerTool(name, { description, annotations, inputSchema }, (args, context) =>
      answerCall(tool, args, client, context),
    );
  }
  return server;
}
