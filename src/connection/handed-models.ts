import * as z from 'zod';
import { createModel } from '../providers';
import { TracefixError } from '../system/errors';
import { openConnection } from './model-connection';
import type { Connection } from '../engine/api';
import { type ModelSettings, modelSettingShapes } from './model-settings';

/** How the editor gives its model settings and stored keys to the MCP server that it starts. */
export const handedModelsVariable = 'TRACEFIX_EDITOR_MODELS';

const handedSchema = z.object({
  version: z.literal(1),
  settings: z.object(modelSettingShapes).partial(),
  keys: z.object({ model: z.string().optional(), expert: z.string().optional() }),
});
export type HandedModels = z.infer<typeof handedSchema>;

/**
 * Connects as the editor would, in place of flags, config file and key variables. Undefined if nothing was handed.
 * The variable is removed, so that no program which the server runs can read the keys.
 */
export function takeHandedModels(): ((choice?: ModelSettings) => Connection) | undefined {
  const text = process.env[handedModelsVariable];
  delete process.env[handedModelsVariable];
  if (!text) return undefined;
  const { settings, keys } = parse(text);
  return (choice) => {
    const chosen = { ...settings, ...choice };
    // A call may name an expert on the model's own server, for which the editor had no key to look up.
    const sharesServer = !chosen.expertProvider && !chosen.expertBaseUrl;
    return openConnection(
      chosen,
      { ...keys, expert: keys.expert ?? (sharesServer ? keys.model : undefined) },
      createModel,
    );
  };
}

function parse(text: string): HandedModels {
  try {
    return handedSchema.parse(JSON.parse(text));
  } catch {
    throw new TracefixError(
      'config-handed',
      `${handedModelsVariable} cannot be read.`,
      'Unset it: only the editor sets it.',
    );
  }
}
