import { startJob } from '../job';
import type { Options } from '../options';
import { UserRun } from '../user-run';

/** Runs the command once in place, with its input and output passed through, and investigates if it fails. */
export async function run(
  argv: readonly string[],
  folder: string,
  options: Options,
  signal: AbortSignal,
): Promise<number> {
  const job = await startJob(argv, folder, options, signal);
  const userRun = new UserRun(job);
  let onStart = (): void => undefined;
  // Everything else loads while the program runs.
  const loading = new Promise<void>((resolve) => (onStart = resolve)).then(async () => ({
    first: new (await import('../first-failure')).FirstFailure(),
    ...(await import('../repair')),
  }));
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    void loading.then(({ first }) => first.push(text, stream));
  };
  const { cwd } = job;
  const timeoutMs = options.timeout * 1000;
  const runOptions = { cwd, env: process.env, timeoutMs, inPlace: true, showsOutput: true, onStart, onOutput };
  const ran = await userRun.run({ kind: 'argv', argv }, runOptions, signal);
  const { first, finishRepair, repair } = await loading;
  const next = userRun.nextJob();
  const found = await first.end(next, ran);
  if ('outcome' in found) return finishRepair(next, found);
  return repair({ ...next, ports: { ...next.ports, evidenceOnDemand: true } }, found);
}
