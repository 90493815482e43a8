import { SHARE_ENV, Worker } from 'node:worker_threads';
import { engineWorkerPath } from '../system/assets';
import { addRecognised, recognisedIn } from '../system/redaction';
import { ThreadCalls } from '../system/thread-calls';
import type { Engine, HostSecrets } from './worker';

/**
 * A cancelled job has this long to end its processes and remove its copy. After that the watchdog does it.
 * It is longer than `runCommand` gives the user's own program to tidy up.
 */
const windUpMs = 5_000;
/** Longer than the watchdog and the sandbox's helper stay, since only the thread that started them can collect them. */
const idleMs = 10_000;

const secrets: HostSecrets = { recognised: recognisedIn, add: addRecognised };
let current: EngineThread | undefined;

class EngineThread {
  // On Windows a copy of the variables would tell `PATH` from `Path`.
  private readonly worker = new Worker(engineWorkerPath(), { env: SHARE_ENV, execArgv: [] });
  private readonly calls = new ThreadCalls(this.worker);
  private running = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    this.worker.on('error', (error) => this.end(error)).on('exit', () => this.end());
  }

  async run(name: keyof Engine, args: readonly unknown[]): Promise<unknown> {
    const signal = args.find((arg) => arg instanceof AbortSignal);
    let windUpTimer: NodeJS.Timeout | undefined;
    const onCancel = (): void => void (windUpTimer = setTimeout(() => this.end(), windUpMs));
    signal?.addEventListener('abort', onCancel);
    clearTimeout(this.idleTimer);
    this.running += 1;
    try {
      return await this.calls.call([name, secrets, ...args]);
    } finally {
      signal?.removeEventListener('abort', onCancel);
      clearTimeout(windUpTimer);
      if (--this.running === 0) this.idleTimer = setTimeout(() => this.end(), idleMs);
    }
  }

  private end(error = new Error("The engine's thread has ended.")): void {
    if (current === this) current = undefined;
    this.calls.close(error);
    void this.worker.terminate();
  }
}

function inWorker<Name extends keyof Engine>(name: Name): Engine[Name] {
  return ((...args: unknown[]) => (current ??= new EngineThread()).run(name, args)) as Engine[Name];
}

/** For a host that must keep its own thread free. The ports still run on the host's. */
export const engineInWorker: Engine = {
  investigate: inWorker('investigate'),
  verifyGivenPatch: inWorker('verifyGivenPatch'),
  followUp: inWorker('followUp'),
  findHang: inWorker('findHang'),
  profileProgram: inWorker('profileProgram'),
  saveInvestigation: inWorker('saveInvestigation'),
};
