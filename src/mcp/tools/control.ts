import * as z from 'zod';
import { startDebugger, type DebugSession, type DebugStatus, type Motion } from '../../debugger';
import { longestWaitMs } from '../jobs';
import { redacted } from '../replies';
import { defineMcpTool, effects, foldersOfCall, type McpTool } from '../tool';
import { defineSessionTool, programInput, recipeOf, sessionId } from './session-tool';

const defaultTimeoutMs = 30_000;
const whereNext =
  'Replies with state "paused" and the location, "terminated" and the exit code, or "running"; and with new output.';
const timeout = z.number().min(0).optional().describe('Milliseconds to wait for the next stop. At most 45000.');

async function statusReply(session: DebugSession, status: DebugStatus): Promise<object> {
  const output = session.takeOutput();
  if (status.state === 'running')
    return {
      ...status,
      output,
      nextStep: 'Call debugger_continue to keep waiting, or debugger_pause to see where it is.',
    };
  const watches = status.state === 'paused' ? await session.watches().catch(() => []) : [];
  const changedWatches = watches.filter(({ changed }) => changed);
  return { ...status, output, ...(changedWatches.length > 0 && { changedWatches }) };
}

const start = defineMcpTool({
  name: 'debugger_start',
  description:
    'Run a Node, TypeScript or Python program, or its tests, under a debugger, in its own folder. It is paused at the first line of your code. Keep the sessionId, and stop the session when done.',
  input: {
    ...programInput,
    timeout: z
      .number()
      .positive()
      .optional()
      .describe('Milliseconds that the start, and each later wait for a stop, may take. Default 30000.'),
  },
  annotations: effects.runs,
  slow: true,
  async run(args, { client, signal }) {
    const { cwd, root } = await foldersOfCall(args.cwd, client);
    const redactor = await client.redactor(root, args.env);
    const { timeout: waitMs = defaultTimeoutMs } = args;
    return redacted(redactor, async () => {
      const id = await client.open(async () => {
        const session = await startDebugger({ recipe: recipeOf(args, cwd), root, startTimeoutMs: waitMs }, signal);
        return { session, redactor, waitMs };
      });
      const { session } = client.session(id);
      const { pid, language } = session;
      return { sessionId: id, ...(await statusReply(session, session.status())), pid, language };
    });
  },
});

const stop = defineMcpTool({
  name: 'debugger_stop_session',
  description: 'End a session, with its program and all that the program started. Fine if it has already exited.',
  input: { sessionId },
  annotations: effects.ends,
  async run(args, { client }) {
    client.session(args.sessionId);
    await client.stop(args.sessionId);
    return { sessionId: args.sessionId, state: 'terminated', stopped: true };
  },
});

function move(name: string, motion: Motion | 'pause', description: string): McpTool {
  return defineSessionTool({
    name,
    description: `${description} ${whereNext}`,
    input: { timeout },
    annotations: motion === 'pause' ? effects.arranges : effects.runs,
    async run(args, { session, waitMs, signal }) {
      const options = { waitMs: Math.min(args.timeout ?? waitMs, longestWaitMs), signal };
      return statusReply(
        session,
        await (motion === 'pause' ? session.pause(options) : session.resume(motion, options)),
      );
    },
  });
}

export const controlTools = [
  start,
  stop,
  move('continue', 'continue', 'Run to the next breakpoint or to the end. On a running program it only waits.'),
  move('pause', 'pause', 'Pause a running program.'),
  move('step_over', 'over', 'Run the current line, without entering its calls.'),
  move('step_into', 'into', 'Run the current line, and stop in the first function of your own that it calls.'),
  move('step_out', 'out', 'Run until the current function has returned.'),
];
