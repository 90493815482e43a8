// A default is right for data that is truly absent, and hides a fault where the data is there under another name.
import { parseJson } from '../../system/json';
import { wordsIn } from '../checks/patch-lines';
import { writtenText } from './failing-input';
import { variantsOf, type BehaviourObservations } from './observations';
import type { Pair } from './pairs';
import { readInputs } from './rows';
import { showChange } from './show';
import {
  haveSameOutcome,
  essenceOf,
  fieldsOf,
  isBlankValue,
  isList,
  kindOf,
  innerValues,
  valueOfJson,
  nestedValues,
  type CallValue,
} from './values';

/** A value, or a field of one, that is missing where others of its kind have it. */
interface Gap {
  readonly row: CallValue;
  readonly field?: string;
}

const mostRows = 200;
const isNothing = (value: CallValue | undefined): boolean => kindOf(value) === 'nothing';

function gapOf(row: CallValue, rows: readonly CallValue[], words: ReadonlySet<string>): Gap | undefined {
  const others = rows.filter((other) => other !== row && !isNothing(other));
  if (others.length === 0) return undefined;
  if (isNothing(row)) return { row };
  const [own, known] = [fieldsOf(row), others.flatMap((other) => [...fieldsOf(other)])];
  // A key that no other row has may be the missing one under another name, unless that one is there and set to null.
  const hasOwnKey = [...own.keys()].some((key) => !known.some(([other]) => other === key));
  const isAbsent = (key: string): boolean => (hasOwnKey ? own.get(key) === null : isNothing(own.get(key)));
  const [field] =
    known.find(([key, value]) => typeof key === 'string' && words.has(key) && !isNothing(value) && isAbsent(key)) ?? [];
  return own.size > 0 && typeof field === 'string' ? { row, field } : undefined;
}

/** Whether the rest of the row still counts, as far as the function has a use for it. */
function keepsRest(
  pair: Pair,
  { row, field }: Gap,
  list: CallValue | undefined,
  observed: BehaviourObservations,
): boolean {
  const words = wordsIn(pair.callee.text);
  if (![...fieldsOf(row).keys()].some((key) => key !== field && typeof key === 'string' && words.has(key))) return true;
  if (!list) return !isBlankValue(pair.after.result) || Boolean(pair.after.printed);
  const rest = essenceOf({ type: 'list', items: innerValues(list).filter((other) => other !== row) });
  const without = variantsOf(pair, observed).find(({ variation }) => essenceOf(variation?.to) === rest);
  return without !== undefined && !haveSameOutcome(without.after, pair.after);
}

/** A value, with the others of its kind and any list that holds it. */
interface RowPlace {
  readonly row: CallValue;
  readonly rows: readonly CallValue[];
  readonly list?: CallValue;
}

/** A value and the records inside it, each with the values that other calls have in its place. */
function placesIn(row: CallValue, rows: readonly CallValue[]): RowPlace[] {
  const inner = [...fieldsOf(row)].filter(([, value]) => kindOf(value) === 'an object');
  const column = (key: CallValue): CallValue[] => rows.map((other) => fieldsOf(other).get(key) ?? null);
  return [{ row, rows }, ...inner.flatMap(([key, value]) => placesIn(value, column(key)))];
}

/** In a tree, the record that holds a list is of the same kind as those in it. */
function placesInList(list: CallValue, values: readonly CallValue[]): RowPlace[] {
  const holders = values.filter((other) => innerValues(other).includes(list));
  return innerValues(list).map((row) => {
    const keys = [...fieldsOf(row).keys()];
    const alike = holders.filter((holder) => keys.length > 0 && keys.every((key) => fieldsOf(holder).has(key)));
    return { row, rows: [...innerValues(list), ...alike], list };
  });
}

function findGap(pair: Pair, observed: BehaviourObservations): Gap | undefined {
  const { call, callee } = pair;
  const words = wordsIn(callee.text);
  const siblings = observed.pairs.filter(
    (other) => !other.isMadeUp && other.call.id === call.id && !other.before?.error,
  );
  const column = (index: number): CallValue[] => siblings.map((other) => other.call.args[index] ?? null);
  const values = call.args.flatMap(nestedValues);
  const places = [
    ...call.args.flatMap((row, index) => placesIn(row, column(index))),
    ...values.filter(isList).flatMap((list) => placesInList(list, values)),
  ];
  const gaps = places.flatMap(({ row, rows, list }) => {
    const gap = gapOf(row, rows, words);
    // A record that is missing whole is more often a failed look-up than absent data.
    const isLostRecord = gap && !gap.field && rows.some((other) => kindOf(other) === 'an object');
    return gap && !isLostRecord ? { gap, list } : [];
  });
  return gaps.every(({ gap, list }) => keepsRest(pair, gap, list, observed)) ? gaps[0]?.gap : undefined;
}

/** The same in a JSON file that the code reads, where the rest of the record shows in what the command prints. */
async function findGapInFiles({ candidate, scope }: BehaviourObservations): Promise<Gap | undefined> {
  const [words, printed] = [wordsIn(writtenText(candidate)), wordsIn(candidate.after.output)];
  const texts = await readInputs(candidate, scope, /\.json$/);
  const lists = texts
    .flatMap((text) => nestedValues(valueOfJson(parseJson(text) ?? null, 'javascript')))
    .filter(isList);
  const isPrinted = ({ row }: Gap, rows: readonly CallValue[]): boolean =>
    innerValues(row).some(
      (cell) =>
        typeof cell === 'string' &&
        cell !== '' &&
        [...wordsIn(cell)].every((word) => printed.has(word)) &&
        rows.filter((other) => innerValues(other).includes(cell)).length === 1,
    );
  const gaps = lists
    .map((list) => innerValues(list).slice(0, mostRows))
    .flatMap((rows) =>
      rows
        .flatMap((row) => gapOf(row, rows, words) ?? [])
        .map((gap) => (gap.field && isPrinted(gap, rows) ? gap : undefined)),
    );
  return gaps.includes(undefined) ? undefined : gaps[0];
}

/** Why the patch's default or guard is sound, if the recorded calls or the input files show that. */
export async function explainAbsence(observed: BehaviourObservations): Promise<string | undefined> {
  const { failing, scope, isCrash, candidate } = observed;
  const pair = failing.find(({ call }) => scope.changed.has(call.id));
  if (scope.changed.size > 0 && (!pair || !isCrash)) return undefined;
  // Zero is no neutral value in a mean, or among extremes.
  const addsZero = scope.edits.some(({ added }) => added.includes('0'));
  const code = pair?.callee.text ?? candidate.patch.changes.map(({ after }) => after).join('\n');
  if (addsZero && /\/\s*(len\(|[\w.]+\.length|count\b)|\b(mean|min|median)\(/.test(code)) return undefined;
  const gap = (pair && findGap(pair, observed)) ?? (await findGapInFiles(observed));
  if (!gap) return undefined;
  const change = pair && showChange(pair);
  const result = change ? ` ${change.call} now gives ${change.after}.` : '';
  return `The patch allows for ${gap.field ?? 'a value'} being absent, as it is in only some of the data.${result}`;
}
