import type { Traits } from './adapter';
import type { Model } from './model';

/** What a model offers, in a few words. What its server doesn't tell is left out. */
export function describeTraits({ contextTokens, isContextAssumed, tools, vision, remoteHost }: Traits): string {
  const has = (feature: string, told: boolean | undefined): string[] =>
    told === undefined ? [] : [told ? feature : `no ${feature}`];
  return [
    `${contextTokens.toLocaleString('en-US')} tokens of context${isContextAssumed ? ' (assumed)' : ''}`,
    ...has('tools', tools),
    ...has('vision', vision),
    ...(remoteHost ? ["runs on Ollama's servers"] : []),
  ].join(', ');
}

/** Proves the address, the key and the model with one small request. A reply that is cut short will do. */
export async function tryModel(model: Model, signal: AbortSignal): Promise<void> {
  await model.complete(
    { messages: [{ role: 'user', content: 'Reply with the word OK.' }], maxOutputTokens: 32 },
    signal,
  );
}
