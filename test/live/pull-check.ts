import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { createModel, type Model, pullModel, type PullProgress } from '../../src/providers';
import { tryModel } from '../../src/providers/offer';
import { startOllama } from './ollama-server';
import { type Registry, startRegistry } from './registry';

const never = new AbortController().signal;

/** Has a second, empty Ollama download `model` from a loopback registry that serves the first one's `store`. */
export async function checkPull(store: string, model: string, folder: string): Promise<void> {
  if (process.platform !== 'linux') return console.log('Skipped: Ollama may not read SSL_CERT_FILE here.');
  const home = path.join(folder, 'empty');
  mkdirSync(home);
  const registry = await startRegistry(store, home);
  try {
    const server = await startOllama(home, registry.certificate);
    await checkDownloads(server.url, registry, model).finally(() => server.stop());
  } finally {
    await registry.close();
  }
}

async function checkDownloads(baseUrl: string, registry: Registry, model: string): Promise<void> {
  const settings = { provider: 'ollama', baseUrl } as const;
  const name = registry.nameOf(model);

  const absent = pullModel(settings, registry.nameOf('absent'), () => undefined, never);
  await assert.rejects(absent, { code: 'model-pull', message: /found no model named/ });

  const release = registry.hold();
  const controller = new AbortController();
  const cancelOnceBegun = ({ completedBytes }: PullProgress): void => {
    if (completedBytes > 0) controller.abort(new Error('Cancelled.'));
  };
  await assert.rejects(pullModel(settings, name, cancelOnceBegun, controller.signal), { message: 'Cancelled.' });
  assert.deepEqual(await createModel(settings)!.models(never), [], 'A cancelled download leaves no model');

  const seen: PullProgress[] = [];
  const releaseOnceBegun = (progress: PullProgress): void => {
    seen.push(progress);
    if (progress.completedBytes > 0) release();
  };
  await pullModel(settings, name, releaseOnceBegun, never);
  const bytes = seen.map(({ completedBytes }) => completedBytes);
  assert.deepEqual(
    bytes,
    bytes.toSorted((a, b) => a - b),
    'Progress never goes back',
  );
  assert.ok(seen.some(({ completedBytes, totalBytes }) => completedBytes > 0 && completedBytes < totalBytes));
  assert.equal(bytes.at(-1), seen.at(-1)?.totalBytes, 'Progress ends at the total');
  assert.deepEqual(await createModel(settings)!.models(never), [`${name}:latest`]);
  await tryModel(createModel({ ...settings, model: name }) as Model, never);
  console.log(`Downloaded ${bytes.at(-1)} bytes with ${seen.length} reports of progress, and the model answers.`);
}
