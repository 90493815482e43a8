// The parts of the inspector protocol that Tracefix reads.
import * as z from 'zod';

const propertyPreviewSchema = z.object({ name: z.string(), type: z.string(), value: z.string().optional() });
const briefSchema = z.object({ type: z.string(), description: z.string().optional() });
const previewSchema = z.object({
  overflow: z.boolean(),
  properties: z.array(propertyPreviewSchema),
  entries: z.array(z.object({ key: briefSchema.optional(), value: briefSchema })).optional(),
});

export const objectSchema = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  className: z.string().optional(),
  value: z.unknown().optional(),
  description: z.string().optional(),
  objectId: z.string().optional(),
  preview: previewSchema.optional(),
});
export type RemoteObject = z.infer<typeof objectSchema>;

const propertySchema = z.object({ name: z.string(), value: objectSchema.optional(), get: objectSchema.optional() });
export const propertiesSchema = z.object({
  result: z.array(propertySchema),
  internalProperties: z.array(propertySchema).default([]),
  privateProperties: z.array(propertySchema).default([]),
});

export const evaluationSchema = z.object({
  result: objectSchema,
  exceptionDetails: z.object({ text: z.string() }).optional(),
});

export const positionSchema = z.object({
  scriptId: z.string(),
  lineNumber: z.number(),
  columnNumber: z.number().default(0),
});
/** In the code that runs. Lines and columns start at 0. */
export type Position = z.infer<typeof positionSchema>;

const callFrameSchema = z
  .object({
    callFrameId: z.string(),
    functionName: z.string(),
    location: positionSchema,
    this: objectSchema,
    returnValue: z.unknown().optional(),
    scopeChain: z.array(
      z.object({
        type: z.string(),
        name: z.string().optional(),
        object: objectSchema,
        startLocation: positionSchema.optional(),
      }),
    ),
  })
  .transform((frame) => {
    // V8 stops for a `return` just past its end, which in compact code is where the next line begins.
    const columnNumber = frame.location.columnNumber - (frame.returnValue ? 1 : 0);
    return { ...frame, location: { ...frame.location, columnNumber } };
  });
export type CallFrame = z.infer<typeof callFrameSchema>;

const asyncStackSchema = z.object({
  callFrames: z.array(positionSchema),
  get parent() {
    return asyncStackSchema.optional();
  },
});

export const pausedSchema = z.object({
  reason: z.string(),
  callFrames: z.array(callFrameSchema),
  hitBreakpoints: z.array(z.string()).default([]),
  asyncStackTrace: asyncStackSchema.optional(),
  data: z.looseObject({}).optional(),
});
export type Paused = z.infer<typeof pausedSchema>;

export const scriptSchema = z.object({
  scriptId: z.string(),
  url: z.string(),
  hash: z.string(),
  sourceMapURL: z.string().optional(),
  isModule: z.boolean().optional(),
});

export type Send = (method: string, params?: object) => Promise<unknown>;
