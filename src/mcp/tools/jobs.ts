import * as z from 'zod';
import { defineMcpTool, effects, waitMs } from '../tool';

const jobId = z.string().describe('From a reply with status "running".');

export const jobTools = [
  defineMcpTool({
    name: 'get_job',
    description: 'Wait for a call that answered "running". Gives its result, or "running" again.',
    input: { jobId, waitMs },
    annotations: effects.reads,
    run: (args, call) => call.client.jobs.wait(args.jobId, call, args.waitMs),
  }),
  defineMcpTool({
    name: 'cancel_job',
    description: 'End a call that answered "running", with the programs that it is running.',
    input: { jobId },
    annotations: effects.ends,
    async run(args, { client }) {
      await client.jobs.cancel(args.jobId);
      return { jobId: args.jobId, cancelled: true };
    },
  }),
];
