import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { recipeEnvironment } from '../../src/system/environment';
import { limits } from '../../src/system/limits';
import { runCommand, type RunOptions } from '../../src/system/process';
import { makeFolder } from '../support/folders';
import { expectEnded, familyScript, isAlive, readFamily, startHost } from '../verify/processes';

const never = new AbortController().signal;

function run(argv: string[], options: Partial<RunOptions> = {}, signal = never) {
  return runCommand(
    { kind: 'argv', argv },
    { cwd: makeFolder(), env: process.env, timeoutMs: 60_000, ...options },
    signal,
  );
}

function family() {
  const pids = path.join(makeFolder(), 'pids');
  return { pids, argv: ['python3', '-c', familyScript], env: { ...process.env, PIDS: pids } };
}

describe('runCommand', () => {
  it('does not time out a command that ended while this thread was busy', async () => {
    const hold = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
    const result = await run(['true'], { timeoutMs: 1000, onStart: () => void hold() });
    expect(result).toMatchObject({ exitCode: 0, timedOut: false });
  });

  it('gives the status and both streams, and closes the input', async () => {
    const result = await run(['sh', '-c', 'cat; echo out; echo err >&2; exit 3']);
    expect(result).toMatchObject({ exitCode: 3, signal: null, timedOut: false });
    expect(result.output.split('\n').sort()).toEqual(['', 'err', 'out']);
  });

  it('passes input to a shell line', async () => {
    const options = { cwd: makeFolder(), env: process.env, timeoutMs: 60_000, stdin: 'été' };
    expect((await runCommand({ kind: 'shell', line: 'cat | cat' }, options, never)).output).toBe('été');
  });

  it('keeps the end of long output, and shows all of it to a listener', async () => {
    let seen = 0;
    const onOutput = (text: string) => void (seen += text.length);
    const { output } = await run(['python3', '-c', 'print("x" * 5_000_000 + "end", end="")'], { onOutput });
    expect([seen, output.length, output.slice(-4)]).toEqual([5_000_003, limits.terminalBytes, 'xend']);
  });

  it.each([[['no-such-program-anywhere']], [['']], [['sh', 'a\0b']]])('says that %j could not start', async (argv) => {
    await expect(run(argv)).rejects.toMatchObject({ code: 'command-not-started' });
  });

  it('takes a time limit longer than a timer can hold', async () => {
    expect(await run(['sleep', '0.1'], { timeoutMs: 1e12 })).toMatchObject({ exitCode: 0, timedOut: false });
  });

  it('ends the whole tree at the time limit', async () => {
    const { pids, argv, env } = family();
    expect(await run(argv, { env, timeoutMs: 3000 })).toMatchObject({ timedOut: true, output: 'started\n' });
    await expectEnded(await readFamily(pids));
  });

  it('ends what a finished command left behind', async () => {
    const { pids, argv, env } = family();
    expect(await run([...argv, 'leave'], { env })).toMatchObject({ exitCode: 0, timedOut: false });
    await expectEnded(await readFamily(pids));
  });

  it('ends the whole tree on cancel, and no other tree', async () => {
    const runs = [family(), family()].map(({ pids, argv, env }) => {
      const controller = new AbortController();
      return { pids, controller, ending: run(argv, { env }, controller.signal).catch((error) => error) };
    });
    const families = await Promise.all(runs.map(({ pids }) => readFamily(pids)));
    for (const [index, { controller, ending }] of runs.entries()) {
      expect(families[index].every(isAlive)).toBe(true);
      controller.abort(new Error('cancelled'));
      expect(await ending).toBe(controller.signal.reason);
      await expectEnded(families[index]);
    }
  });

  it('ends the whole tree when Tracefix itself is killed', async () => {
    const { pids, argv, env } = family();
    const host = startHost(
      `import { runCommand } from './system/process';
       const options = { cwd: '.', env: process.env, timeoutMs: 300_000 };
       runCommand({ kind: 'argv', argv: ${JSON.stringify(argv)} }, options, new AbortController().signal);`,
      env,
    );
    const members = await readFamily(pids);
    host.kill('SIGKILL');
    await expectEnded(members);
  });
});

it('lays a recipe over the environment', () => {
  const command = { kind: 'argv', argv: ['python'] } as const;
  const env = recipeEnvironment({ command, cwd: '/', env: { ADDED: '1', HOME: null }, interpreter: '/env/bin/python' });
  expect([env.ADDED, env.HOME, env.PATH]).toEqual(['1', undefined, `/env/bin${path.delimiter}${process.env.PATH}`]);
});
