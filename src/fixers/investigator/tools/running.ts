import * as z from 'zod';
import { defineTool } from '../tool';
import { openFile } from './reading';

const expressions = z.array(z.string().trim().min(1).max(300)).max(10).default([]);

export const runTool = defineTool({
  name: 'run',
  description: "Run the failing command, or the project's tests, on an unpatched copy, and see the output.",
  parameters: { what: z.enum(['command', 'tests']).default('command') },
  needs: 'copy',
  call: async ({ what }, { access, signal }) => ({
    text: (await access.copy?.runKnown(what, signal)) ?? '',
    step: { kind: 'action', title: `Ran the ${what}` },
  }),
});

export const runOtherTool = defineTool({
  name: 'run_other_command',
  description: 'Ask the user to let another shell command run on the copy. Use it only when no other tool will do.',
  parameters: { command: z.string().trim().min(1).max(2_000), reason: z.string().max(500) },
  needs: 'copy',
  call: async ({ command, reason }, { access, signal }) => ({
    text: (await access.copy?.runOther(command, reason, signal)) ?? '',
    step: { kind: 'action', title: `Asked to run ${command}` },
  }),
});

export const debugTool = defineTool({
  name: 'debug',
  description:
    'Run the failing command in a debugger on the copy. It stops before a line runs, or with no line where it throws, and shows the stack, the locals and your expressions. Expressions read values and call nothing but len, type, repr and keys.',
  parameters: {
    path: z.string().optional(),
    line: z.int().min(1).optional(),
    condition: z.string().max(300).optional(),
    expressions,
    stops: z.int().min(1).max(5).default(1).describe('How many times to stop at the line.'),
    steps: z.int().min(0).max(15).default(0).describe('Lines to step over afterwards.'),
  },
  needs: 'copy',
  async call({ path, line, ...request }, context) {
    const place = path && line ? { path: (await openFile(context, path)).path, line } : undefined;
    const title = place ? `Debugged ${place.path}:${place.line}` : 'Debugged the exception';
    return {
      text: (await context.access.copy?.debug({ ...request, place }, context.signal)) ?? '',
      step: { kind: 'action', title, places: place ? [place] : [] },
    };
  },
});

export const inspectPausedTool = defineTool({
  name: 'inspect_paused',
  description: "Read the stack, the locals and your expressions from the user's own paused debug session.",
  parameters: { expressions },
  needs: 'inspectPaused',
  call: async (given, { access, signal }) => ({
    text: (await access.inspectPaused?.(given.expressions, signal)) ?? '',
    step: { kind: 'action', title: 'Read your paused session' },
  }),
});
