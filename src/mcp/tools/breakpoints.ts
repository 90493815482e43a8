import * as z from 'zod';
import type { Breakpoint } from '../../debugger';
import { effects } from '../tool';
import { defineSessionTool } from './session-tool';

const breakpointId = z.string().describe('From the call that set it, or from debugger_list_breakpoints.');
const file = z.string().min(1).describe('Absolute, or relative to cwd. For TypeScript, the source file.');
const line = z.number().int().min(1).describe('The first line is 1.');
const condition = z
  .string()
  .optional()
  .describe("Stop only when this is true. In the program's language, such as x > 10.");

function describe({ id, ...breakpoint }: Breakpoint): object {
  return { breakpointId: id, id, ...breakpoint };
}

export const breakpointTools = [
  defineSessionTool({
    name: 'set_breakpoint',
    description: 'Stop at a line. "verified" is false when the loaded program has no code for that line.',
    input: { file, line, condition },
    annotations: effects.arranges,
    run: async ({ file, line, condition }, { session }) =>
      describe(await session.addBreakpoint({ kind: 'line', file, line, condition })),
  }),
  defineSessionTool({
    name: 'remove_breakpoint',
    description: 'Remove a breakpoint or logpoint of any kind.',
    input: { breakpointId },
    annotations: effects.arranges,
    async run({ breakpointId }, { session }) {
      await session.removeBreakpoint(breakpointId);
      return { breakpointId, removed: true };
    },
  }),
  defineSessionTool({
    name: 'toggle_breakpoint',
    description: 'Switch a breakpoint off, or on again.',
    input: { breakpointId, enabled: z.boolean().optional().describe('The default is the opposite of now.') },
    annotations: effects.arranges,
    async run({ breakpointId, enabled }, { session }) {
      const now = session.breakpoints().find(({ id }) => id === breakpointId)?.enabled;
      return describe(await session.changeBreakpoint(breakpointId, { enabled: enabled ?? !now }));
    },
  }),
  defineSessionTool({
    name: 'list_breakpoints',
    description:
      'List every breakpoint, with its place, its condition, whether it is enabled and how often it stopped.',
    input: {},
    annotations: effects.reads,
    run: (_args, { session }) => ({ breakpoints: session.breakpoints().map(describe) }),
  }),
  defineSessionTool({
    name: 'set_logpoint',
    description: 'Print a message each time a line is reached, without stopping or editing. It arrives in "output".',
    input: { file, line, logMessage: z.string().min(1).describe('Such as "total is {total}".'), condition },
    annotations: effects.arranges,
    run: async ({ file, line, logMessage, condition }, { session }) =>
      describe(await session.addBreakpoint({ kind: 'line', file, line, logMessage, condition })),
  }),
  defineSessionTool({
    name: 'set_exception_breakpoint',
    description: 'Stop where an exception is thrown. One that fails a test counts as uncaught.',
    input: {
      breakOnCaught: z.boolean().default(false),
      breakOnUncaught: z.boolean().default(true),
      exceptionFilter: z.string().max(500).optional().describe('A regular expression that "Type: message" must match.'),
    },
    annotations: effects.arranges,
    run: async ({ breakOnCaught: caught, breakOnUncaught: uncaught, exceptionFilter: filter }, { session }) =>
      describe(await session.addBreakpoint({ kind: 'exception', caught, uncaught, filter })),
  }),
  defineSessionTool({
    name: 'set_function_breakpoint',
    description: "Stop each time one of the project's functions is called.",
    input: { functionName: z.string().trim().min(1).describe('Such as total or Cart.total.'), condition },
    annotations: effects.arranges,
    run: async ({ functionName, condition }, { session }) => ({
      ...describe(await session.addBreakpoint({ kind: 'function', name: functionName, condition })),
      functionName,
    }),
  }),
  defineSessionTool({
    name: 'set_hit_count_condition',
    description: 'Make a breakpoint stop only at some of its hits, counted since it was set.',
    input: {
      breakpointId,
      operator: z.enum(['==', '>', '>=', '<', '<=', '%']).default('==').describe('% stops at every multiple.'),
      value: z.number().int().min(0),
    },
    annotations: effects.arranges,
    run: async ({ breakpointId, operator, value }, { session }) =>
      describe(await session.changeBreakpoint(breakpointId, { hitCondition: { operator, value } })),
  }),
];
