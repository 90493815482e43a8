import { onTestFinished } from 'vitest';
import { startScriptedModel, type ScriptedModelOptions, type ScriptedReply } from './scripted-model';

/** A scripted model that ends with the current test. `flags` point the command line at it. */
export async function scriptedModel(replies: ScriptedReply[], options?: ScriptedModelOptions, provider = 'ollama') {
  const model = await startScriptedModel(replies, options);
  onTestFinished(model.close);
  return { ...model, flags: ['--provider', provider, '--base-url', model.url, '--model', 'scripted'] };
}
