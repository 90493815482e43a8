// Calls that worked, and that the patch changes in a way which the failure does not explain.
// A finding completes "The patch …".
import { isOffByOne, isOneCorrection } from './edits';
import type { MarkedStatement } from './marks';
import {
  comparedCallsOf,
  differs,
  findSigns,
  seriesOf,
  type Compared,
  type Doubt,
  type BehaviourObservations,
  type Sign,
} from './observations';
import type { Pair } from './pairs';
import type { MarkedSide } from './scope';
import { showChange, showValue } from './show';
import {
  haveSameOutcome,
  essenceOf,
  isAscending,
  isBlankValue,
  isEmpty,
  isList,
  junkIn,
  callKey,
  kindOf,
  numberIn,
  innerValues,
  nestedValues,
  type CallOutcome,
  type CallValue,
  type WatchedLanguage,
} from './values';

const stepsOf = ({ steps = [] }: CallOutcome, side: MarkedSide): MarkedStatement[] =>
  steps.flatMap((number) => side.steps[number] ?? []);

export function junkOf({ result, printed = '' }: CallOutcome, language: WatchedLanguage): string[] {
  // A function with nothing to return gives undefined.
  return junkIn(`${kindOf(result) === 'nothing' ? '' : showValue(result, language, true)} ${printed}`);
}

function worked({ before, callee }: Compared): boolean {
  const isSenseless = (value: CallValue): boolean =>
    Object.is(numberIn(value), -0) || Math.abs(numberIn(value) ?? 0) === Infinity;
  return (
    before.error === undefined &&
    junkOf(before, callee.language).length === 0 &&
    !nestedValues(before.result).some(isSenseless)
  );
}

/** Once a count starts at one, zero is no input any more, and so on for every limit that has moved. */
const isPastMovedLimit = ({ variation }: Compared, { scope }: BehaviourObservations): boolean =>
  numberIn(variation?.to) !== undefined && isOffByOne(scope.edits);

const nowThrows: Sign<Compared> = (pair, observed) => {
  const { after, isMadeUp } = pair;
  if (after.error === undefined || observed.failing.includes(pair) || isPastMovedLimit(pair, observed))
    return undefined;
  // The error is how the project refuses an input, or how a parser refuses text that we made up.
  const isMeant =
    stepsOf(after, observed.scope.after).some(({ isRaise }) => isRaise) ||
    observed.pairs.some((other) => !other.isMadeUp && other.after.error === after.error) ||
    (pair.variation?.to === '' &&
      /^(ValueError|SyntaxError|RangeError|InvalidOperation|JSONDecodeError)$/.test(after.error));
  // A function that refused some odd inputs in this way before may now refuse others.
  const isAlike = (other: Compared): boolean => other.before.error === after.error && other.base === pair.base;
  const refusedAlike = pair.base && !observed.isCrash && comparedCallsOf(pair, observed).some(isAlike);
  return isMadeUp && (isMeant || refusedAlike) ? undefined : 'breaks a call that worked';
};

function lostParts(given: CallValue | undefined, left: CallValue | undefined): boolean {
  const kept = new Set(innerValues(left).map(essenceOf));
  return (
    innerValues(left).length <= innerValues(given).length &&
    innerValues(given).some((part) => !kept.has(essenceOf(part)))
  );
}

const changesArgument: Sign<Compared> = (pair, observed) => {
  const { call, after, callee } = pair;
  const others = comparedCallsOf(pair, observed).filter(({ before }) => before.error === undefined);
  // Where the failing calls return what they did, the change to the argument is the fix.
  const own = observed.failing.filter((other) => other.call.id === call.id);
  if (
    !callee.returnsValue ||
    (own.length > 0 && own.every(({ before, after }) => before && haveSameOutcome(before, after)))
  )
    return undefined;
  const isHarmed = (given: CallValue, index: number): boolean => {
    if ((callee.isMethod && index === 0) || essenceOf(given) === essenceOf(after.args[index])) return false;
    if (others.every(({ call, before }) => essenceOf(call.args[index]) === essenceOf(before.args[index])))
      return !observed.isCrash || (pair.before.result !== undefined && !isBlankValue(pair.before.result));
    return (
      lostParts(given, after.args[index]) &&
      !others.some(({ call, before }) => lostParts(call.args[index], before.args[index]))
    );
  };
  return call.args.some(isHarmed) ? "changes its caller's data" : undefined;
};

const losesResult: Sign<Compared> = (pair, observed) => {
  const { before, after, callee } = pair;
  if (after.error !== undefined || observed.failing.includes(pair) || isPastMovedLimit(pair, observed))
    return undefined;
  const [was, is] = [kindOf(before.result), kindOf(after.result)];
  if (was !== 'nothing' && junkOf(after, callee.language).length > 0) return 'breaks a result that was right';
  const isAsked = !observed.isCrash && observed.failing.some((other) => kindOf(other.after.result) === is);
  const isAbsent = was === 'nothing' || (is === 'nothing' && isBlankValue(before.result));
  return was === is || isAsked || isAbsent ? undefined : `gives ${is} in place of ${was}`;
};

const changesAfterCrash: Sign<Compared> = ({ before, after }, { isCrash, scope, failing }) => {
  const gaveNothing = isBlankValue(before.result) && !before.printed;
  if (!isCrash || after.error !== undefined || gaveNothing || haveSameOutcome(before, after)) return undefined;
  // Adding one to a divisor avoids zero, and corrects nothing.
  const isDodge =
    failing[0]?.before?.error === 'ZeroDivisionError' && scope.edits.some(({ added }) => added.includes('1'));
  const isExplained = (isOffByOne(scope.edits) && !isDodge) || isOneCorrection(scope.edits);
  return isExplained ? undefined : 'changes a result that had no part in the failure';
};

/** A wrong result explains changes on the branches that the failing calls took, and no others. */
const leavesItsBranch: Sign<Compared> = (pair, { failing, scope, isCrash }) => {
  const known = failing.flatMap(({ before }) => (before?.steps ? [before] : []));
  if (isCrash || known.length === 0 || haveSameOutcome(pair.before, pair.after) || isOneCorrection(scope.edits))
    return undefined;
  const texts = (outcome: CallOutcome, side: MarkedSide): string[] => stepsOf(outcome, side).map(({ text }) => text);
  const explained = new Set([
    ...known.flatMap((outcome) => texts(outcome, scope.before)),
    ...texts(pair.after, scope.after),
  ]);
  const left = stepsOf(pair.before, scope.before).find(({ text }) => !explained.has(text));
  return left && `changes the branch at ${left.file}:${left.firstLine}, which the failing input never took`;
};

const numbersIn = ({ result }: CallOutcome): number[] => nestedValues(result).flatMap((part) => numberIn(part) ?? []);

/** Where results rise in steps, adding to all of them is right for one input and wrong at every step's edge. */
const makesSomethingOfNothing: Sign<Compared> = (pair, observed) => {
  const { variation, before, after } = pair;
  // The result may be a record, with the count in one of its fields.
  const place = innerValues(before.result).findIndex(
    (part, index) => numberIn(part) === 0 && numberIn(innerValues(after.result)[index]),
  );
  const countOf = ({ result }: CallOutcome): number | undefined =>
    numberIn(place < 0 ? result : innerValues(result)[place]);
  if (!variation || !isBlankValue(variation.to) || countOf(before) !== 0 || !countOf(after)) return undefined;
  const series = seriesOf(pair, comparedCallsOf(pair, observed));
  const results = new Set(series.map((other) => countOf(other.before)));
  const inputs = new Set(series.map((other) => essenceOf(other.variation?.to)));
  const isStepwise =
    kindOf(variation.to) === 'a number'
      ? results.size > 1 && results.size < inputs.size
      : /\/\/|floor/.test(pair.callee.text);
  const isAsked = observed.failing.some(({ call }) => call.args.some(isBlankValue));
  const isShifted = series.every(
    (other) => other.before.error ?? (countOf(other.after) ?? 0) - (countOf(other.before) ?? 0) === countOf(after),
  );
  // Rounding up to at least one adds to most results too.
  const roundsUp = /ceil|max\(| or 1|\|\| 1/.test(pair.callee.text);
  return isStepwise && isShifted && !isAsked && !roundsUp
    ? 'adds to every result, even that of an empty input'
    : undefined;
};

/** Cents, counts and indexes are whole. A test that wants a fraction names one, or the code rounds it further up. */
const becomesFraction: Sign<Compared> = (pair, observed) => {
  const { failing, candidate } = observed;
  const isEndless = ({ after }: Pair): boolean => numbersIn(after).some((number) => /\.\d{9}/.test(String(number)));
  if (
    !failing.includes(pair) ||
    !failing.filter(({ call }) => call.id === pair.call.id || observed.scope.callers.has(call.id)).every(isEndless)
  )
    return undefined;
  const wasWhole = comparedCallsOf(pair, observed).every(({ before }) => numbersIn(before).every(Number.isInteger));
  const reports = candidate.passes.fixed.map((id) => candidate.reproduction.run.tests.get(id)?.message ?? '');
  const isAsked = reports.length === 0 || reports.some((text) => /\d\.\d|approx|close|[<>] \d/i.test(text));
  return wasWhole && numbersIn(pair.before).length > 0 && !isAsked ? 'turns whole numbers into fractions' : undefined;
};

/** A method that only read its object now changes it, for an input unlike those of the runs. */
const writesOnRead: Sign<Compared> = (pair, observed) => {
  const writes = ({ call }: Pair, outcome: CallOutcome): boolean =>
    essenceOf(call.args[0]) !== essenceOf(outcome.args[0]);
  if (!pair.callee.isMethod || !haveSameOutcome(pair.before, pair.after) || !writes(pair, pair.after)) return undefined;
  const isWriter = observed.pairs.some(
    (other) =>
      other.call.id === pair.call.id &&
      ((other.before && writes(other, other.before)) || (!other.isMadeUp && writes(other, other.after))),
  );
  return pair.callee.returnsValue && !isWriter ? 'makes a method change the object that it only read' : undefined;
};

/** The update was made in place, and is now made to a copy that nothing keeps. */
const losesUpdate: Sign<Compared> = (pair, observed) => {
  const { call, before, after, isMadeUp } = pair;
  const index = before.args.findIndex(
    (left, place) => essenceOf(left) === essenceOf(before.result) && essenceOf(left) !== essenceOf(call.args[place]),
  );
  const isIdle = (other: Pair): boolean =>
    other.after.error !== undefined ||
    [other.after.result, other.after.args[index]].every(
      (value) => essenceOf(value) === essenceOf(other.call.args[index]),
    );
  if (isMadeUp || index < 0 || !after.steps) return undefined;
  const alike = comparedCallsOf(pair, observed).filter((other) => String(other.after.steps) === String(after.steps));
  return alike.length > 2 && alike.every(isIdle) ? 'drops an update, and returns the input as it was' : undefined;
};

const addsEmptyItem: Sign<Compared> = ({ call, before, after }, { failing }) => {
  const hasOne = (value: CallValue | undefined): boolean => isList(value) && innerValues(value).some(isEmpty);
  const isGiven = call.args.flatMap(innerValues).flatMap(nestedValues).some(isEmpty) || call.args.includes('');
  const isAsked = failing.some((other) => hasOne(other.after.result));
  return hasOne(after.result) && !hasOne(before.result) && !isGiven && !isAsked
    ? 'adds an empty item to a result'
    : undefined;
};

/** A check that refused a range of inputs, and that no value of that argument meets any more. */
const losesRefusal: Sign = (pair, { pairs, scope }) => {
  const { before, after, variation } = pair;
  const [from = 0, to = 0] = [numberIn(variation?.from), numberIn(variation?.to)];
  if (!before || to !== from + 1 || variation?.isWild || after.error) return undefined;
  const raised = (outcome: CallOutcome, side: MarkedSide): string[] =>
    stepsOf(outcome, side).flatMap(({ isRaise, text }) => (isRaise ? text : []));
  const series = seriesOf(pair, pairs);
  const isLost = (text: string): boolean =>
    scope.after.steps.some((step) => step.text === text) &&
    !series.some((other) => raised(other.after, scope.after).includes(text));
  // A check that refused every value of this argument was about another one.
  const acceptedSome = series.some((other) => other.before && other.before.error === undefined);
  return acceptedSome && raised(before, scope.before).some(isLost)
    ? 'lets every input that was tried past a check'
    : undefined;
};

/** The order of a list made no difference, and now does, though the failing calls had theirs in order. */
const needsOrder: Sign = ({ variation, base, before, after }, { pairs, failing }) => {
  const real = variation?.isReordered && pairs.find(({ call }) => base && callKey(call) === callKey(base));
  if (!real || !real.before || !before || isBlankValue(before.result) || typeof before.result === 'boolean')
    return undefined;
  const lists = failing
    .flatMap(({ call }) => call.args.flatMap(nestedValues))
    .filter((value) => isList(value) && !innerValues(value).some((part) => innerValues(part).length > 0));
  const onlyOrderCounts =
    [real.before, real.after].every((outcome) => haveSameOutcome(outcome, before)) && !haveSameOutcome(after, before);
  return onlyOrderCounts && lists.length > 0 && lists.every(isAscending)
    ? 'works only for a list that is already sorted'
    : undefined;
};

/** A check that accepted the texts it listed now accepts one that means nothing. A check that was the wrong way round does too. */
const opensCheck: Sign = (pair, { pairs }) => {
  const turns = ({ before, after }: Pair, to: boolean): boolean => before?.result === !to && after.result === to;
  if (pair.variation?.to !== '' || !turns(pair, true)) return undefined;
  const wasListed = ({ variation, before, after }: Pair): boolean =>
    typeof variation?.to === 'string' &&
    !pair.callee.strings.includes(variation.to) &&
    before?.result === true &&
    after.result === true;
  const isReversed = pairs.some((other) => !other.variation?.isWild && turns(other, false));
  return !isReversed && seriesOf(pair, pairs).some(wasListed)
    ? 'makes a check accept values that it does not list'
    : undefined;
};

const signs = [
  nowThrows,
  changesArgument,
  losesResult,
  addsEmptyItem,
  changesAfterCrash,
  leavesItsBranch,
  makesSomethingOfNothing,
  becomesFraction,
  writesOnRead,
  losesUpdate,
];

function gainsKind({ before, after }: Pair): boolean {
  if (!before || before.error !== undefined || isEmpty(after.result)) return false;
  const kinds = new Set(nestedValues(before.result).map(kindOf));
  return (
    (kinds.has('text') || kindOf(before.result) === 'nothing') &&
    nestedValues(after.result).some((part) => !kinds.has(kindOf(part)))
  );
}

export function findBrokenCalls(observed: BehaviourObservations): Doubt[] {
  const { pairs, scope } = observed;
  // A receiver that the patched constructor made may mean something else to the unpatched methods.
  const remade = [...scope.changed].flatMap((id) => /^(.*\.)(__init__|constructor)$/.exec(id)?.[1] ?? []);
  const isComparable = ({ call, wasInFailingRun, variation }: Compared): boolean =>
    !variation?.isWild && (wasInFailingRun || !remade.some((owner) => call.id.startsWith(owner)));
  // A function that lacked a conversion or a `return` never worked, though it took any input without complaint.
  const converted = new Set(observed.failing.filter(gainsKind).map(({ call }) => call.id));
  const changed = pairs
    .filter(differs)
    .filter((pair) => isComparable(pair) && worked(pair) && !(pair.isMadeUp && converted.has(pair.call.id)));
  const found = [
    ...findSigns(signs, changed, observed),
    ...findSigns([losesRefusal, opensCheck, needsOrder], pairs, observed),
  ];
  return found.map(({ pair, finding }) => {
    const { call, before, after } = showChange(pair);
    const [was, is] = [pair.before?.error ? 'threw' : 'gave', pair.after.error ? 'throws' : 'gives'];
    const detail = `The patch ${finding}: ${call} ${was} ${before}, and now ${is} ${after}.`;
    return { check: 'nothing-else-broke', detail, pair };
  });
}
