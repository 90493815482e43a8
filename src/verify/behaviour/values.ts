import * as z from 'zod';
import type { Language } from '../../languages/names';

/**
 * What JSON has no form for. A sequence has `items`, a mapping or an instance has `entries`, and anything else a `text`.
 * The type `cut` is too large to record, and `lazy` an iterator that was not read.
 */
export interface Tagged {
  readonly type: string;
  readonly text?: string;
  readonly items?: readonly CallValue[];
  readonly entries?: readonly (readonly [CallValue, CallValue])[];
}
export type CallValue = null | boolean | number | string | Tagged;

/** Those whose calls the probes can watch. */
export type WatchedLanguage = Extract<Language, 'python' | 'javascript'>;

const valueSchema: z.ZodType<CallValue> = z.lazy(() =>
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    z.null(),
    z.object({
      type: z.string(),
      text: z.string().optional(),
      items: z.array(valueSchema).optional(),
      entries: z.array(z.tuple([valueSchema, valueSchema])).optional(),
    }),
  ]),
);

/** A method's first argument is its receiver. `keywords` names the last arguments. */
export const callSchema = z.object({ id: z.string(), args: z.array(valueSchema), keywords: z.array(z.string()) });
export type RecordedCall = z.infer<typeof callSchema>;

export const outcomeSchema = z.object({
  result: valueSchema.optional(),
  /** The type of what it threw. */
  error: z.string().optional(),
  /** The arguments afterwards. */
  args: z.array(valueSchema),
  /** Known only for a replay, as are the marked `steps` that it ran. */
  printed: z.string().optional(),
  steps: z.array(z.number()).optional(),
});
export type CallOutcome = z.infer<typeof outcomeSchema>;

export const isTagged = (value: CallValue | undefined): value is Tagged => typeof value === 'object' && value !== null;
export const callKey = ({ id, args, keywords }: RecordedCall): string => JSON.stringify([id, args, keywords]);

export function numberIn(value: CallValue | undefined): number | undefined {
  if (typeof value === 'number') return value;
  if (!isTagged(value) || !/^(float|int|number|Decimal)$/.test(value.type)) return undefined;
  return Number(value.text?.replace(/^Decimal\('|'\)$/g, '').replace('inf', 'Infinity'));
}

export function innerValues(value: CallValue | undefined): readonly CallValue[] {
  return isTagged(value) ? (value.items ?? value.entries?.map(([, item]) => item) ?? []) : [];
}

export const fieldsOf = (value: CallValue | undefined): Map<CallValue, CallValue> =>
  new Map(isTagged(value) ? value.entries : []);

/** The value and everything inside it. */
export function nestedValues(value: CallValue | undefined): CallValue[] {
  return value === undefined ? [] : [value, ...innerValues(value).flatMap(nestedValues)];
}

export function kindOf(value: CallValue | undefined): string {
  if (value === null || value === undefined || (isTagged(value) && value.type === 'undefined')) return 'nothing';
  if (numberIn(value) !== undefined) return 'a number';
  if (!isTagged(value)) return typeof value === 'string' ? 'text' : 'a boolean';
  return value.items ? 'a list' : 'an object';
}

export const isList = (value: CallValue | undefined): boolean => kindOf(value) === 'a list';

/** None, null, undefined, or text or a collection with nothing in it. */
export function isEmpty(value: CallValue | undefined): boolean {
  return (
    kindOf(value) === 'nothing' || value === '' || (isTagged(value) && (value.items ?? value.entries)?.length === 0)
  );
}

/** Whether its parts are several numbers, or several texts, in rising order. */
export function isAscending(value: CallValue | undefined): boolean {
  const keys = innerValues(value).map((part) => (typeof part === 'string' ? part : (numberIn(part) ?? NaN)));
  return keys.length > 1 && keys.slice(1).every((key, index) => (keys[index] ?? NaN) <= key);
}

export const isBlankValue = (value: CallValue | undefined): boolean => isEmpty(value) || numberIn(value) === 0;

const rounded = (number: number): string => String(Number(number.toPrecision(12)));
const withPlainNumbers = (text: string): string => text.replace(/\d+\.\d+/g, (digits) => rounded(Number(digits)));

/** Equal for values that a user would call the same: 2 and 2.0, a list and a tuple, keys in another order. */
export function essenceOf(value: CallValue | undefined): string {
  const number = numberIn(value);
  if (number !== undefined) return rounded(number);
  if (kindOf(value) === 'nothing') return 'null';
  if (!isTagged(value)) return withPlainNumbers(JSON.stringify(value));
  if (value.items) return `[${value.items.map(essenceOf).join()}]`;
  const entries = value.entries?.map((pair) => pair.map(essenceOf).join(':')).sort();
  return entries ? `{${entries.join()}}` : `<${value.type} ${value.text ?? ''}>`;
}

/** Whether two calls returned or threw alike. What they printed counts where both are known. */
export function haveSameOutcome(one: CallOutcome, other: CallOutcome): boolean {
  if (one.error !== undefined || other.error !== undefined) return one.error === other.error;
  const printed = [one, other].flatMap(({ printed }) => (printed === undefined ? [] : withPlainNumbers(printed)));
  return essenceOf(one.result) === essenceOf(other.result) && new Set(printed).size < 2;
}

export function isAlike(one: CallOutcome, other: CallOutcome): boolean {
  return haveSameOutcome(one, other) && one.args.map(essenceOf).join() === other.args.map(essenceOf).join();
}

const junkWords =
  /\b(NaN|nan|undefined|UNDEFINED|Invalid Date)\b|\[object \w+\]|<[\w.<> ]+ at 0x|<(bound|built-in) method/g;

/** The marks of a value that was forced through an operation which it does not fit. */
export function junkIn(text: string): string[] {
  return text.match(junkWords) ?? [];
}

export const jsonTypes = {
  python: { list: 'list', record: 'dict' },
  javascript: { list: 'Array', record: 'Object' },
} as const;

/** A parsed JSON value, as the language would hold it. */
export function valueOfJson(json: unknown, language: WatchedLanguage): CallValue {
  const { list, record } = jsonTypes[language];
  if (Array.isArray(json)) return { type: list, items: json.map((item) => valueOfJson(item, language)) };
  if (typeof json !== 'object' || json === null) return json as CallValue;
  return { type: record, entries: Object.entries(json).map(([key, item]) => [key, valueOfJson(item, language)]) };
}
