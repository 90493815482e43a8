// The thread that in-worker.ts starts.
import { parentPort } from 'node:worker_threads';
import { ThreadCalls } from '../system/thread-calls';

/** The work that reads, parses or runs the project. */
const jobs = {
  investigate: async () => (await import('./investigate')).investigate,
  verifyGivenPatch: async () => (await import('./verify-patch')).verifyGivenPatch,
  followUp: async () => (await import('./models/follow-up')).followUp,
  findHang: async () => (await import('../debugger/hangs')).findHang,
  profileProgram: async () => (await import('../debugger/profiles')).profileProgram,
  saveInvestigation: async () => (await import('./history/save')).saveInvestigation,
};

export type Engine = { readonly [Name in keyof typeof jobs]: Awaited<ReturnType<(typeof jobs)[Name]>> };

async function run(name: keyof Engine, ...args: [never, never, never]): Promise<unknown> {
  return (await jobs[name]())(...args);
}

if (parentPort) new ThreadCalls(parentPort, run);
