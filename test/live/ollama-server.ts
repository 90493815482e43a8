import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram, run } from '../../scripts/commands';
import { toolsFolder } from '../../scripts/tools-folder';
import { TracefixError } from '../../src/system/errors';
import { runCommand, type RunResult } from '../../src/system/process';

const prefix = path.join(toolsFolder, 'ollama');
const program = path.join(prefix, 'bin', 'ollama');
const longestLifeMs = 3_600_000;

// An import from safetensors gets no chat template of its own that can be relied on.
const chatMl = `TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>`;

export interface OllamaServer {
  readonly url: string;
  readonly version: string;
  /** The folder of its manifests and blobs. */
  readonly store: string;
  importModel(name: string, weightsFolder: string): Promise<void>;
  stop(): Promise<void>;
}

export async function installOllama(): Promise<void> {
  if (existsSync(program)) return;
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda || process.platform === 'win32') {
    const message = 'The live test installs Ollama from conda-forge, on Linux or macOS.';
    throw new TracefixError('tool-missing', message, 'Put micromamba on PATH, then try again.');
  }
  console.log(`Installing Ollama in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await run(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, 'ollama=*=cpu*']);
}

/** Starts a server of our own, with its keys and models in `home`. It ends with this process at the latest. */
export async function startOllama(home: string, trustedCertificate?: string): Promise<OllamaServer> {
  const host = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    SSL_CERT_FILE: trustedCertificate,
  };
  const controller = new AbortController();
  let log = '';
  const ollama = (args: string[], onOutput?: (text: string) => void): Promise<RunResult> =>
    runCommand(
      { kind: 'argv', argv: [program, ...args] },
      { cwd: home, env, timeoutMs: longestLifeMs, onOutput },
      controller.signal,
    );
  let hasEnded = false;
  const serving = ollama(['serve'], (text) => (log = (log + text).slice(-20_000)))
    .catch(() => undefined)
    .finally(() => (hasEnded = true));
  const stop = async (): Promise<void> => {
    controller.abort();
    await serving;
  };

  const listening = /Listening on \S+ \(version ([^)]+)\)/;
  for (let waitedMs = 0; !listening.test(log) && !hasEnded && waitedMs < 120_000; waitedMs += 200) await sleep(200);
  const version = listening.exec(log)?.[1];
  if (!version) {
    await stop();
    throw new Error(`Ollama did not start:\n${log}`);
  }
  return {
    url: `http://${host}`,
    version,
    store: path.join(home, '.ollama', 'models'),
    async importModel(name, weightsFolder) {
      writeFileSync(path.join(home, 'Modelfile'), `FROM "${weightsFolder}"\n${chatMl}\n`);
      const { exitCode, output } = await ollama(['create', name, '--file', 'Modelfile']);
      if (exitCode !== 0) throw new Error(`Ollama could not import the model:\n${output.slice(-2000)}`);
    },
    stop,
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
