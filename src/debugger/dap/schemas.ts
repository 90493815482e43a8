// The replies of any debug adapter that describe a paused program.
import * as z from 'zod';

export const stackSchema = z.object({
  stackFrames: z.array(
    z.object({
      id: z.number(),
      name: z.string(),
      line: z.number(),
      column: z.number().optional(),
      presentationHint: z.string().nullish(),
      source: z.object({ path: z.string().nullish(), name: z.string().nullish() }).nullish(),
    }),
  ),
});
export const scopesSchema = z.object({
  scopes: z.array(z.object({ name: z.string(), variablesReference: z.number(), expensive: z.boolean().nullish() })),
});
const valueShape = {
  type: z.string().nullish(),
  variablesReference: z.number().nullish(),
  indexedVariables: z.number().nullish(),
};
export const variablesSchema = z.object({
  variables: z.array(z.object({ name: z.string(), value: z.string(), ...valueShape })),
});
export const resultSchema = z.object({ result: z.string(), ...valueShape });
