import * as z from 'zod';

export const allowedSchema = (version: number): z.ZodType<{ root: string; allowed: string[] }> =>
  z.object({ version: z.literal(version), root: z.string(), allowed: z.array(z.string()) });
