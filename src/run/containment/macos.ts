import { isLoopback } from '../../system/access';
import { plainLauncher, type Launcher, type LaunchOptions } from '../../system/launcher';
import { runCommand } from '../../system/process';
import { argvOf } from '../../system/recipe';
import { listeningPorts } from './listeners';
import { SandboxUnavailable, type Permit, type Sandbox } from './sandbox';

const program = '/usr/bin/sandbox-exec';

/** The profile's later rules win. It can name no host but this machine, so the guards tell other hosts apart. */
export function profileFor(
  permit: Permit,
  own: Pick<LaunchOptions, 'ownFolders' | 'ownPorts'>,
  busyPorts: Iterable<number>,
): string {
  const paths = [...permit.paths, ...permit.caches, ...(own.ownFolders ?? [])].map((file) => JSON.stringify(file));
  const remote = (host: string, port: number | '*'): string => `(remote ip "${host}:${port}")`;
  const reach = (rule: string): string => `(allow network-outbound ${rule})`;
  return [
    '(version 1) (allow default) (deny file-write*) (deny network-outbound)',
    '(allow file-write* (subpath "/dev"))',
    ...paths.flatMap((file) => [`(allow file-write* (subpath ${file}))`, reach(`(subpath ${file})`)]),
    reach(remote('localhost', '*')),
    ...[...busyPorts].map((port) => `(deny network-outbound ${remote('localhost', port)})`),
    ...permit.addresses.map((address) => reach(remote(isLoopback(address) ? 'localhost' : '*', address.port))),
    ...(permit.addresses.every(isLoopback) ? [] : [reach('(literal "/private/var/run/mDNSResponder")')]),
    ...(own.ownPorts ?? []).map((port) => reach(remote('localhost', port))),
  ].join('\n');
}

/** `sandbox-exec` refuses writes outside the copy, other machines, and the servers that ran before the command. */
export class MacSandbox implements Sandbox {
  readonly name = 'sandbox-exec';
  readonly hasPrivateWrites = false;
  private isTested = false;

  launcher(permit: Permit): Launcher {
    return {
      connect: (port) => plainLauncher.connect(port),
      launch: async (command, options, signal) => {
        const start = [program, '-p', profileFor(permit, options, (await listeningPorts()) ?? [])];
        if (!this.isTested) await this.test(start, signal);
        // macOS strips these from the environment of its own programs, sandbox-exec among them.
        const loader = Object.entries(options.env).filter(([name]) => name.startsWith('DYLD_'));
        const argv = [...start, '/usr/bin/env', ...loader.map((pair) => pair.join('=')), ...argvOf(command)];
        return runCommand({ kind: 'argv', argv }, options, signal);
      },
    };
  }

  /** It fails inside another sandbox, and on a profile that this version of macOS does not read. */
  private async test(start: readonly string[], signal: AbortSignal): Promise<void> {
    const options = { cwd: '/', env: {}, timeoutMs: 10_000 };
    const tried = await runCommand({ kind: 'argv', argv: [...start, '/usr/bin/true'] }, options, signal).catch(() => {
      signal.throwIfAborted();
    });
    if (tried?.exitCode !== 0) throw new SandboxUnavailable(tried?.output.trim() ?? `${program} is missing.`);
    this.isTested = true;
  }
}
