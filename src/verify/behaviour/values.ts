import * as z from 'zod';
import type { Language } from '../../languages/names';

/**
 * What JSON has no form for. A sequence has `items`, a mapping or an instance has `entries`, and anything else a `text`.
 * The type `cut` is too large to record, and `lazy` an iterator that was not read.
 */
export interface Tagged {
  readonly type: string;
  readonly text?: string;
  readonly items?: readonly Value[];
  readonly entries?: readonly (readonly [Value, Value])[];
}
export type Value = null | boolean | number | string | Tagged;

/** Those whose calls the probes can watch. */
export type WatchedLanguage = Extract<Language, 'python' | 'javascript'>;

const valueSchema: z.ZodType<Value> = z.lazy(() =>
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
export type Call = z.infer<typeof callSchema>;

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

export const isTagged = (value: Value | undefined): value is Tagged => typeof value === 'object' && value !== null;
export const keyOf = ({ id, args, keywords }: Call): string => JSON.stringify([id, args, keywords]);

export function numberOf(value: Value | undefined): number | undefined {
  if (typeof value === 'number') return value;
  if (!isTagged(value) || !/^(float|int|number|Decimal)$/.test(value.type)) return undefined;
  return Number(value.text?.replace(/^Decimal\('|'\)$/g, '').replace('inf', 'Infinity'));
}

export function partsOf(value: Value | undefined): readonly Value[] {
  return isTagged(value) ? (value.items ?? value.entries?.map(([, item]) => item) ?? []) : [];
}

export const fieldsOf = (value: Value | undefined): Map<Value, Value> => new Map(isTagged(value) ? value.entries : []);

/** The value and everything inside it. */
export function within(value: Value | undefined): Value[] {
  return value === undefined ? [] : [value, ...partsOf(value).flatMap(within)];
}

export function kindOf(value: Value | undefined): string {
  if (value === null || value === undefined || (isTagged(value) && value.type === 'undefined')) return 'nothing';
  if (numberOf(value) !== undefined) return 'a number';
  if (!isTagged(value)) return typeof value === 'string' ? 'text' : 'a boolean';
  return value.items ? 'a list' : 'an object';
}

export const isList = (value: Value | undefined): boolean => kindOf(value) === 'a list';

/** None, null, undefined, or text or a collection with nothing in it. */
export function isEmpty(value: Value | undefined): boolean {
  return (
    kindOf(value) === 'nothing' || value === '' || (isTagged(value) && (value.items ?? value.entries)?.length === 0)
  );
}

/** Whether its parts are several numbers, or several texts, in rising order. */
export function isAscending(value: Value | undefined): boolean {
  const keys = partsOf(value).map((part) => (typeof part === 'string' ? part : (numberOf(part) ?? NaN)));
  return keys.length > 1 && keys.slice(1).every((key, index) => (keys[index] ?? NaN) <= key);
}

export const isBlank = (value: Value | undefined): boolean => isEmpty(value) || numberOf(value) === 0;

const rounded = (number: number): string => String(Number(number.toPrecision(12)));
const withPlainNumbers = (text: string): string => text.replace(/\d+\.\d+/g, (digits) => rounded(Number(digits)));

/** Equal for values that a user would call the same: 2 and 2.0, a list and a tuple, keys in another order. */
export function essenceOf(value: Value | undefined): string {
  const number = numberOf(value);
  if (number !== undefined) return rounded(number);
  if (kindOf(value) === 'nothing') return 'null';
  if (!isTagged(value)) return withPlainNumbers(JSON.stringify(value));
  if (value.items) return `[${value.items.map(essenceOf).join()}]`;
  const entries = value.entries?.map((pair) => pair.map(essenceOf).join(':')).sort();
  return entries ? `{${entries.join()}}` : `<${value.type} ${value.text ?? ''}>`;
}

/** Whether two calls returned or threw alike. What they printed counts where both are known. */
export function endsAlike(one: CallOutcome, other: CallOutcome): boolean {
  if (one.error !== undefined || other.error !== undefined) return one.error === other.error;
  const printed = [one, other].flatMap(({ printed }) => (printed === undefined ? [] : withPlainNumbers(printed)));
  return essenceOf(one.result) === essenceOf(other.result) && new Set(printed).size < 2;
}

export function isAlike(one: CallOutcome, other: CallOutcome): boolean {
  return endsAlike(one, other) && one.args.map(essenceOf).join() === other.args.map(essenceOf).join();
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
export function valueOfJson(json: unknown, language: WatchedLanguage): Value {
  const { list, record } = jsonTypes[language];
  if (Array.isArray(json)) return { type: list, items: json.map((item) => valueOfJson(item, language)) };
  if (typeof json !== 'object' || json === null) return json as Value;
  return { type: record, entries: Object.entries(json).map(([key, item]) => [key, valueOfJson(item, language)]) };
}
