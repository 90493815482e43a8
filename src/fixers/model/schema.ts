import * as z from 'zod';

/** The JSON Schema that a server is asked to enforce. OpenAI's strict mode needs every key required, and no `oneOf`. */
export function replySchema(shape: z.ZodRawShape): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(z.object(shape));
  return schema;
}

/** A list of texts as it is accepted, from servers that enforce nothing too. */
export const texts = z
  .union([z.array(z.string()), z.string().transform((text) => [text])])
  .catch([])
  .transform((list) => [...new Set(list.map((text) => text.trim()).filter(Boolean))].slice(0, 5));
