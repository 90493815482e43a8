import { keyFromEnvironment, ownKey } from '../engine/api-key';
import { chooseModels, type Connection, openConnection } from '../engine/model-connection';
import type { ModelSettings } from '../engine/model-settings';
import { createModel } from '../providers';

/** Turns the options into models, with their keys from the environment. Nothing is sent. */
export function connect(options: ModelSettings): Connection {
  const { model, expert, sharesServer } = chooseModels(options);
  const modelKey = model && keyFromEnvironment(model.provider, model.baseUrl);
  const expertKey =
    expert && (process.env.TRACEFIX_EXPERT_API_KEY || (sharesServer ? modelKey : ownKey(expert.provider)));
  return openConnection(options, { model: modelKey, expert: expertKey }, createModel);
}
