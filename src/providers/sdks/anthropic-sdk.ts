// The base client alone: the full one is several times the size, and prints warnings that no setting turns off.
export { BaseAnthropic } from '@anthropic-ai/sdk/client';
export { APIError } from '@anthropic-ai/sdk/core/error';
export { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
