import { homedir } from 'node:os';
import path from 'node:path';
import { targetOf } from '../../system/access';
import type { LaunchOptions } from '../../system/launcher';
import type { Permit, Sandbox } from './sandbox';

/** Where package managers and compilers keep what they can make again. */
export function toolCaches(): string[] {
  const { XDG_CACHE_HOME, LOCALAPPDATA, npm_config_cache: npmCache } = process.env;
  const inHome = ['.cache', '.npm', ...(process.platform === 'darwin' ? ['Library/Caches', '.matplotlib'] : [])];
  const local = LOCALAPPDATA ? ['npm-cache', 'pip', 'uv', 'pypoetry', 'pnpm-cache', 'go-build'] : [];
  return [
    ...new Set([
      ...inHome.map((name) => path.join(homedir(), name)),
      ...local.map((name) => path.join(LOCALAPPDATA ?? '', name)),
      ...[XDG_CACHE_HOME, npmCache].filter((folder): folder is string => !!folder && path.isAbsolute(folder)),
    ]),
  ];
}

/** What the guards inside Python and Node refuse. They leave to a sandbox what it does better. */
export function guardsFor(sandbox: Sandbox | undefined): string[] {
  if (!sandbox) return ['files', 'network', 'programs'];
  return sandbox.hasPrivateWrites ? ['private'] : ['files', 'network'];
}

/** Read by probes/node/guards/policy.cjs and probes/python/tracefix_guard.py. */
export function guardEnvironment(
  guards: readonly string[],
  permit: Permit,
  own: Pick<LaunchOptions, 'ownFolders' | 'ownPorts'>,
): Record<string, string> {
  const temporary = path.join(permit.folder, 'tmp');
  const ownPorts = (own.ownPorts ?? []).map((port) => ({ host: '127.0.0.1', port }));
  return {
    TRACEFIX_GUARDS: guards.join(' '),
    TRACEFIX_GUARD_FOLDER: permit.folder,
    TRACEFIX_GUARD_PATHS: [...permit.paths, ...(own.ownFolders ?? [])].join(path.delimiter),
    TRACEFIX_GUARD_CACHES: permit.caches.join(path.delimiter),
    TRACEFIX_GUARD_ADDRESSES: [...permit.addresses, ...ownPorts].map(targetOf).join(' '),
    TRACEFIX_GUARD_PROGRAMS: permit.programs.join(' '),
    TRACEFIX_GUARD_NODE: process.execPath,
    ...(guards.includes('files') && { TMPDIR: temporary, TEMP: temporary, TMP: temporary }),
  };
}
