import * as z from 'zod';
import type { WatchExpression } from '../../debugger';
import { effects } from '../tool';
import { defineSessionTool } from './session-tool';

const expression = z.string().trim().min(1).max(10_000).describe("In the program's language, such as x + 1.");

function describe({ id, ...watch }: WatchExpression): object {
  return { watchId: id, ...watch, ...(watch.changed && { newValue: watch.value }) };
}

export const inspectionTools = [
  defineSessionTool({
    name: 'inspect',
    description:
      'Evaluate an expression in the selected frame of a paused program. Gives value, type, and for an object an objectId. Its side effects are real.',
    input: {
      expression,
      timeout: z.number().positive().max(30_000).optional().describe('Milliseconds. Default 5000.'),
    },
    annotations: effects.runs,
    run: async ({ expression, timeout }, { session }) => ({
      expression,
      ...(await session.evaluate(expression, timeout)),
    }),
  }),
  defineSessionTool({
    name: 'inspect_object',
    description: "List an object's properties, and theirs. An objectId is valid until the program resumes.",
    input: { objectId: z.string(), maxDepth: z.number().int().min(1).max(10).default(2) },
    annotations: effects.reads,
    run: async ({ objectId, maxDepth }, { session }) => ({
      objectId,
      properties: await session.members(objectId, maxDepth),
    }),
  }),
  defineSessionTool({
    name: 'get_local_variables',
    description: "List the selected frame's variables, each with name, value and type. The program must be paused.",
    input: {},
    annotations: effects.reads,
    run: async (_args, { session }) => ({ variables: await session.locals() }),
  }),
  defineSessionTool({
    name: 'get_global_variables',
    description: "List the module's and the program's own globals, without built-ins. The program must be paused.",
    input: {},
    annotations: effects.reads,
    run: async (_args, { session }) => ({ variables: await session.globals() }),
  }),
  defineSessionTool({
    name: 'add_watch',
    description: 'Have an expression evaluated at every pause, to see when its value changes.',
    input: { expression },
    annotations: effects.runs,
    async run({ expression }, { session }) {
      // That it is out of scope for now is no failure of this call.
      const { error, ...watch } = await session.addWatch(expression);
      return { ...describe(watch), unavailable: error };
    },
  }),
  defineSessionTool({
    name: 'remove_watch',
    description: 'Remove a watch.',
    input: { watchId: z.string().describe('From debugger_add_watch. Its expression will do too.') },
    annotations: effects.arranges,
    run({ watchId }, { session }) {
      session.removeWatch(watchId);
      return { watchId, removed: true };
    },
  }),
  defineSessionTool({
    name: 'get_watches',
    description:
      'List the watches at this pause. One that has changed since an earlier pause has oldValue and newValue.',
    input: {},
    annotations: effects.reads,
    run: async (_args, { session }) => ({ watches: (await session.watches()).map(describe) }),
  }),
  defineSessionTool({
    name: 'get_stack',
    description: 'List the calls of a paused program, innermost first, each with function, absolute file and line.',
    input: {},
    annotations: effects.reads,
    run: async (_args, { session }) => ({ stack: await session.stack() }),
  }),
  defineSessionTool({
    name: 'switch_stack_frame',
    description: 'Select the frame whose variables the other tools read, until the program resumes.',
    input: { frameIndex: z.number().int().min(0).describe('0 is the innermost.') },
    annotations: { ...effects.arranges, idempotentHint: true },
    run: async ({ frameIndex }, { session }) => ({ frameIndex, frame: await session.selectFrame(frameIndex) }),
  }),
];
