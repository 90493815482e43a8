import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { idOf } from '../../system/ids';
import type { LaunchOptions } from '../../system/launcher';
import { argvOf, type Command } from '../../system/recipe';
import { connectInside, launchInNamespaces, type SandboxRequest } from './linux-launch';
import { refusalLog } from './refusals';
import type { Permit, Sandbox, SandboxLauncher } from './sandbox';

/** Namespaces: a private layer over every folder, a network with only the run's own servers, and no process left. */
export class LinuxSandbox implements Sandbox {
  readonly name = 'Linux namespaces';
  readonly hasPrivateWrites = true;
  private launches = 0;

  /** `cacheFolder` keeps what runs write to the tools' caches. */
  constructor(private readonly cacheFolder: string) {}

  launcher(permit: Permit): SandboxLauncher {
    let scratch = permit.folder;
    return {
      launch: (command, options, signal) => {
        scratch = path.join(permit.folder, String(++this.launches));
        return launchInNamespaces(this.requestFor(command, options, permit, scratch), options, signal);
      },
      connect: (port) => connectInside(scratch, port),
      listeningInside: async () =>
        (await text(connectInside(scratch, 0)).catch(() => '')).match(/\d+/g)?.map(Number) ?? [],
    };
  }

  private requestFor(command: Command, options: LaunchOptions, permit: Permit, scratch: string): SandboxRequest {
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
}
