import { keyFromEnvironment } from '../connection/api-key';
import { chooseModels, openConnection } from '../connection/model-connection';
import type { Connection, Ports } from '../engine/api';
import type { ModelSettings } from '../connection/model-settings';
import { providerForPack } from '../connection/pack-provider';
import { createModel } from '../providers';
import type { Options } from './options';
import { canPrompt, confirm, plain } from './terminal';

/** Turns the options into models, with their keys from the environment. Nothing is sent. */
export function connect(options: ModelSettings): Connection {
  const { model, expert, sharesServer } = chooseModels(options);
  const modelKey = model && keyFromEnvironment(model, 'model');
  const expertKey = expert && keyFromEnvironment(expert, 'expert', sharesServer);
  return openConnection(options, { model: modelKey, expert: expertKey }, createModel);
}

export async function connectWithPack(
  options: Options,
  signal: AbortSignal,
): Promise<Connection & Pick<Ports, 'pack'>> {
  if (options.pack === undefined) return connect(options);
  const pack = await (await import('../engine/api/packs')).loadPack(options.pack);
  const approve = canPrompt() ? (question: string) => confirm(plain(question), signal) : undefined;
  const { settings, keyless } = await providerForPack(pack, options, approve);
  return { ...(keyless ? openConnection(settings, {}, createModel) : connect(settings)), pack };
}
