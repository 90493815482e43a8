import path from 'node:path';
import * as z from 'zod';
import { findHang } from '../../debugger/hangs';
import type { Profile } from '../../system/profile';
import { redacted } from '../replies';
import { defineMcpTool, effects, foldersOfCall } from '../tool';
import { defineSessionTool, programInput, recipeOf } from './session-tool';

const longestHangMs = 60 * 60_000;
/** More is kept than shown, and redacted before it is cut: half a secret would no longer be recognised. */
const outputLength = { kept: 100_000, shown: 8000 };

function describe({ kind, ...profile }: Profile): object {
  return { ...profile, unit: kind === 'cpu' ? 'milliseconds' : 'bytes' };
}

const detectHang = defineMcpTool({
  name: 'debugger_detect_hang',
  description:
    'Run a command in its own folder and sample it. Tells a busy loop from a deadlock from a wait, with location as "file:line" and the stack. A slow program that makes progress is not hung. The program is ended afterwards.',
  input: {
    ...programInput,
    timeout: z.number().positive().max(longestHangMs).describe('Milliseconds that the command may run.'),
    sampleInterval: z.number().positive().optional().describe('Milliseconds between samples.'),
  },
  annotations: effects.runs,
  slow: true,
  async run(args, call) {
    const { cwd, root } = await foldersOfCall(args.cwd, call.client);
    const redactor = await call.client.redactor(root, args.env);
    return redacted(redactor, async () => {
      let output = '';
      const startedAt = performance.now();
      const options = {
        root,
        timeoutMs: args.timeout,
        sampleIntervalMs: args.sampleInterval,
        onOutput: (text: string) => void (output = (output + text).slice(-outputLength.kept)),
        onProgress: (message: string) => call.progress(redactor.redact(message)),
      };
      const report = await findHang(recipeOf(args, cwd), options, call.signal);
      const { hung, kind, summary, location, threads, handles, failure } = report;
      const stack = (failure?.frames ?? []).toReversed().map((frame) => ({
        ...frame,
        file: frame.library ? frame.file : path.resolve(root, frame.file),
      }));
      return {
        hung,
        completed: kind === 'finished',
        kind,
        message: summary,
        location: location && `${path.resolve(root, location.file)}:${location.line}`,
        stack,
        threads,
        handles,
        duration: Math.round(performance.now() - startedAt),
        output: redactor.redact(output).slice(-outputLength.shown),
      };
    });
  },
});

export const measureTools = [
  detectHang,
  defineSessionTool({
    name: 'start_cpu_profile',
    description: 'Start to measure where the program spends CPU time. Then let it run.',
    input: {},
    annotations: effects.arranges,
    async run(_args, { session }) {
      await session.startCpuProfile();
      return { profiling: true };
    },
  }),
  defineSessionTool({
    name: 'stop_cpu_profile',
    description:
      'Stop measuring, and list your hottest functions. Saves the profile outside the project. Works after the program has ended.',
    input: {},
    annotations: effects.arranges,
    run: async (_args, { session }) => describe(await session.stopCpuProfile()),
  }),
  defineSessionTool({
    name: 'take_heap_snapshot',
    description:
      'Save a heap snapshot outside the project. From the second on, it lists what grew since the one before.',
    input: {},
    annotations: effects.arranges,
    slow: true,
    run: async (_args, { session }) => describe(await session.takeHeapSnapshot()),
  }),
  defineSessionTool({
    name: 'get_performance_metrics',
    description: 'CPU time, memory and uptime of the program, paused or running.',
    input: {},
    annotations: effects.reads,
    run: async (_args, { session }) => ({ metrics: await session.metrics() }),
  }),
];
