import * as z from 'zod';
import { type EditorProviderName, efforts, providerNames } from '../providers/names';
import { askForRange, modelRanges, type NumberRange } from './model-ranges';

const text = z.string('Give a string').trim();
const oneOf = <const Names extends readonly string[]>(names: Names): z.ZodEnum<z.util.ToEnum<Names[number]>> =>
  z.enum(names, `Give one of ${names.join(', ')}`);
const numberInRange = (range: NumberRange): z.ZodNumber => {
  const error = askForRange(range);
  const number = z.number(error);
  return (range.isWhole ? number.int(error) : number).min(range.least, error).max(range.most, error);
};
const secondsError = 'Give a number of seconds above 0 and up to 86400';
const price = z.strictObject(
  { input: numberInRange(modelRanges.price), output: numberInRange(modelRanges.price) },
  'Give the prices of a million tokens as input and output',
);

/** What a user may set about models, under the same names in the editor's settings and in the config file. */
export const modelSettingShapes = {
  provider: oneOf(providerNames),
  baseUrl: text,
  model: text,
  effort: oneOf(efforts),
  temperature: numberInRange(modelRanges.temperature),
  contextTokens: numberInRange(modelRanges.contextTokens),
  price,
  expertProvider: oneOf(providerNames),
  expertBaseUrl: text,
  expertModel: text,
  expertEffort: oneOf(efforts),
  expertContextTokens: numberInRange(modelRanges.contextTokens),
  expertPrice: price,
  modelTimeoutSeconds: z.number(secondsError).positive(secondsError).max(86_400, secondsError),
  maxAttempts: numberInRange(modelRanges.maxAttempts),
  maxModelCalls: numberInRange(modelRanges.maxModelCalls),
  maxTokens: numberInRange(modelRanges.maxTokens),
};

type Shapes = typeof modelSettingShapes;

export type ModelSettings<Provider extends EditorProviderName = z.infer<Shapes['provider']>> = {
  readonly [Name in keyof Shapes]?: Name extends 'provider' | 'expertProvider' ? Provider : z.infer<Shapes[Name]>;
};
