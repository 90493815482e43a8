import { runCommand } from '../../system/process';
import { startJob } from '../job';
import type { Options } from '../options';
import { recordStandardInput } from '../recorded-input';

/** Runs the command once in place, with its input and output passed through, and investigates if it fails. */
export async function run(
  argv: readonly string[],
  folder: string,
  options: Options,
  signal: AbortSignal,
): Promise<number> {
  const job = await startJob(argv, folder, options, signal);
  const input = recordStandardInput();
  let onStart = (): void => undefined;
  // Everything else loads while the program runs.
  const loading = new Promise<void>((resolve) => (onStart = resolve)).then(async () => ({
    first: new (await import('../first-failure')).FirstFailure(),
    ...(await import('../repair')),
  }));
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    process[options.json ? 'stderr' : stream].write(text);
    void loading.then(({ first }) => first.push(text, stream));
  };
  const { cwd } = job;
  const timeoutMs = options.timeout * 1000;
  const runOptions = { cwd, env: process.env, timeoutMs, input: input.stream, inPlace: true, onStart, onOutput };
  const ran = await runCommand({ kind: 'argv', argv }, runOptions, signal).finally(() => input.stop());
  const { first, finishRepair, repair } = await loading;
  const found = await first.end(job, ran, input.text());
  if ('outcome' in found) return finishRepair(job, found);
  return repair({ ...job, ports: { ...job.ports, evidenceOnDemand: true } }, found);
}
