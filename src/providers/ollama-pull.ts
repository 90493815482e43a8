import * as z from 'zod';
import { TracefixError } from '../system/errors';
import { exchange } from './exchange';
import { quoteServer } from './explain';
import type { ProviderSettings } from './names';
import { ollamaEndpoint, streamLines } from './ollama-client';
import { Rejection } from './rejection';

// Checking the digest of a large file reports nothing for minutes.
const silenceMs = 600_000;

const progressShape = z.object({
  status: z.string().default(''),
  digest: z.string().optional(),
  total: z.number().default(0),
  completed: z.number().default(0),
});

export interface PullProgress {
  readonly status: string;
  /** Over all the layers that the server has named so far. */
  readonly completedBytes: number;
  readonly totalBytes: number;
}

/** Has an Ollama server download a model. A cancelled download resumes where it stopped. */
export async function pullModel(
  settings: ProviderSettings,
  model: string,
  onProgress: (progress: PullProgress) => void,
  signal: AbortSignal,
): Promise<void> {
  const endpoint = ollamaEndpoint(settings);
  const failed = (cause: string): TracefixError =>
    explainFailure(quoteServer(endpoint, model), quoteServer(endpoint, cause));
  await exchange(endpoint, silenceMs, signal, async ({ fetch, expectWithin }) => {
    const layers = new Map<string, { total: number; completed: number }>();
    for await (const line of streamLines(endpoint, fetch, (client) => client.pull({ model, stream: true }))) {
      const { status, digest, total, completed } = progressShape.parse(line);
      if (status === 'success') return;
      expectWithin(silenceMs);
      if (digest) layers.set(digest, { total, completed: Math.max(completed, layers.get(digest)?.completed ?? 0) });
      const sum = (field: 'total' | 'completed'): number =>
        [...layers.values()].reduce((bytes, layer) => bytes + layer[field], 0);
      onProgress({ status: quoteServer(endpoint, status), completedBytes: sum('completed'), totalBytes: sum('total') });
    }
    throw failed('it stopped before the end');
  }).catch((error: unknown) => {
    throw error instanceof Rejection ? failed(error.message) : error;
  });
}

function explainFailure(model: string, cause: string): TracefixError {
  // These are Ollama's words for a name that the registry doesn't know.
  if (cause.endsWith('manifest: file does not exist')) {
    const message = `Ollama found no model named "${model}" to download.`;
    return new TracefixError('model-pull', message, "Check the name and its tag in Ollama's library.");
  }
  return new TracefixError(
    'model-pull',
    `Ollama could not download "${model}": ${cause}${/[.!?…]$/.test(cause) ? '' : '.'}`,
    "Check the name, and the server's network and disk space. Another try resumes the download.",
  );
}
