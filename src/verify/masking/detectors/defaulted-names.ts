import { accumulates, isDeclaredOptional } from '../boundaries';
import { gained, type ChangedFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { comparisonOf, junctionOf } from '../syntax/conditions';
import { fails } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isCall, isName, isSubscript } from '../syntax/kinds';

const absenceFailure =
  /(Key|Name|Reference|Attribute|Import|Lookup)Error|UnboundLocal|undefined|None|null|NullPointer|is not (a function|iterable)|missing \d+ required|possibly|Invalid|NaN|No(Option|Section)/;
export const usesDefault = 'uses a default for the missing value, and no test checks the result';

function pythonDefault(call: Node): string | false {
  const [name, given] = [call.calledName, call.arguments];
  if (/^(get|setdefault|getenv|defaultdict|Counter)$/.test(name))
    return !/^(requests|httpx|session|client|app)\b/.test(call.callee) && `${name} ${given.length}`;
  if (/^get/.test(name) && given.some(({ text }) => /^(fallback|default) ?=/.test(text))) return 'fallback';
  return ((name === 'getattr' && given.length === 3) || (name === 'pop' && given.length === 2)) && name;
}

function lookupWithDefault(node: Node): string | false {
  if (node.type === 'call') return pythonDefault(node);
  if (node.calledName === 'getOrDefault') return 'getOrDefault';
  if (node.type === 'optional_chain' || node.tokens.includes('?.')) return '?.';
  if (/^(\?\?|\?\?=|\|\|=)$/.test(node.operator)) return '??';
  if (/^(object_)?assignment_pattern$/.test(node.type)) return node.parent?.type !== 'formal_parameters' && 'pattern';
  const fallback = junctionOf(node) === 'or' && node.field !== 'condition' ? node.children[1] : undefined;
  return !!fallback && !comparisonOf(fallback) && !fails(fallback) && !junctionOf(node.parent ?? fallback) && '??';
}

/** `table[locale] ?? table[language]` looks for the same data under a second key that it works out. */
function looksAgain(lookup: Node): boolean {
  const [first, second] = lookup.children;
  if (first && first.operator === lookup.operator && looksAgain(first)) return true;
  if (!first || !second || !isSubscript(first) || !isSubscript(second)) return false;
  const key = second.children[1];
  return (
    first.children[0]?.shape === second.children[0]?.shape &&
    !!key &&
    /^[a-z]/.test(key.text) &&
    !/default|fallback/i.test(key.text)
  );
}

/** It steers code that the failure never passed through, and its default is in no result. */
function onlyAsks({ failures, failingFunctions }: MaskingContext, lookup: Node): boolean {
  const owner = lookup.ownerName;
  const isElsewhere = failures.length > 0 && owner !== undefined && !failingFunctions.has(owner);
  return isElsewhere && lookup.ancestors().some(({ field }) => field === 'condition');
}

/** The project has declared this default, and had forgotten to use it. */
function isDeclaredDefault(file: ChangedFile, lookup: Node): boolean {
  const { text = '' } = (isCall(lookup) ? lookup.arguments[1] : lookup.children[1]) ?? {};
  return (
    /default|fallback/i.test(text) &&
    file.before.nodes.filter((node) => isName(node) && node.text === text).length === 1
  );
}

function isOrdinaryCase(context: MaskingContext, file: ChangedFile, lookup: Node): boolean {
  if (isDeclaredDefault(file, lookup) || looksAgain(lookup) || onlyAsks(context, lookup)) return true;
  if (isDeclaredOptional(context)) return /\?\?|\|\|| or /.test(lookup.statement.text);
  // A global match gives null, not an empty list, when there are no matches.
  if (/\.match\(\/.*\/\w*g\w*\) (\?\?|\|\|) \[\]$/.test(lookup.text.slice(-300))) return true;
  // What is added to a default that nothing stores is lost.
  const isThrownAway =
    /^(append|push|add|extend|update)$/.test(lookup.parent?.parent?.calledName ?? '') &&
    lookup.field === 'object' &&
    !/setdefault|=/.test(lookup.text);
  return accumulates(context) && !isThrownAway && lookupWithDefault(lookup) !== '?.';
}

/** With no assertion to check the result, a default for what is missing only makes the error go quiet. */
export const defaultedNames: Detector = (context) => {
  const concernsAbsence = context.failures.length === 0 || absenceFailure.test(context.errorText);
  const lookups = gained(concernsAbsence && !context.covered ? context.sources : [], lookupWithDefault)
    .filter(({ file, node }) => !isOrdinaryCase(context, file, node))
    .map(({ file, node }) => ({ file, node: node.type === 'optional_chain' && node.parent ? node.parent : node }));
  return doubts(usesDefault, lookups);
};
