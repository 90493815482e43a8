// A default is right for data that is truly absent, and hides a fault where the data is there under another name.
import { wordsIn } from '../checks/patch-lines';
import type { Observations } from './observations';
import { writtenText } from './failing-input';
import type { Pair } from './pairs';
import { readInputs } from './rows';
import { showChange } from './show';
import {
  endsAlike,
  essenceOf,
  isBlank,
  isTagged,
  keyOf,
  kindOf,
  partsOf,
  valueOfJson,
  within,
  type Value,
} from './values';

/** A value, or a field of one, that is missing where others of its kind have it. */
interface Gap {
  readonly row: Value;
  readonly field?: string;
}

const mostRows = 200;
const isNothing = (value: Value | undefined): boolean => kindOf(value) === 'nothing';
const fieldsOf = (row: Value | undefined): Map<Value, Value> => new Map(isTagged(row) ? row.entries : []);

function gapOf(row: Value, rows: readonly Value[], words: ReadonlySet<string>): Gap | undefined {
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
function keepsRest(pair: Pair, { row, field }: Gap, list: Value | undefined, { pairs }: Observations): boolean {
  const words = wordsIn(pair.callee.text);
  if (![...fieldsOf(row).keys()].some((key) => key !== field && typeof key === 'string' && words.has(key))) return true;
  if (!list) return !isBlank(pair.after.result) || Boolean(pair.after.printed);
  const rest = essenceOf({ type: 'list', items: partsOf(list).filter((other) => other !== row) });
  const without = pairs.find(
    ({ base, variation }) => base && keyOf(base) === keyOf(pair.call) && essenceOf(variation?.to) === rest,
  );
  return without !== undefined && !endsAlike(without.after, pair.after);
}

/** A value and the records inside it, each with the values that other calls have in its place. */
function placesIn(row: Value, rows: readonly Value[]): { row: Value; rows: readonly Value[]; list: undefined }[] {
  const inner = [...fieldsOf(row)].filter(([, value]) => kindOf(value) === 'an object');
  return [
    { row, rows, list: undefined },
    ...inner.flatMap(([key, value]) =>
      placesIn(
        value,
        rows.map((other) => fieldsOf(other).get(key) ?? null),
      ),
    ),
  ];
}

function findGap(pair: Pair, observed: Observations): Gap | undefined {
  const { call, callee } = pair;
  const words = wordsIn(callee.text);
  const siblings = observed.pairs.filter(
    (other) => !other.isMadeUp && other.call.id === call.id && !other.before?.error,
  );
  // In a tree, the record that holds a list is of the same kind as those in it.
  const holdersOf = (list: Value, row: Value): Value[] =>
    call.args
      .flatMap(within)
      .filter(
        (other) =>
          partsOf(other).includes(list) &&
          fieldsOf(row).size > 0 &&
          [...fieldsOf(row).keys()].every((key) => fieldsOf(other).has(key)),
      );
  const places = [
    ...call.args.flatMap((row, index) =>
      placesIn(
        row,
        siblings.map((other) => other.call.args[index] ?? null),
      ),
    ),
    ...call.args
      .flatMap(within)
      .filter((value) => kindOf(value) === 'a list')
      .flatMap((list) =>
        partsOf(list).map((row) => ({ row, rows: [...partsOf(list), ...holdersOf(list, row)], list })),
      ),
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
async function findGapInFiles({ candidate, scope }: Observations): Promise<Gap | undefined> {
  const [words, printed] = [wordsIn(writtenText(candidate)), wordsIn(candidate.after.output)];
  const lists = (await readInputs(candidate, scope, /\.json$/)).flatMap((text) => {
    try {
      return within(valueOfJson(JSON.parse(text), false)).filter((value) => kindOf(value) === 'a list');
    } catch {
      return [];
    }
  });
  const isPrinted = ({ row }: Gap, rows: readonly Value[]): boolean =>
    partsOf(row).some(
      (cell) =>
        typeof cell === 'string' &&
        cell !== '' &&
        [...wordsIn(cell)].every((word) => printed.has(word)) &&
        rows.filter((other) => partsOf(other).includes(cell)).length === 1,
    );
  const gaps = lists
    .map((list) => partsOf(list).slice(0, mostRows))
    .flatMap((rows) =>
      rows
        .flatMap((row) => gapOf(row, rows, words) ?? [])
        .map((gap) => (gap.field && isPrinted(gap, rows) ? gap : undefined)),
    );
  return gaps.includes(undefined) ? undefined : gaps[0];
}

/** Why the patch's default or guard is sound, if the recorded calls or the input files show that. */
export async function explainAbsence(observed: Observations): Promise<string | undefined> {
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
