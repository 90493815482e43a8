// What the failing input gives now. With no test to judge that, a run that ends well may still have a wrong result.
// A finding completes "The failing call now gives …, ".
import type { RanCandidate } from '../checks/candidate';
import { junkOf } from './broken-calls';
import {
  comparedCallsOf,
  findSigns,
  variantsOf,
  type Compared,
  type Doubt,
  type BehaviourObservations,
  type Sign,
} from './observations';
import type { Pair } from './pairs';
import { showChange, showValue } from './show';
import {
  haveSameOutcome,
  isBlankValue,
  isEmpty,
  isList,
  junkIn,
  kindOf,
  numberIn,
  innerValues,
  nestedValues,
  type CallValue,
} from './values';

const whole = (value: CallValue | undefined, { callee }: Pair): string => showValue(value, callee.language, true);
const workedCallsOf = (pair: Pair, observed: BehaviourObservations): Compared[] =>
  comparedCallsOf(pair, observed).filter(({ before }) => !before.error);
const errorOf = ({ reproduction }: RanCandidate): string =>
  reproduction.symptoms.failures.map(({ type, message }) => `${type}: ${message}`).join('\n');

const isPastTheEnd = ({ candidate }: BehaviourObservations): boolean =>
  /IndexError|RangeError|of undefined/.test(errorOf(candidate));

export function writtenText({ lines }: RanCandidate): string {
  return lines.maps
    .flatMap(({ change, written }) => (change.after ?? '').split('\n').filter((_, index) => written.has(index + 1)))
    .join('\n');
}

/** Whether the patch gives this word as a result in so many letters, and does not merely test for it. */
const spellsOut = (candidate: RanCandidate, word: string): boolean =>
  new RegExp(`(return|[^=!]=|[?:]|else)\\s+(float\\(|math\\.)?['"]?${word.replace(/\W/g, '.')}`, 'i').test(
    writtenText(candidate),
  );

const isJunk: Sign = (pair, { candidate, isTested }) => {
  const given = pair.call.args.map((value) => whole(value, pair)).join();
  const old = pair.before ? junkOf(pair.before, pair.callee.language) : [];
  const inText = nestedValues(pair.after.result)
    .filter((value) => typeof value === 'string')
    .join(' ');
  const found = junkOf(pair.after, pair.callee.language).filter(
    // A test may well expect a field to be undefined.
    (word) => !isTested || word !== 'undefined' || inText.includes(word),
  );
  if (!isTested) found.push(...(`${inText} ${whole(pair.after.result, pair)}`.match(/\b(Infinity|inf)\b/) ?? []));
  if (!isTested && /NoneType|null/.test(errorOf(candidate))) found.push(...(inText.match(/\b(None|null)\b/) ?? []));
  const isNew = (word: string): boolean =>
    /None|null/.test(word) || (!given.includes(word) && !(isTested && old.includes(word)));
  const word = found.find((each) => isNew(each) && !spellsOut(candidate, each));
  return word && `with ${word} in place of a value`;
};

const isEmptyResult: Sign = (pair, { pairs, scope }) => {
  const { call, after, callee } = pair;
  if (!callee.returnsValue || !isEmpty(after.result) || after.printed || call.args.length === 0) return undefined;
  const hasAbsentData = call.args.flatMap(nestedValues).some(isBlankValue);
  const calls = pairs.filter((other) => other.call.id === call.id);
  // A search may well find nothing, as long as it can find something.
  const canFind = calls.some((other) => !other.after.error && !isEmpty(other.after.result));
  if (!canFind && !hasAbsentData && calls.length > 2) return 'as it does for every input that was tried';
  const wasUsual = canFind && (whole(after.result, pair) !== 'undefined' || /\.(find|get)\(/.test(callee.text));
  const isSaid = after.steps?.some((step) =>
    /^(return( |$))?(None|null|undefined|\[\]|\{\}|''|"")?$/.test(scope.after.steps[step]?.text ?? '?'),
  );
  return hasAbsentData || wasUsual || isSaid !== false ? undefined : 'though nothing in its input is empty';
};

const hasOtherType: Sign = (pair, observed) => {
  const kind = kindOf(pair.after.result);
  const usual = workedCallsOf(pair, observed)
    .map(({ before }) => kindOf(before.result))
    .filter((each) => each !== 'nothing');
  if (!observed.isCrash || kind === 'nothing' || usual.length === 0 || usual.includes(kind)) return undefined;
  return `which is ${kind}, where other inputs gave ${usual[0]}`;
};

/** The numbers of one column of a list, where they are text. */
function columnsOf(list: CallValue): string[][] {
  const rows = innerValues(list).map((row) => (innerValues(row).length > 0 ? innerValues(row) : [row]));
  return (rows[0] ?? [])
    .map((_, index) => rows.map((row) => row[index]))
    .filter((column) => column.length > 1 && column.some((cell) => typeof cell === 'string'))
    .map((column) => column.map((cell) => (typeof cell === 'string' ? cell : String(numberIn(cell)))))
    .filter((column) => column.every((cell) => /^\d+(\.\d+)?$/.test(cell)));
}

const joinsNumbers: Sign = (pair, { candidate }) => {
  const shown = `${whole(pair.after.result, pair)} ${pair.after.printed ?? candidate.after.output}`;
  const columns = pair.call.args.flatMap(nestedValues).filter(isList).flatMap(columnsOf);
  const found = columns.find((column) => column.join('').length > 2 && shown.includes(column.join('')));
  const isMeant = /join\(/.test(pair.callee.text) && !/\+|sum\(/.test(pair.callee.text);
  return found && !isMeant ? `in which the numbers ${found.slice(0, 4).join(', ')} are joined as text` : undefined;
};

function valueAt({ call }: Pair, slot: string): CallValue | undefined {
  const [first = 0, ...rest] = slot.replace(/#.*/, '').split('.').map(Number);
  return rest.reduce<CallValue | undefined>((value, index) => innerValues(value)[index], call.args[first]);
}

/** Whether the result changes with what is in these slots. Undefined when that was hardly tried. */
function dependsOn(
  pair: Pair,
  observed: BehaviourObservations,
  isSlot: (slot: string) => boolean,
): boolean | undefined {
  const variants = variantsOf(pair, observed).filter(
    ({ variation, after }) => variation && isSlot(variation.slot) && !after.error,
  );
  if (variants.some(({ after }) => !haveSameOutcome(after, pair.after))) return true;
  return variants.length > 1 ? false : undefined;
}

/** A numeric result follows the digits on one side of a number's point or comma, and not those on the other. */
const ignoresDigits: Sign = (pair, observed) => {
  if (!/\d/.test(whole(pair.after.result, pair) + (pair.after.printed ?? ''))) return undefined;
  for (const { variation } of variantsOf(pair, observed)) {
    if (!variation?.slot.endsWith('#1') || variation.from === 0) continue;
    const text = valueAt(pair, variation.slot);
    if (typeof text !== 'string' || !/^\D{0,4}\d+[.,]\d+([.,]\d+)?\D{0,4}$/.test(text)) continue;
    const [head, tail] = ['0', '1'].map((place) =>
      dependsOn(pair, observed, (slot) => slot === variation.slot.replace(/1$/, place)),
    );
    if (head !== undefined && tail === !head) return `whatever the ${head ? 'last' : 'first'} digits of '${text}' are`;
  }
  return undefined;
};

/** A loop that ran past the end now stops short of it. */
const ignoresLastItem: Sign = (pair, observed) => {
  if (!isPastTheEnd(observed)) return undefined;
  const isIgnored = (list: CallValue, argument: number): boolean => {
    const uses = innerValues(list).map((_, index) =>
      dependsOn(pair, observed, (slot) => `${slot.replace('#', '.')}.`.startsWith(`${argument}.${index}.`)),
    );
    const tried = uses.slice(0, -1).filter((use) => use !== undefined);
    return isList(list) && uses.at(-1) === false && tried.length > 1 && !tried.includes(false);
  };
  // With a count or a size among the arguments, the rest of a list may well be left alone.
  const hasCount = pair.call.args.some((value) => kindOf(value) === 'a number');
  return !hasCount && pair.call.args.some(isIgnored) ? 'which depends on every item but the last' : undefined;
};

/** An index past the end now lands on another input's entry, in a table that the run never read from zero. */
const takesOtherEntry: Sign = (pair, observed) => {
  if (!isPastTheEnd(observed)) return undefined;
  const variants = variantsOf(pair, observed).filter(({ before }) => before && before.error === undefined);
  for (const { variation, before, after } of variants) {
    const [from = 0, to] = [numberIn(variation?.from), numberIn(variation?.to)];
    if (!variation || !before || from < 3 || (to !== 0 && to !== from - 1)) continue;
    const gives = (number: number): Pair | undefined =>
      variants.find((other) => other.variation?.slot === variation.slot && numberIn(other.variation.to) === number);
    const [last, lastButOne] = [gives(from - 1), gives(from - 2) ?? gives(1)];
    const isTable = last && lastButOne && !haveSameOutcome(last.after, lastButOne.after) && (to === 0 || from < 32);
    const countsFromZero = observed.pairs.some(
      (other) => !other.isMadeUp && other.call.id === pair.call.id && numberIn(valueAt(other, variation.slot)) === 0,
    );
    if (isTable && !countsFromZero && haveSameOutcome(before, after) && haveSameOutcome(after, pair.after))
      return `the same as with ${to} in place of ${from}`;
  }
  return undefined;
};

/** A month that wraps round with no change of the year. */
const goesTheOtherWay: Sign = (pair, observed) => {
  const monthIn = (values: readonly (CallValue | undefined)[]): number => {
    const [, year, month] =
      /\b([12]\d{3})(?:-|, )(1[0-2]|0?[1-9])\b/.exec(values.map((value) => whole(value, pair)).join(', ')) ?? [];
    return Number(year) * 12 + Number(month);
  };
  const wayOf = ({ call, after }: Pair): number => Math.sign(monthIn([after.result]) - monthIn(call.args));
  const ways = workedCallsOf(pair, observed).map(wayOf);
  const way = wayOf(pair);
  const isNegative = pair.call.args.some((value) => (numberIn(value) ?? 0) < 0);
  if (!way || isNegative || ways.includes(way) || ways.filter((other) => other === -way).length < 2) return undefined;
  return `which is ${way < 0 ? 'before' : 'after'} the date that it was given, unlike every other result`;
};

const untestedSigns = [
  goesTheOtherWay,
  isEmptyResult,
  hasOtherType,
  joinsNumbers,
  ignoresDigits,
  ignoresLastItem,
  takesOtherEntry,
];

export function judgeFailingCalls(observed: BehaviourObservations): Doubt[] {
  const { failing, isTested, pairs } = observed;
  // Where the crash was outside any function, the calls that the run now gets to stand in for the failing one.
  const subjects =
    failing.length > 0 || isTested ? failing : pairs.filter((pair) => !pair.isMadeUp && !pair.wasInFailingRun);
  const returned = subjects.filter(({ after }) => after.error === undefined);
  return findSigns([isJunk, ...(isTested ? [] : untestedSigns)], returned, observed).map(({ pair, finding }) => {
    const { call, after } = showChange(pair);
    return { check: 'not-masked', detail: `${call} now gives ${after}, ${finding}.`, pair };
  });
}

/** What the command prints needs no further run, and shows code that is in no function. */
export function judgeOutput({ candidate, isTested }: BehaviourObservations): Doubt[] {
  const { after, reproduction } = candidate;
  if (isTested || after.tests.size > 0) return [];
  const old = new Set(reproduction.run.output.split('\n'));
  const wasNothing = /NoneType|null/.test(errorOf(candidate));
  const sources = candidate.patch.changes.map((change) => change.after ?? '').join('\n');
  const isQuoted = (word: string): boolean =>
    new RegExp(`(['"])[^'"\\n]*\\b${word.replace(/\W/g, '.')}\\b[^'"\\n]*\\1`).test(sources.replace(/typeof.*/g, ''));
  for (const line of after.output.split('\n').filter((each) => !old.has(each))) {
    // Inside a printed collection, None and null are plain data.
    const nothing =
      wasNothing && !/[[{(]|^\s*(None|null)\s*$|^\s+\w+: /.test(line) ? (line.match(/\b(None|null)\b/) ?? []) : [];
    const word = [...junkIn(line), ...nothing].find((each) => !spellsOut(candidate, each) && !isQuoted(each));
    const shown = line.length > 200 ? 'a long line' : `"${line.trim()}"`;
    const detail = `With the fix, the command prints ${shown}, with ${word} in place of a value.`;
    if (word) return [{ check: 'not-masked', detail }];
  }
  return [];
}
