import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { TracefixError } from '../system/errors';
import { findProjectRoot } from '../context/project-root';
import type { Client } from './client';
import type { Caller } from './jobs';

export interface McpCall extends Caller {
  readonly client: Client;
}

export interface McpTool {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodObject;
  readonly annotations: ToolAnnotations;
  /** It may outlast a client's patience, and then goes on as a job. */
  readonly slow?: boolean;
  /** Gives the reply's fields, already redacted. */
  run(args: unknown, call: McpCall): Promise<object>;
}

export interface McpToolDefinition<Shape extends z.ZodRawShape, Context = McpCall> extends Pick<
  McpTool,
  'name' | 'description' | 'annotations' | 'slow'
> {
  readonly input: Shape;
  run(args: z.infer<z.ZodObject<Shape>>, context: Context): object | Promise<object>;
}

export const waitMs = z
  .number()
  .min(0)
  .optional()
  .describe('Milliseconds to wait before answering "running". At most 45000, the default.');
export const cwd = z.string().min(1).optional().describe("Where to work. The default is the server's folder.");

/** `runs` executes the user's code, which can do anything; `arranges` changes only the debugger's own state. */
export const effects = {
  reads: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  arranges: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  ends: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  runs: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
} as const satisfies Record<string, ToolAnnotations>;

export function defineMcpTool<Shape extends z.ZodRawShape>(definition: McpToolDefinition<Shape>): McpTool {
  const input = z.object({ ...definition.input, ...(definition.slow && { waitMs }) });
  // The server has checked the arguments against `input`.
  return { ...definition, input, run: async (args, call) => definition.run(args as z.infer<z.ZodObject<Shape>>, call) };
}

/** The folder that a call works in, and the project around it. */
export async function foldersOfCall(
  given: string | undefined,
  { host }: Client,
): Promise<{ cwd: string; root: string }> {
  const wanted = path.resolve(host.cwd, given ?? '.');
  const folder = await realpath(wanted).catch(() => {
    throw new TracefixError('no-folder', `The folder ${wanted} was not found.`, 'Give a cwd that exists.');
  });
  return { cwd: folder, root: findProjectRoot(folder) };
}
