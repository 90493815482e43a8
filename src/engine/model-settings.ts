import * as z from 'zod';
import { type EditorProviderName, efforts, providerNames } from '../providers/names';

const text = z.string('Give text').trim();
const oneOf = <const Names extends readonly string[]>(names: Names): z.ZodEnum<z.util.ToEnum<Names[number]>> =>
  z.enum(names, `Give one of ${names.join(', ')}`);
const between = (least: number, most: number): z.ZodNumber => {
  const error = `Give a number from ${least} to ${most}`;
  return z.number(error).min(least, error).max(most, error);
};
const count = (least: number, most: number): z.ZodNumber => {
  const error = `Give a whole number from ${least} to ${most}`;
  return z.number(error).int(error).min(least, error).max(most, error);
};
const secondsError = 'Give a number of seconds above 0 and up to 86400';
const price = z.strictObject(
  { input: between(0, 1_000_000), output: between(0, 1_000_000) },
  'Give the prices of a million tokens as input and output',
);

/** What a user may set about models, under the same names in the editor's settings and in the config file. */
export const modelSettingShapes = {
  provider: oneOf(providerNames),
  baseUrl: text,
  model: text,
  effort: oneOf(efforts),
  temperature: between(0, 2),
  price,
  expertProvider: oneOf(providerNames),
  expertBaseUrl: text,
  expertModel: text,
  expertEffort: oneOf(efforts),
  expertPrice: price,
  modelTimeoutSeconds: z.number(secondsError).positive(secondsError).max(86_400, secondsError),
  maxAttempts: count(1, 100),
  maxModelCalls: count(1, 1000),
  maxTokens: count(1, 100_000_000),
};

type Shapes = typeof modelSettingShapes;

export type ModelSettings<Provider extends EditorProviderName = z.infer<Shapes['provider']>> = {
  readonly [Name in keyof Shapes]?: Name extends 'provider' | 'expertProvider' ? Provider : z.infer<Shapes[Name]>;
};
