// Inputs near those that were recorded.
import { distinctBy } from '../../system/lists';
import { escapeRegExp } from '../../system/text';
import { wordsIn } from '../checks/patch-lines';
import type { SuggestedCall } from '../goal';
import type { WatchedFunction } from './marks';
import type { WatchedCode } from './scope';
import {
  fieldsOf,
  isAscending,
  isList,
  isTagged,
  jsonTypes,
  callKey,
  kindOf,
  numberIn,
  innerValues,
  valueOfJson,
  type RecordedCall,
  type CallValue,
} from './values';

/** One value of a call, replaced by another. */
export interface Variation {
  /** The argument's index, then the index within each collection, then any number within a text. */
  readonly slot: string;
  readonly from: CallValue;
  readonly to: CallValue;
  /** It may well be no valid input, so it only shows what the code depends on, and which lines can run. */
  readonly isWild?: boolean;
  /** It is the same list in another order. */
  readonly isReordered?: boolean;
}

export interface Input {
  readonly call: RecordedCall;
  /** No run made this call. */
  readonly isMadeUp: boolean;
  /** The recorded call that it is derived from. */
  readonly base?: RecordedCall;
  readonly variation?: Variation;
}

interface Hints {
  readonly numbers: readonly number[];
  readonly strings: readonly string[];
  /** The strings that the patch takes out of the function. */
  readonly removedStrings: readonly string[];
  /** The words that the unpatched code gives a default for. A record is valid without such a field. */
  readonly optional: ReadonlySet<CallValue>;
  /** For a caller: what the changed functions were given. */
  readonly passed: readonly CallValue[];
}
type Variant = Variation & { readonly whole: CallValue };

const most = { bases: 8, perBase: 60, inputs: 500, depth: 3, parts: 4, numbers: 8, number: 1e6 };

const defaultedField = /\.(\w+) (?:\|\||\?\?) |\.get\(['"](\w+)['"],/g;

function nearNumbers(from: CallValue, number: number, { numbers }: Hints): CallValue[] {
  const near = [0, 1, number - 1, number + 1, ...numbers.flatMap((limit) => [limit, limit + 1, limit - 1])];
  const isFloat = isTagged(from) && from.type === 'float';
  const fits = (each: number): boolean =>
    (each >= 0 || number < 0) &&
    each <= Math.max(most.number, number + 1) &&
    (Number.isInteger(each) || isFloat || !Number.isInteger(number));
  if (isTagged(from) && !isFloat) return [];
  return [...new Set(near)].filter(fits).map((each) => (isFloat ? { type: 'float', text: String(each) } : each));
}

/** Each number within a text, at zero, one less and two less, and with another first digit. */
function digitVariants(text: string, slot: string): Variant[] {
  return [...text.matchAll(/\d{1,9}/g)].slice(0, most.parts).flatMap(({ 0: digits, index }, place) => {
    const from = Number(digits);
    const other = Number(`${(Number(digits[0]) + 5) % 10}${digits.slice(1)}`);
    return [...new Set([0, from - 1, from - 2, other])]
      .filter((to) => to >= 0)
      .map((to) => {
        const whole =
          text.slice(0, index) + String(to).padStart(digits.length, '0') + text.slice(index + digits.length);
        return { slot: `${slot}#${place}`, from, to, whole, isWild: true };
      });
  });
}

function withParts(value: CallValue, change: <Part>(parts: readonly Part[]) => Part[]): CallValue {
  if (!isTagged(value)) return value;
  return value.items ? { ...value, items: change(value.items) } : { ...value, entries: change(value.entries ?? []) };
}

function withPart(value: CallValue, index: number, part: CallValue): CallValue {
  if (!isTagged(value)) return value;
  if (value.items) return { ...value, items: value.items.with(index, part) };
  return { ...value, entries: value.entries?.map(([key, old], place) => [key, place === index ? part : old]) };
}

function reordered(from: CallValue, slot: string): Variant[] {
  if (!isList(from) || !isAscending(from)) return [];
  const to = withParts(from, (all) => [...all.slice(1), ...all.slice(0, 1)]);
  return [{ slot, from, to, whole: to, isWild: true, isReordered: true }];
}

function variationsOf(from: CallValue, slot: string, hints: Hints, depth = 0): Variant[] {
  const by = (values: readonly CallValue[], isWild = false): Variant[] =>
    values.map((to) => ({ slot, from, to, whole: to, isWild }));
  const passed = by(
    hints.passed.filter((value) => kindOf(value) === kindOf(from) && (depth === 0 || !isTagged(value))),
  );
  const absent = by([null], true);
  const number = numberIn(from);
  if (number !== undefined) return [...passed, ...by(nearNumbers(from, number, hints)), ...by([-1], true), ...absent];
  if (typeof from === 'boolean') return by([!from]);
  if (typeof from === 'string')
    return [
      ...by([''], depth > 0),
      ...by(/.\r?\n$/.test(from) ? [from.replace(/\r?\n$/, '')] : []),
      ...passed,
      ...by(hints.strings),
      ...by(hints.removedStrings, true),
      ...digitVariants(from, slot),
      ...absent,
    ];
  const parts = innerValues(from);
  if (parts.length === 0 || depth >= most.depth) return passed;
  // Only a list or a set is as valid with fewer parts. A record or a tuple has its fields.
  const isRecord = !isTagged(from) || !/^(list|set|Array|Set|Map)$/.test(from.type);
  const places = [...parts.keys()].filter(
    (index) => index < (isRecord ? 2 : 1) * most.parts || index === parts.length - 1,
  );
  const fewer = places.flatMap((index) => [
    withParts(from, (all) => all.toSpliced(index, 1)),
    ...(isRecord ? [] : [withParts(from, (all) => all.slice(index, index + 1))]),
  ]);
  const inner = places.map((index) =>
    variationsOf(parts[index] ?? null, `${slot}.${index}`, hints, depth + 1).map((variant) => ({
      ...variant,
      whole: withPart(from, index, variant.whole),
    })),
  );
  const keys = [...fieldsOf(from).keys()];
  const defaulted = keys.flatMap((key, index) =>
    hints.optional.has(key) ? [withParts(from, (all) => all.toSpliced(index, 1))] : [],
  );
  return [
    ...by(defaulted),
    ...reordered(from, slot),
    ...by([withParts(from, () => []), ...fewer], isRecord || depth > 1),
    ...passed,
    ...inTurns(inner),
    ...absent,
  ];
}

/** The first of each list, then the second of each, so that a limit cuts them all alike. */
function inTurns<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list.slice(index, index + 1))).flat();
}

/** A value for the first parameter that a call leaves to its default, of that default's kind. */
function withOptional(call: RecordedCall, callee: WatchedFunction, oldText: string): RecordedCall[] {
  const { name, fallback } = callee.parameters[call.args.length] ?? {};
  if (!name || fallback === undefined || call.keywords.length > 0) return [];
  // The patch may have replaced a telling default with None.
  const defaults = `${fallback} ${new RegExp(`\\b${escapeRegExp(name)}\\b[^=,)]*=\\s*(\\S+)`).exec(oldText)?.[1] ?? ''}`;
  const sample = typeof call.args.at(-1) === 'number' ? 7 : 'other';
  const kinds: [RegExp, unknown][] = [
    [/\[\]/, [sample]],
    [/\{\}/, { other: 7 }],
    [/^true/i, false],
    [/^false/i, true],
    [/^\d/, 0],
    [/^\d/, Number.parseFloat(fallback) + 1],
  ];
  return kinds
    .filter(([pattern]) => pattern.test(defaults))
    .map(([, json]) => ({ ...call, args: [...call.args, valueOfJson(json, callee.language)] }));
}

function hintsFor(callee: WatchedFunction, scope: WatchedCode, recorded: readonly RecordedCall[]): Hints {
  const related = [callee, ...[...scope.changed].flatMap((id) => scope.functions.get(id) ?? [])];
  const oldText = scope.oldTexts.get(callee.id) ?? '';
  const words = wordsIn(related.map(({ text }) => text).join(' '));
  const constants = scope.sources.flatMap((source) => source.constants).filter(({ name }) => words.has(name));
  const removed = scope.edits.flatMap((edit) => edit.removed.map(Number)).filter(Number.isFinite);
  const numbers = [...related, { numbers: removed }, ...constants].flatMap((each) => each.numbers);
  const passed = recorded
    .filter(({ id }) => scope.callers.has(callee.id) && scope.changed.has(id) && id !== callee.id)
    .flatMap(({ id, args }) => args.slice(scope.functions.get(id)?.isMethod ? 1 : 0));
  return {
    numbers: [...new Set(numbers.filter((number) => number > 1))].slice(0, most.numbers),
    optional: new Set([...oldText.matchAll(defaultedField)].map((match) => match[1] ?? match[2] ?? '')),
    strings: callee.strings.slice(0, most.parts),
    removedStrings: [...oldText.matchAll(/(['"])(\w+)\1/g)]
      .flatMap(([literal, , text = '']) => (callee.text.includes(literal) ? [] : text))
      .slice(0, most.parts),
    passed: distinctBy(passed, (value) => JSON.stringify(value)).slice(0, most.bases),
  };
}

function inputsNear(base: RecordedCall, callee: WatchedFunction, hints: Hints, oldText: string): Input[] {
  const varied = base.args.map((value, index) =>
    // A receiver's fields depend on each other.
    (callee.isMethod && index === 0 ? [] : variationsOf(value, String(index), hints)).map(
      ({ whole, ...variation }) => ({
        call: { ...base, args: base.args.with(index, whole) },
        variation,
      }),
    ),
  );
  const optional = withOptional(base, callee, oldText).map((call) => ({ call }));
  return [...optional, ...inTurns(varied)].slice(0, most.perBase).map((input) => ({ ...input, base, isMadeUp: true }));
}

/** A caller that no run called gets what the changed functions got, alone or in a list. */
function inputsForUncalled({ id, language, isMethod, parameters }: WatchedFunction, { passed }: Hints): Input[] {
  const required = parameters.filter(({ fallback }) => fallback === undefined);
  if (isMethod || required.length === 0) return [];
  const listed = passed.map((value) => ({ type: jsonTypes[language].list, items: [value] }));
  return [...passed, ...listed]
    .flatMap((value) => [required.map(() => value), required.map((_, index) => (index === 0 ? value : 1))])
    .map((args) => ({ call: { id, args, keywords: [] }, isMadeUp: true }));
}

function suggestedInputs(
  callee: WatchedFunction,
  suggested: readonly SuggestedCall[],
  base: RecordedCall | undefined,
): Input[] {
  const { id, name, language, isMethod } = callee;
  if (isMethod && !base) return [];
  return suggested
    .filter((call) => call.name === name)
    .map(({ args }) => [
      ...(base?.args.slice(0, isMethod ? 1 : 0) ?? []),
      ...args.map((json) => valueOfJson(json, language)),
    ])
    .map((args) => ({ call: { id, args, keywords: [] }, base, isMadeUp: true }));
}

/** The calls to replay: the recorded ones, then those near them. */
export function planInputs(
  scope: WatchedCode,
  recorded: readonly RecordedCall[],
  suggested: readonly SuggestedCall[],
): Input[] {
  const distinct = distinctBy(recorded, callKey);
  const near = [...scope.functions.values()].map((callee) => {
    const own = distinct.filter(({ id }) => id === callee.id);
    const bases = own.filter((_, index) => index < most.bases - 2 || index >= own.length - 2);
    const hints = hintsFor(callee, scope, distinct);
    const oldText = scope.oldTexts.get(callee.id) ?? '';
    return [
      ...suggestedInputs(callee, suggested, own[0]),
      ...(own.length === 0 ? inputsForUncalled(callee, hints) : []),
      ...inTurns(bases.map((base) => inputsNear(base, callee, hints, oldText))),
    ];
  });
  const real = distinct.map((call) => ({ call, isMadeUp: false }));
  return [...real, ...inTurns(near)]
    .filter(({ call }) => !callKey(call).includes('{"type":"cut"}'))
    .slice(0, most.inputs);
}
