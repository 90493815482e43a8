// The thread that in-worker.ts starts.
import { parentPort } from 'node:worker_threads';
import { addRecognised, recognisedIn } from '../system/redaction';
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

/** The host keeps the secrets that either thread has recognised, since a record may be saved again after this one has ended. */
export interface HostSecrets {
  readonly recognised: typeof recognisedIn;
  readonly add: (recognised: typeof recognisedIn) => unknown;
}

async function run(name: keyof Engine, secrets: HostSecrets, ...args: [never, never, never]): Promise<unknown> {
  addRecognised(secrets.recognised);
  const job = await jobs[name]();
  try {
    return await job(...args);
  } finally {
    await secrets.add(recognisedIn);
  }
}

if (parentPort) new ThreadCalls(parentPort, run);
