import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { installOllama, startOllama } from '../test/live/ollama-server';
import { checkPipeline } from '../test/live/pipeline-check';
import { checkProviders } from '../test/live/provider-checks';
import { checkPull } from '../test/live/pull-check';
import { obtainWeights } from '../test/live/weights';
import { run, runScript, runSteps } from './commands';

// Passes when the outcome is truthful, whether or not the model finds the fix.
runScript(async () => {
  await installOllama();
  const weights = await obtainWeights();
  await run(process.execPath, ['esbuild.mjs']);
  const folder = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-live-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  const server = await startOllama(folder);
  try {
    console.log(`Ollama ${server.version} at ${server.url}, with ${weights.name}`);
    const model = path.basename(weights.name).toLowerCase();
    await server.importModel(model, weights.folder);
    await runSteps([
      ['the providers against a real server', () => checkProviders(server.url, model)],
      ['a download by a second server', () => checkPull(server.store, model, folder)],
      [`the pipeline with ${weights.name}`, () => checkPipeline(server.url, model, folder)],
    ]);
  } finally {
    await server.stop();
  }
});
