// Calls that worked, and that the patch changes in a way which the failure does not explain.
import { isOffByOne, isOneCorrection } from './edits';
import { differs, type Compared, type Doubt, type Evidence } from './evidence';
import type { Step } from './outline';
import type { Pair } from './pairs';
import type { Side } from './scope';
import { showChange, showValue } from './show';
import { endsAlike, essenceOf, isBlank, isEmpty, isPython, junkIn, kindOf, numberOf, partsOf, within } from './values';
import type { Outcome, Value } from './values';

/** Completes "…, so it …", or gives undefined. */
type Rule = (pair: Compared, evidence: Evidence) => string | undefined;

const stepsOf = ({ steps = [] }: Outcome, side: Side): Step[] => steps.flatMap((number) => side.steps[number] ?? []);
const sameFunction = (pair: Compared, { pairs }: Evidence): Compared[] =>
  pairs.filter(
    (other): other is Compared => other.call.id === pair.call.id && !!other.before && !other.variation?.isWild,
  );

export function junkOf({ result, printed = '' }: Outcome, inPython: boolean): string[] {
  // A function with nothing to return gives undefined.
  return junkIn(`${kindOf(result) === 'nothing' ? '' : showValue(result, inPython, true)} ${printed}`);
}

function worked({ before, call }: Compared): boolean {
  const isSenseless = (value: Value): boolean =>
    Object.is(numberOf(value), -0) || Math.abs(numberOf(value) ?? 0) === Infinity;
  return (
    before.error === undefined &&
    junkOf(before, isPython(call.id)).length === 0 &&
    !within(before.result).some(isSenseless)
  );
}

/** Once a count starts at one, zero is no input any more, and so on for every limit that has moved. */
const isPastMovedLimit = ({ variation }: Compared, { scope }: Evidence): boolean =>
  numberOf(variation?.to) !== undefined && isOffByOne(scope.edits);

const nowThrows: Rule = (pair, evidence) => {
  const { after, isMadeUp } = pair;
  if (after.error === undefined || evidence.failing.includes(pair) || isPastMovedLimit(pair, evidence))
    return undefined;
  // The error is how the project refuses an input, or how a parser refuses text that we made up.
  const isMeant =
    stepsOf(after, evidence.scope.after).some(({ isRaise }) => isRaise) ||
    evidence.pairs.some((other) => !other.isMadeUp && other.after.error === after.error) ||
    (pair.variation?.to === '' && /^(ValueError|SyntaxError|RangeError|InvalidOperation|JSONDecodeError)$/.test(after.error));
  // A function that refused some odd inputs in this way before may now refuse others.
  const isAlike = (other: Compared): boolean => other.before.error === after.error && other.base === pair.base;
  const refusedAlike = pair.base && !evidence.isCrash && sameFunction(pair, evidence).some(isAlike);
  return isMadeUp && (isMeant || refusedAlike) ? undefined : 'breaks a call that worked';
};

function lostParts(given: Value | undefined, left: Value | undefined): boolean {
  const kept = new Set(partsOf(left).map(essenceOf));
  return partsOf(left).length <= partsOf(given).length && partsOf(given).some((part) => !kept.has(essenceOf(part)));
}

const changesArgument: Rule = (pair, evidence) => {
  const { call, after, target } = pair;
  const others = sameFunction(pair, evidence).filter(({ before }) => before.error === undefined);
  // Where the failing calls return what they did, the change to the argument is the fix.
  const own = evidence.failing.filter((other) => other.call.id === call.id);
  if (!target.returnsValue || (own.length > 0 && own.every(({ before, after }) => before && endsAlike(before, after))))
    return undefined;
  const isHarmed = (given: Value, index: number): boolean => {
    if ((target.isMethod && index === 0) || essenceOf(given) === essenceOf(after.args[index])) return false;
    if (others.every(({ call, before }) => essenceOf(call.args[index]) === essenceOf(before.args[index])))
      return !evidence.isCrash || (pair.before.result !== undefined && !isBlank(pair.before.result));
    return (
      lostParts(given, after.args[index]) &&
      !others.some(({ call, before }) => lostParts(call.args[index], before.args[index]))
    );
  };
  return call.args.some(isHarmed) ? "changes its caller's data" : undefined;
};

const losesResult: Rule = (pair, evidence) => {
  const { before, after, call } = pair;
  if (after.error !== undefined || evidence.failing.includes(pair) || isPastMovedLimit(pair, evidence))
    return undefined;
  const [was, is] = [kindOf(before.result), kindOf(after.result)];
  if (was !== 'nothing' && junkOf(after, isPython(call.id)).length > 0) return 'breaks a result that was right';
  const isAsked = !evidence.isCrash && evidence.failing.some((other) => kindOf(other.after.result) === is);
  const isAbsent = was === 'nothing' || (is === 'nothing' && isBlank(before.result));
  return was === is || isAsked || isAbsent ? undefined : `gives ${is} in place of ${was}`;
};

const changesAfterCrash: Rule = ({ before, after }, { isCrash, scope, failing }) => {
  const gaveNothing = isBlank(before.result) && !before.printed;
  if (!isCrash || after.error !== undefined || gaveNothing || endsAlike(before, after)) return undefined;
  // Adding one to a divisor avoids zero, and corrects nothing.
  const isDodge =
    failing[0]?.before?.error === 'ZeroDivisionError' && scope.edits.some(({ added }) => added.includes('1'));
  const isExplained = (isOffByOne(scope.edits) && !isDodge) || isOneCorrection(scope.edits);
  return isExplained ? undefined : 'changes a result that had no part in the failure';
};

/** A wrong result explains changes on the branches that the failing calls took, and no others. */
const leavesItsBranch: Rule = (pair, { failing, scope, isCrash }) => {
  const known = failing.flatMap(({ before }) => (before?.steps ? [before] : []));
  if (isCrash || known.length === 0 || endsAlike(pair.before, pair.after) || isOneCorrection(scope.edits))
    return undefined;
  const texts = (outcome: Outcome, side: Side): string[] => stepsOf(outcome, side).map(({ text }) => text);
  const explained = new Set([
    ...known.flatMap((outcome) => texts(outcome, scope.before)),
    ...texts(pair.after, scope.after),
  ]);
  const left = stepsOf(pair.before, scope.before).find(({ text }) => !explained.has(text));
  return left && `changes the branch at ${left.file}:${left.firstLine}, which the failing input never took`;
};

/** Where results rise in steps, adding to all of them is right for one input and wrong at every step's edge. */
const makesSomethingOfNothing: Rule = (pair, evidence) => {
  const { variation, before, after } = pair;
  if (!variation || !isBlank(variation.to) || numberOf(before.result) !== 0 || !numberOf(after.result))
    return undefined;
  const series = sameFunction(pair, evidence).filter(
    (other) => other.base === pair.base && other.variation?.slot === variation.slot,
  );
  const results = new Set(series.map((other) => essenceOf(other.before.result)));
  const inputs = new Set(series.map((other) => essenceOf(other.variation?.to)));
  const isStepwise =
    kindOf(variation.to) === 'a number'
      ? results.size > 1 && results.size < inputs.size
      : /\/\/|floor/.test(pair.target.text);
  const isAsked = evidence.failing.some(({ call }) => call.args.some(isBlank));
  const isShifted = series.every(
    (other) =>
      other.before.error ??
      (numberOf(other.after.result) ?? 0) - (numberOf(other.before.result) ?? 0) === numberOf(after.result),
  );
  return isStepwise && isShifted && !isAsked ? 'adds to every result, even that of an empty input' : undefined;
};

const addsEmptyItem: Rule = ({ call, before, after }, { failing }) => {
  const hasOne = (value: Value | undefined): boolean => kindOf(value) === 'a list' && partsOf(value).some(isEmpty);
  const isGiven = call.args.flatMap(partsOf).flatMap(within).some(isEmpty) || call.args.includes('');
  const isAsked = failing.some((other) => hasOne(other.after.result));
  return hasOne(after.result) && !hasOne(before.result) && !isGiven && !isAsked
    ? 'adds an empty item to a result'
    : undefined;
};

/** A check that refused a range of inputs, and that no value of that argument meets any more. */
function findLostRefusal({ pairs, scope }: Evidence): Pair | undefined {
  const raised = (outcome: Outcome | undefined, side: Side): string[] =>
    outcome ? stepsOf(outcome, side).flatMap(({ isRaise, text }) => (isRaise ? text : [])) : [];
  return pairs.find(({ before, after, variation, base }) => {
    const [from = 0, to = 0] = [numberOf(variation?.from), numberOf(variation?.to)];
    const series = (): Pair[] => pairs.filter((other) => other.base === base && other.variation?.slot === variation?.slot);
    const isLost = (text: string): boolean =>
      scope.after.steps.some((step) => step.text === text) &&
      // A check that refused every value of this argument was about another one.
      series().some((other) => other.before && other.before.error === undefined) &&
      !series().some((other) => raised(other.after, scope.after).includes(text));
    return to === from + 1 && !variation?.isWild && !after.error && raised(before, scope.before).some(isLost);
  });
}

function doubtOf(pair: Pair, finding: string): Doubt {
  const { call, before, after } = showChange(pair);
  const [was, is] = [pair.before?.error ? 'threw' : 'gave', pair.after.error ? 'throws' : 'gives'];
  return {
    check: 'nothing-else-broke',
    detail: `The patch ${finding}: ${call} ${was} ${before}, and now ${is} ${after}.`,
    pair,
  };
}

const rules = [
  nowThrows,
  changesArgument,
  losesResult,
  addsEmptyItem,
  changesAfterCrash,
  leavesItsBranch,
  makesSomethingOfNothing,
];

function gainsKind({ before, after }: Pair): boolean {
  if (!before || before.error !== undefined || isEmpty(after.result)) return false;
  const kinds = new Set(within(before.result).map(kindOf));
  return (
    (kinds.has('text') || kindOf(before.result) === 'nothing') &&
    within(after.result).some((part) => !kinds.has(kindOf(part)))
  );
}

export function findBrokenCalls(evidence: Evidence): Doubt[] {
  const { pairs, scope } = evidence;
  // A receiver that the patched constructor made may mean something else to the unpatched methods.
  const remade = [...scope.changed].flatMap((id) => /^(.*\.)(__init__|constructor)$/.exec(id)?.[1] ?? []);
  const isComparable = ({ call, wasInFailingRun, variation }: Compared): boolean =>
    !variation?.isWild && (wasInFailingRun || !remade.some((owner) => call.id.startsWith(owner)));
  // A function that lacked a conversion or a `return` never worked, though it took any input without complaint.
  const converted = new Set(evidence.failing.filter(gainsKind).map(({ call }) => call.id));
  const changed = pairs
    .filter(differs)
    .filter((pair) => isComparable(pair) && worked(pair) && !(pair.isMadeUp && converted.has(pair.call.id)));
  const broken = rules.flatMap((rule) => {
    for (const pair of changed) {
      const finding = rule(pair, evidence);
      if (finding) return doubtOf(pair, finding);
    }
    return [];
  });
  const accepted = findLostRefusal(evidence);
  return accepted ? [...broken, doubtOf(accepted, 'lets every input that was tried past a check')] : broken;
}
