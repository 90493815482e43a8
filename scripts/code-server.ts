import { execFile, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { systemErrorCode } from '../src/system/errors';

export interface CodeServerOptions {
  /** The program and its first arguments. */
  readonly command: readonly string[];
  /** Holds the editor's settings, extensions and logs. */
  readonly profile: string;
  readonly env: NodeJS.ProcessEnv;
  readonly vsix?: string;
  /** False leaves workspace trust on, so that a folder opens in Restricted Mode. */
  readonly trusted: boolean;
  /** Without one, anyone who can reach loopback gets the editor and its terminals. */
  readonly password?: string;
}

export interface CodeServer {
  /** The address of the workbench with `folder` open. */
  urlFor(folder: string): URL;
  readonly ended: Promise<void>;
  stop(): Promise<void>;
}

/** A first window with no welcome page, chat bar or request to the outside. */
const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'remote.autoForwardPorts': false,
  // The desktop's default. code-server's is to save by itself, which would hide a missing save.
  'files.autoSave': 'off',
} as const;

const startTimeoutMs = 120_000;

// Ends the server's process group when our end of its standard input closes, so also when we are killed.
const withLifeline = 'exec 3<&0; (cat <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

export function extensionsFolder(profile: string): string {
  return path.join(profile, 'extensions');
}

export function userDataFolder(profile: string): string {
  return path.join(profile, 'data');
}

/** Gives a profile these user settings, on top of the quiet ones. */
export function writeSettings(profile: string, settings: Readonly<Record<string, unknown>>): void {
  // code-server's workbench is a remote window: it reads machine-scoped settings only from the second file.
  for (const scope of ['User', 'Machine']) {
    const folder = path.join(userDataFolder(profile), scope);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, 'settings.json'), JSON.stringify({ ...quietSettings, ...settings }));
  }
}

/** Starts code-server on a free loopback port. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { profile, password } = options;
  const config = path.join(profile, 'config.yaml');
  writeFileSync(config, JSON.stringify(password ? { auth: 'password', password } : { auth: 'none' }), { mode: 0o600 });
  const [program = '', ...args] = [
    ...options.command,
    `--config=${config}`,
    `--user-data-dir=${userDataFolder(profile)}`,
    `--extensions-dir=${extensionsFolder(profile)}`,
  ];
  const env = {
    ...options.env,
    EXTENSIONS_GALLERY: '{}',
    // Keeps this environment, which would otherwise be overlaid with that of a login shell.
    VSCODE_CLI: '1',
    // These would override the flags, or send them to the editor whose terminal we run in.
    PORT: undefined,
    PASSWORD: undefined,
    HASHED_PASSWORD: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
    CODE_SERVER_PARENT_PID: undefined,
  };
  if (options.vsix) {
    await promisify(execFile)(program, [...args, '--install-extension', options.vsix], {
      env,
      timeout: startTimeoutMs,
    });
  }
  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-getting-started-override',
    '--disable-proxy',
    '--ignore-last-opened',
    ...(options.trusted ? ['--disable-workspace-trust'] : []),
  ];
  const child = spawn('/bin/sh', ['-c', withLifeline, 'sh', program, ...args, ...flags], { env, detached: true });
  const ended = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  const stop = async (): Promise<void> => {
    try {
      if (child.pid !== undefined && !child.stdin.destroyed) process.kill(-child.pid, 'SIGKILL');
    } catch (error) {
      if (systemErrorCode(error) !== 'ESRCH') throw error;
    }
    await ended;
  };

  let output = '';
  const timer = setTimeout(() => void stop(), startTimeoutMs);
  const address = await new Promise<string | undefined>((resolve) => {
    void ended.then(() => resolve(undefined));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-10_000);
        const listening = /HTTP server listening on (\S+)\s/.exec(output);
        if (listening) resolve(listening[1]);
      });
    }
  });
  clearTimeout(timer);
  if (!address) throw new Error(`code-server did not start:\n${output}`);
  return { urlFor: (folder) => new URL(`?folder=${encodeURIComponent(folder)}`, address), ended, stop };
}
