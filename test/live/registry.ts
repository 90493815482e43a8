import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

const bytesBeforeHold = 20_000_000;

export interface Registry {
  /** The path of its throwaway certificate, for the one Ollama that is to trust it. */
  readonly certificate: string;
  /** The name by which Ollama pulls `model` from here. */
  nameOf(model: string): string;
  /** Large downloads stop part of the way, until the function that this returns is called. */
  hold(): () => void;
  close(): Promise<void>;
}

/** Serves the models in an Ollama's `store` on loopback. Ollama pulls only over TLS, so keys are made in `folder`. */
export async function startRegistry(store: string, folder: string): Promise<Registry> {
  const key = path.join(folder, 'registry.key');
  const certificate = path.join(folder, 'registry.pem');
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const files = ['-keyout', key, '-out', certificate];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', ...subject, ...files], {
    stdio: 'pipe',
  });

  let released = Promise.resolve();
  async function* heldBack(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let sentBytes = 0;
    for await (const chunk of chunks) {
      if (sentBytes >= bytesBeforeHold) await released;
      sentBytes += chunk.length;
      yield chunk;
    }
  }

  async function serve({ url = '', method, headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const file = fileFor(store, url);
    if (!file || !existsSync(file)) return void response.writeHead(404).end();
    const { size } = statSync(file);
    const range = /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? '');
    const [start, end] = range ? [Number(range[1]), Number(range[2])] : [0, size - 1];
    // Ollama asks where a blob is kept, and then fetches it from there in ranges.
    response.writeHead(range ? 206 : 200, { 'content-length': end - start + 1, location: url });
    if (method === 'HEAD') return void response.end();
    await pipeline(createReadStream(file, { start, end }), heldBack, response);
  }

  const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    certificate,
    nameOf: (model) => `127.0.0.1:${port}/library/${model}`,
    hold() {
      let release = (): void => undefined;
      released = new Promise((resolve) => (release = resolve));
      return release;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function fileFor(store: string, url: string): string | undefined {
  const digest = /^\/v2\/library\/[\w.-]+\/blobs\/sha256:([\da-f]{64})$/.exec(url)?.[1];
  if (digest) return path.join(store, 'blobs', `sha256-${digest}`);
  const model = /^\/v2\/library\/(\w[\w.-]*)\/manifests\/latest$/.exec(url)?.[1];
  // An imported model is filed under the only folder there: that of Ollama's default registry.
  const [home = ''] = readdirSync(path.join(store, 'manifests'));
  return model && path.join(store, 'manifests', home, 'library', model, 'latest');
}
