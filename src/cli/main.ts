#!/usr/bin/env node
import { cacheCompiledCode } from './compile-cache';
import { tuneForShortRun } from './engine-flags';

const cancel = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, () => cancel.abort());
// A reader that has seen enough, such as `head`, is no error of ours.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

tuneForShortRun();
cacheCompiledCode();
void import('./program').then(async ({ runCli }) => {
  process.exitCode = await runCli(process.argv.slice(2), cancel.signal);
});
