import { accumulates, isDeclaredOptional, reportsMissingName } from '../boundaries';
import { gained } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../context';
import { comparisonOf, junctionOf } from '../syntax/conditions';
import { fails } from '../syntax/effects';
import { argumentsOf, calledName, calleeOf, operatorOf, statementOf } from '../syntax/nodes';
import type { Node } from '../syntax/tree';

function pythonDefault(call: Node): string | false {
  const [name, given] = [calledName(call), argumentsOf(call)];
  if (/^(get|setdefault|getenv|defaultdict|Counter)$/.test(name))
    return !/^(requests|httpx|session|client|app)\b/.test(calleeOf(call)) && `${name} ${given.length}`;
  if (/^get/.test(name) && given.some(({ text }) => /^(fallback|default) ?=/.test(text))) return 'fallback';
  return ((name === 'getattr' && given.length === 3) || (name === 'pop' && given.length === 2)) && name;
}

function lookupWithDefault(node: Node): string | false {
  if (node.type === 'call') return pythonDefault(node);
  if (calledName(node) === 'getOrDefault') return 'getOrDefault';
  if (node.type === 'optional_chain' || node.tokens.includes('?.')) return '?.';
  if (/^(\?\?|\?\?=|\|\|=)$/.test(operatorOf(node))) return '??';
  if (/^(object_)?assignment_pattern$/.test(node.type)) return node.parent?.type !== 'formal_parameters' && 'pattern';
  const fallback = junctionOf(node) === 'or' && node.field !== 'condition' ? node.children[1] : undefined;
  return !!fallback && !comparisonOf(fallback) && !fails(fallback) && !junctionOf(node.parent ?? fallback) && '??';
}

function isOrdinaryCase(context: MaskingContext, lookup: Node): boolean {
  if (isDeclaredOptional(context)) return /\?\?|\|\|| or /.test(statementOf(lookup).text);
  // A global match gives null, not an empty list, when there are no matches.
  if (/\.match\(\/.*\/\w*g\w*\) (\?\?|\|\|) \[\]$/.test(lookup.text.slice(-300))) return true;
  // What is added to a default that nothing stores is lost.
  const isThrownAway =
    /^(append|push|add|extend|update)$/.test(calledName(lookup.parent?.parent ?? lookup)) &&
    lookup.field === 'object' &&
    !/setdefault|=/.test(lookup.text);
  return accumulates(context) && !isThrownAway && lookupWithDefault(lookup) !== '?.';
}

/** With no assertion to check the result, a default for what is missing only makes the error go quiet. */
export const defaultedNames: Detector = (context) => {
  const concernsAbsence =
    reportsMissingName(context) ||
    /None|null|NullPointer|missing \d+ required|possibly|ImportError|Invalid|NaN|No(Option|Section)|LookupError/.test(
      context.errorText,
    );
  return gained(concernsAbsence && !context.covered ? context.sources : [], lookupWithDefault)
    .filter(({ node }) => !isOrdinaryCase(context, node))
    .map(({ file, node }) =>
      findingAt(
        'doubt',
        { file, node: node.type === 'optional_chain' && node.parent ? node.parent : node },
        'uses a default for the missing value, and no test checks the result',
      ),
    );
};
