import { closeSync, mkdirSync, openSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { constants } from 'node:os';
import { limits } from '../../system/limits';
import { notStarted, type RunOptions, type RunResult } from '../../system/process';
import { sandboxHelper } from './linux-helper';
import { readLog } from './refusals';
import { SandboxUnavailable } from './sandbox';

/** See `Request` in probes/tracefix_sandbox/main.py. */
export interface SandboxRequest extends Record<string, unknown> {
  readonly argv: readonly string[];
  readonly files: { readonly scratch: string } & Record<string, unknown>;
}

type Wires = [stdin: Socket, stdout: Socket, stderr: Socket, control: Socket];

/** A socket file's path may have only 107 bytes, so its folder is named by a descriptor. */
function inFolder(folder: string): { path: (name: string) => string; close: () => void } {
  const descriptor = openSync(folder, 'r');
  return { path: (name) => `/proc/self/fd/${descriptor}/${name}`, close: () => closeSync(descriptor) };
}

/** Calls a port inside the launch that has this scratch folder. */
export function connectInside(scratch: string, port: number): Socket {
  mkdirSync(scratch, { recursive: true });
  const folder = inFolder(scratch);
  const socket = connect(folder.path('way-in')).once('close', folder.close);
  socket.write(Uint8Array.of(port >> 8, port & 255));
  return socket;
}

/** Hands the request to the helper, whose fork calls back once for each wire. */
function send(request: SandboxRequest, signal: AbortSignal): Promise<Wires> {
  mkdirSync(request.files.scratch, { recursive: true });
  const folder = inFolder(request.files.scratch);
  const server = createServer();
  const { input, gone } = sandboxHelper();
  const wires: Socket[] = [];
  const giveUp = AbortSignal.any([signal, gone]);
  let fail = (): void => undefined;
  return new Promise<Wires>((resolve, reject) => {
    fail = () => {
      for (const wire of wires) wire.destroy();
      reject(
        signal.aborted
          ? (signal.reason as Error)
          : new SandboxUnavailable('It needs Python 3.9 or later, with ctypes.'),
      );
    };
    giveUp.addEventListener('abort', fail);
    server.on('error', (error) => reject(new SandboxUnavailable(error.message)));
    server.on('connection', (wire) => {
      if (wires.push(wire.on('error', () => undefined)) === 4) resolve(wires as Wires);
    });
    server.listen(folder.path('wires'), () => input.write(`${JSON.stringify(request)}\n`));
  }).finally(() => {
    giveUp.removeEventListener('abort', fail);
    server.close();
    folder.close();
  });
}

/** A quick command may have ended before the last wire was accepted. */
const closing = (wire: Socket): Promise<void> =>
  new Promise((resolve) => (wire.closed ? resolve() : wire.once('close', () => resolve())));

function endingOf(status: number): Pick<RunResult, 'exitCode' | 'signal'> {
  const name = Object.entries(constants.signals).find(([, number]) => number === -status)?.[0];
  return status < 0
    ? { exitCode: null, signal: (name ?? 'SIGKILL') as NodeJS.Signals }
    : { exitCode: status, signal: null };
}

/** Runs a command in namespaces. All of it ends when the control wire closes, so also if Tracefix is killed. */
export async function launchInNamespaces(
  request: SandboxRequest,
  options: RunOptions,
  signal: AbortSignal,
): Promise<RunResult> {
  signal.throwIfAborted();
  const sending = send(request, signal);
  // Work that starts now must not hold up the request.
  setImmediate(() => options.onStart?.());
  const [stdin, stdout, stderr, control] = await sending;
  const startedAt = performance.now();
  let [output, told, timedOut] = ['', '', false];
  for (const [name, wire] of [
    ['stdout', stdout],
    ['stderr', stderr],
  ] as const) {
    wire.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > 2 * limits.terminalBytes) output = output.slice(-limits.terminalBytes);
      options.onOutput?.(text, name);
    });
  }
  control.setEncoding('utf8').on('data', (text: string) => (told += text));
  if (options.input) options.input.pipe(stdin);
  else stdin.end(options.stdin ?? '');
  const stop = (): void => void control.end();
  const timeOut = (): void => {
    timedOut = true;
    stop();
  };
  const timer = setTimeout(timeOut, Math.min(options.timeoutMs, 2 ** 31 - 1));
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  await Promise.all([stdout, stderr, control].map(closing));
  clearTimeout(timer);
  signal.removeEventListener('abort', stop);
  options.input?.unpipe(stdin);
  stdin.destroy();
  signal.throwIfAborted();

  const said = new Map(readLog(told).map(({ kind, target }) => [kind, target]));
  if (said.has('not-started')) throw notStarted(request.argv[0] ?? '', new Error(said.get('not-started')));
  // A command that may have run must not be run again without the sandbox, whatever went wrong later.
  if (!said.has('started') && !timedOut) throw new SandboxUnavailable(said.get('broken') ?? 'Its helper was killed.');
  const [status = -9, durationMs = performance.now() - startedAt] = said.get('ended')?.split(' ').map(Number) ?? [];
  return {
    ...endingOf(status),
    timedOut: timedOut && !said.has('ended'),
    output: output.slice(-limits.terminalBytes),
    durationMs,
  };
}
