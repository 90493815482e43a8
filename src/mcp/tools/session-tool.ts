import * as z from 'zod';
import type { Recipe } from '../../system/recipe';
import type { OpenSession } from '../client';
import { redacted } from '../replies';
import { cwd, defineMcpTool, type McpCall, type McpTool, type McpToolDefinition } from '../tool';

export const sessionId = z.string().describe('From debugger_start.');

/** A tool that works on one debug session. */
export function defineSessionTool<Shape extends z.ZodRawShape>(
  definition: McpToolDefinition<Shape, OpenSession & McpCall>,
): McpTool {
  return defineMcpTool<z.ZodRawShape>({
    ...definition,
    name: `debugger_${definition.name}`,
    input: { sessionId, ...definition.input },
    run(args, call) {
      const open = call.client.session(String(args.sessionId));
      return redacted(open.redactor, () => definition.run(args as z.infer<z.ZodObject<Shape>>, { ...open, ...call }));
    },
  });
}

export const programInput = {
  command: z.string().trim().min(1).describe('The program, such as node, python, pytest or npm.'),
  args: z.array(z.string()).optional().describe("Its arguments, such as ['src/app.js']."),
  cwd,
  env: z.record(z.string(), z.string()).optional().describe('Variables to add to its environment.'),
};

export function recipeOf(
  { command, args, env = {} }: z.infer<z.ZodObject<typeof programInput>>,
  folder: string,
): Recipe {
  // Agents often put a whole command line where the program belongs.
  const isLine = !args?.length && /\s/.test(command);
  const argv = [command, ...(args ?? [])];
  return { command: isLine ? { kind: 'shell', line: command } : { kind: 'argv', argv }, cwd: folder, env };
}
