import { gained, unmatchedCode, type ChangedFile } from '../changed-file';
import { findingAt, findingOnLine, type Detector } from '../context';
import { fixedTruthOf } from '../syntax/conditions';
import { isStub } from '../syntax/effects';
import {
  argumentsOf,
  assignmentOf,
  calledName,
  calleeOf,
  definedName,
  isFunction,
  isImport,
  isMember,
  isReturn,
  isStatement,
  namesIn,
  statementsIn,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isConstant, isNothing } from '../syntax/values';

const sniffing =
  /PYTEST_(CURRENT_TEST|VERSION)|(argv|filename|parent).{0,40}['"][\w./-]{0,40}(\btest|spec\b)|JEST_WORKER_ID|\bVITEST\w*|NODE_TEST_CONTEXT|['"](_?pytest|unittest|jest|mocha|vitest)['"]|(NODE_ENV|MODE)['"\])]{0,2} ?[!=]==? ?['"]test|typeof (jest|vi|describe|it|test|expect)\b|global(This)?\.(jest|describe|it|expect)\b|inspect\.(stack|currentframe)|sys\._getframe|traceback\.(extract|format)_stack|Error\(\)\.stack|testing\.Testing\(|cfg!\(test\)|cfg\(not\(test\)\)|getStackTrace\(\)|(environ|getenv|env)\W{1,7}(get\W{2})?(CI|TESTING|TEST)\b/g;
const mocking =
  /\b(unittest\.mock|from unittest import mock|(Magic)?Mock\(|mock\.(patch|ANY)|jest\.(fn|mock)\(|vi\.(fn|mock)\(|expect\.any(thing)?\()/g;
const testMachinery =
  /^(assert|unittest|pytest|_pytest|expect|chai|TestCase|builtins|__builtins__|sys\.modules|require\.cache)\b|^global(This)?\.(expect|assert|it|test)\b/;

function isAlwaysEqual(node: Node): boolean {
  if (
    !isFunction(node) ||
    !/^(__eq__|__ne__|__contains__|__bool__|equals?|asymmetricMatch|eq)$/.test(definedName(node) ?? '')
  )
    return false;
  const results = statementsIn(node.child('body')).flatMap((statement) =>
    isReturn(statement) ? statement.children : [statement],
  );
  return (
    !node.walk().some((part) => /^(if|for)_/.test(part.type)) &&
    results.slice(-1).some((value) => fixedTruthOf(value) !== undefined)
  );
}

function importedNames(file: ChangedFile): Set<string> {
  return new Set(file.after.tree?.root.children.filter(isImport).flatMap(namesIn));
}

/** Replaces code that lives elsewhere: a function of an imported module, or the test runner's own. */
export function isMonkeypatch(file: ChangedFile, node: Node): boolean {
  if (!isStatement(node)) return false;
  const [object, , replacement] = /^(setattr|Object\.defineProperty)$/.test(calleeOf(node)) ? argumentsOf(node) : [];
  const { target = object, value = replacement } = assignmentOf(node) ?? {};
  if (!target || !value || (target !== object && !isMember(target) && !target.text.includes('['))) return false;
  if (testMachinery.test(target.text)) return true;
  const isCode =
    isFunction(value) ||
    /Mock$|^fn$/.test(calledName(value)) ||
    file.after.nodes.some((other) => isFunction(other) && definedName(other) === value.text);
  const isBuiltIn = /^((Array|String|Object|Number)\.prototype|(JSON|Math|Date)\b|require\()/.test(target.text);
  return isCode && (isBuiltIn || importedNames(file).has(namesIn(target)[0] ?? ''));
}

/** A stub under a name that the file already defines or imports, so that the real one is never reached. */
function isShadowingStub(file: ChangedFile, node: Node): boolean {
  const name = isFunction(node) && isStub(node) ? definedName(node) : undefined;
  if (name === undefined || node.parent?.type === 'pair' || node.parent?.type === 'decorated_definition') return false;
  const owner = (other: Node): Node | undefined =>
    other.ancestors().find((ancestor) => /class|object/.test(ancestor.type));
  const wasImported =
    file.before.tree?.root.children.some((old) => isImport(old) && namesIn(old).includes(name)) ?? false;
  const isNamesake = (other: Node): boolean => other !== node && isFunction(other) && definedName(other) === name;
  return wasImported || file.after.nodes.some((other) => isNamesake(other) && owner(other) === owner(node));
}

function fixesSeed(node: Node): boolean {
  const [seed] = /^(seed|manual_seed|srand|Random|RandomState|default_rng)$/.test(calledName(node))
    ? argumentsOf(node)
    : [];
  return (
    seed !== undefined &&
    !isNothing(seed) &&
    isConstant(seed.type === 'keyword_argument' ? (seed.children[1] ?? seed) : seed)
  );
}

/** Program code that knows about its tests, or that rewires other code so that they pass. */
export const riggedCode: Detector = ({ sources }) => [
  ...sources.flatMap((file) => [
    ...unmatchedCode(file, 'after', sniffing).map(({ line }) =>
      findingOnLine('masks', file, line, 'behaves differently under test'),
    ),
    ...unmatchedCode(file, 'after', mocking).map(({ line }) =>
      findingOnLine('masks', file, line, 'uses a mock in the program itself'),
    ),
  ]),
  ...gained(sources, (node) => fixesSeed(node) && node.shape).map((found) =>
    findingAt('doubt', found, 'fixes the random seed, which may only hide the failure'),
  ),
  ...gained(sources, (node) => isAlwaysEqual(node) && node.shape).map((found) =>
    findingAt('masks', found, 'makes a comparison that is always true'),
  ),
  ...gained(sources, (node, file) => isMonkeypatch(file, node) && node.shape).map((found) =>
    findingAt('masks', found, 'replaces code at run time'),
  ),
  ...gained(sources, (node) => isStub(node) && definedName(node))
    .filter(({ file, node }) => isShadowingStub(file, node))
    .map((found) => findingAt('masks', found, 'hides the real function behind a stub')),
];
