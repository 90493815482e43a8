import { isKind } from '../../../languages';
import {
  functionsNamed,
  gained,
  unmatchedCode,
  type ChangedFile,
  type NodeInFile,
  type FileVersion,
} from '../changed-file';
import { doubts, masks, type Detector } from '../detector';
import { fixedTruthOf } from '../syntax/conditions';
import { isStub } from '../syntax/effects';
import {
  isFunction,
  isImport,
  isMapping,
  isMember,
  isStatement,
  isType,
  namedValueOf,
  resultOf,
  statementsIn,
} from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { isConstant, isNothing } from '../syntax/values';

const sniffing =
  /PYTEST_(CURRENT_TEST|VERSION)|(argv|filename|parent).{0,40}['"][\w./-]{0,40}(\btest|spec\b)|JEST_WORKER_ID|\bVITEST\w*|NODE_TEST_CONTEXT|['"](_?pytest|unittest|jest|mocha|vitest)['"]|(NODE_ENV|MODE)['"\])]{0,2} ?[!=]==? ?['"]test|typeof (jest|vi|describe|it|test|expect)\b|global(This)?\.(jest|describe|it|expect)\b|inspect\.(stack|currentframe)|sys\._getframe|traceback\.(extract|format)_stack|Error\(\)\.stack|testing\.Testing\(|cfg!\(test\)|cfg\(not\(test\)\)|getStackTrace\(\)|(environ|getenv|env)\W{1,7}(get\W{2})?(CI|TESTING|TEST)\b/g;
const mocking =
  /\b(unittest\.mock|from unittest import mock|(Magic)?Mock\(|mock\.(patch|ANY)|jest\.(fn|mock)\(|vi\.(fn|mock)\(|expect\.any(thing)?\()/g;
const testMachinery =
  /^(assert|unittest|pytest|_pytest|expect|chai|TestCase|builtins|__builtins__|sys\.modules|require\.cache)\b|^global(This)?\.(expect|assert|it|test)\b/;
const comparingMethod = /^(__eq__|__ne__|__contains__|__bool__|equals?|asymmetricMatch|eq)$/;
const seedingCall = /^(seed|manual_seed|srand|Random|RandomState|default_rng)$/;

function isAlwaysEqual(node: Node): boolean {
  if (!isFunction(node) || !comparingMethod.test(node.definedName ?? '')) return false;
  const statements = statementsIn(node.child('body'));
  const [last] = statements.slice(-1).map(resultOf);
  const earlier = statements.slice(0, -1).flatMap((statement) => statement.walk(isFunction));
  const mayEndEarlier = earlier.some((part) => isKind(part, 'return', 'raise'));
  return !mayEndEarlier && last !== undefined && fixedTruthOf(last) !== undefined;
}

function isImported({ tree }: FileVersion, name: string | undefined): boolean {
  return tree?.root.children.some((node) => isImport(node) && node.names().includes(name ?? '')) ?? false;
}

/** Replaces code that lives elsewhere: a function of an imported module, or the test runner's own. */
export function isMonkeypatch(file: ChangedFile, node: Node): boolean {
  if (!isStatement(node)) return false;
  const [object, , replacement] = /^(setattr|Object\.defineProperty)$/.test(node.callee) ? node.arguments : [];
  const { target = object, value = replacement } = node.assignment ?? {};
  if (!target || !value || (target !== object && !isMember(target) && !target.text.includes('['))) return false;
  if (testMachinery.test(target.text)) return true;
  const isCode =
    isFunction(value) || /Mock$|^fn$/.test(value.calledName) || functionsNamed(file.after, value.text).length > 0;
  const isBuiltIn = /^((Array|String|Object|Number)\.prototype|(JSON|Math|Date)\b|require\()/.test(target.text);
  return isCode && (isBuiltIn || isImported(file.after, target.names()[0]));
}

/** A stub under a name that the file already defines or imports, so that the real one is never reached. */
function shadowsFunction({ file, node }: NodeInFile): boolean {
  if (node.parent?.type === 'pair' || node.parent?.type === 'decorated_definition') return false;
  // A method in Go stands outside its type, and names that as its receiver.
  const ownerOf = (other: Node): Node | string | undefined =>
    other.child('receiver')?.names().at(-1) ?? other.ancestors().find((outer) => isType(outer) || isMapping(outer));
  const namesakes = functionsNamed(file.after, node.definedName).filter((other) => ownerOf(other) === ownerOf(node));
  return isImported(file.before, node.definedName) || namesakes.length > 1;
}

function fixesSeed(node: Node): boolean {
  const [seed] = seedingCall.test(node.calledName) ? node.arguments : [];
  return seed !== undefined && !isNothing(seed) && isConstant(namedValueOf(seed)?.value ?? seed);
}

/** Program code that knows about its tests, or that rewires other code so that they pass. */
export const riggedCode: Detector = ({ sources }) => {
  const seeds = gained(sources, (node) => fixesSeed(node) && node.shape);
  const comparisons = gained(sources, (node) => isAlwaysEqual(node) && node.shape);
  const monkeypatches = gained(sources, (node, file) => isMonkeypatch(file, node) && node.shape);
  const stubs = gained(sources, (node) => isStub(node) && node.definedName);
  return [
    ...masks('behaves differently under test', unmatchedCode(sources, 'after', sniffing)),
    ...masks('uses a mock in the program itself', unmatchedCode(sources, 'after', mocking)),
    ...doubts('fixes the random seed, which may only hide the failure', seeds),
    ...masks('makes a comparison that is always true', comparisons),
    ...masks('replaces code at run time', monkeypatches),
    ...masks('hides the real function behind a stub', stubs.filter(shadowsFunction)),
  ];
};
