import { existsSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { probePath } from '../../system/assets';
import { idOf } from '../../system/ids';
import type { LaunchOptions } from '../../system/launcher';
import { notStarted, runCommand, type RunOptions, type RunResult } from '../../system/process';
import { argvOf, type Command } from '../../system/recipe';
import { readLog, refusalLog } from './refusals';
import { SandboxUnavailable, type Permit, type Sandbox, type SandboxLauncher } from './sandbox';

const startUp = 'import sys; sys.path.insert(0, sys.argv[1]); from tracefix_sandbox.main import main; main()';

/** A process of probes/tracefix_sandbox that waits for its one request, so that nobody waits for Python to start. */
class Helper {
  readonly ended: Promise<RunResult>;
  readonly stop = new AbortController();
  private readonly input = new PassThrough();
  private onOutput: RunOptions['onOutput'];

  constructor() {
    // The system's own Python starts fastest, and no project chooses it.
    const python = existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3';
    const argv = [python, '-I', '-S', '-B', '-X', 'utf8', '-c', startUp, probePath('')];
    const onOutput: RunOptions['onOutput'] = (text, stream) => this.onOutput?.(text, stream);
    const options = { cwd: '/', env: { PATH: process.env.PATH }, timeoutMs: Infinity, input: this.input, onOutput };
    this.ended = runCommand({ kind: 'argv', argv }, options, this.stop.signal);
    this.ended.catch(() => undefined);
  }

  send(request: object, { stdin, input, onOutput }: RunOptions): void {
    const body = Buffer.from(JSON.stringify(request));
    this.onOutput = onOutput;
    this.input.write(String(body.length).padStart(8, '0'));
    this.input.write(body);
    if (input) input.pipe(this.input);
    else this.input.end(stdin);
  }
}

/** Namespaces: a private layer over every folder, a network with only the run's own servers, and no process left. */
export class LinuxSandbox implements Sandbox {
  readonly name = 'Linux namespaces';
  readonly hasPrivateWrites = true;
  private spare?: Helper;
  private launches = 0;

  /** `cacheFolder` keeps what runs write to the tools' caches. */
  constructor(private readonly cacheFolder: string) {}

  launcher(permit: Permit): SandboxLauncher {
    let scratch = '';
    const wayIn = (port: number): Socket => {
      const socket = connect(path.join(scratch, 'way-in'));
      socket.write(Uint8Array.of(port >> 8, port & 255));
      return socket;
    };
    return {
      launch: (command, options, signal) => {
        scratch = path.join(permit.folder, String(++this.launches));
        return this.launch(command, this.requestFor(command, options, permit, scratch), options, signal);
      },
      connect: wayIn,
      listeningInside: async () => (await text(wayIn(0)).catch(() => '')).match(/\d+/g)?.map(Number) ?? [],
    };
  }

  warmUp(): void {
    this.spare ??= new Helper();
  }

  async close(): Promise<void> {
    const { spare } = this;
    this.spare = undefined;
    spare?.stop.abort();
    await spare?.ended.catch(() => undefined);
  }

  private requestFor(command: Command, options: LaunchOptions, permit: Permit, scratch: string): Request {
    const caches = permit.caches.filter((folder) => existsSync(folder));
    const own = (options.ownPorts ?? []).map((port) => ({ host: '127.0.0.1', port }));
    return {
      argv: argvOf(command),
      cwd: options.cwd,
      env: options.env,
      log: refusalLog(permit.folder),
      allowed: [...permit.addresses, ...own].map(({ host, port }) => [host, port]),
      files: {
        scratch,
        writes: path.join(permit.folder, 'writes'),
        real: [...permit.paths, ...(options.ownFolders ?? [])],
        layers: permit.layers,
        caches: Object.fromEntries(caches.map((folder) => [folder, path.join(this.cacheFolder, idOf(folder))])),
        likely: permit.nearby,
        temporary: tmpdir(),
      },
    };
  }

  private async launch(
    command: Command,
    request: Request,
    options: RunOptions,
    signal: AbortSignal,
  ): Promise<RunResult> {
    signal.throwIfAborted();
    const helper = this.spare ?? new Helper();
    this.spare = new Helper();
    const startedAt = performance.now();
    const timeLimit = AbortSignal.timeout(Math.min(Math.ceil(options.timeoutMs), 2 ** 31 - 1));
    const ending = AbortSignal.any([signal, timeLimit]);
    const stop = (): void => helper.stop.abort();
    ending.addEventListener('abort', stop);
    let output = '';
    const onOutput: RunOptions['onOutput'] = (text, stream) => {
      output = (output + text).slice(-keptCharacters);
      options.onOutput?.(text, stream);
    };
    helper.send(request, { ...options, onOutput });
    options.onStart?.();
    const result = await helper.ended.catch(() => undefined).finally(() => ending.removeEventListener('abort', stop));
    signal.throwIfAborted();
    const durationMs = performance.now() - startedAt;
    if (!result && timeLimit.aborted) return { exitCode: null, signal: 'SIGKILL', timedOut: true, output, durationMs };
    const status = statusOf(request);
    if (status.kind === 'not-started') throw notStarted(argvOf(command)[0] ?? '', new Error(status.target));
    if (!result || status.kind !== 'started') throw new SandboxUnavailable(status.target);
    return { ...result, durationMs };
  }
}

const keptCharacters = 64 * 1024;

/** See `Request` in probes/tracefix_sandbox/main.py. */
interface Request extends Record<string, unknown> {
  readonly files: { readonly scratch: string } & Record<string, unknown>;
}

function statusOf({ files }: Request): { kind: string; target: string } {
  const file = path.join(files.scratch, 'status.jsonl');
  const lines = existsSync(file) ? readLog(readFileSync(file, 'utf8')) : [];
  // A command that may have run must not be run again without the sandbox, whatever went wrong later.
  const status = lines.find(({ kind }) => kind === 'not-started') ?? lines[0];
  return status ?? { kind: 'broken', target: 'It needs Python 3.9 or later, with ctypes.' };
}
