import * as z from 'zod';

/** The JSON Schema that a server is asked to enforce. OpenAI's strict mode needs every key required, and no `oneOf`. */
export function replySchema(shape: z.ZodRawShape): Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(z.object(shape));
  return schema;
}
