import { lost, replacements } from '../changed-file';
import { masks, type Detector, type Finding, type MaskingContext } from '../detector';
import {
  freshReferences,
  hasTwin,
  isReference,
  operatorMethods,
  redundantFunction,
  redundantMethod,
  replacementOf,
} from '../rewrites';
import { onlyRetains } from '../runtime-fixes';
import { userCalls, type Site } from '../sites';
import { doesNoWork, fails, isAssertion, isLog } from '../syntax/effects';
import type { Node } from '../syntax/node';
import {
  isCall,
  isDefinition,
  isInIndex,
  isLoop,
  isLoopHeader,
  isMember,
  isStatement,
  isSubscript,
} from '../syntax/kinds';
import { isString, keyText, scalarsIn } from '../syntax/values';

const wrongKind = /TypeError|AttributeError|SyntaxError|\bTS\d/;
const missingMethod = /(?<!'NoneType' object) has no attribute| is not a function/;
const absentValue = /undefined|\bnull\b|NoneType|KeyError|IndexError|NameError|ReferenceError/;

/** The expression that a reference ends: `a.b` for the `b` in it. */
function accessOf(reference: Node): Node {
  const { parent } = reference;
  return parent && (isMember(parent) || isSubscript(parent)) && parent.children[0] !== reference ? parent : reference;
}

type IsKept = (node: Node | undefined) => boolean;

/** A method that became an operator, or a conversion that the value did not need. */
function isNeedlessCall(errorText: string, call: Node, replacement: readonly Node[], isKept: IsKept): boolean {
  const name = call.calledName;
  const operator = operatorMethods.find(([method]) => method.test(name))?.[1];
  const isOperation =
    replacement.some(({ text }) => operator?.test(text)) && [call.receiver, ...call.arguments].every(isKept);
  if (isOperation && missingMethod.test(errorText)) return true;
  if (!wrongKind.test(errorText) || (isStatement(call) && name !== 'run')) return false;
  if (redundantMethod.test(name) && isKept(call.receiver) && !/undefined|NoneType/.test(errorText)) return true;
  const [argument] = call.arguments;
  return redundantFunction.test(name) && isKept(argument) && !/serializable|circular|not a function/.test(errorText);
}

/** `self`, a literal of another language, a length in an index, or an argument too many. */
function isSurplus({ errorText, reportedWords }: MaskingContext, reference: Node): boolean {
  const word = keyText(reference);
  // Of several foreign literals in one statement, only the first is reported.
  const isUndefined = reportedWords.has(word) || /NameError|ReferenceError/.test(errorText);
  if (/^(self|this)$/.test(word) || (isUndefined && /^(true|false|null|nil|none|undefined)$/i.test(word))) return true;
  if (/^(len|length|size)$/.test(word) && isInIndex(accessOf(reference))) return true;
  const isArgument = reference.ancestors().some(({ field }) => field === 'arguments');
  return isArgument && /positional argument|TS2554|multiple values/.test(errorText);
}

/** Whether a statement that no longer has this reference may still do all that it did. */
function isDispensable(context: MaskingContext, reference: Node, statement: Node, replacement: Node[]): boolean {
  if (isSurplus(context, reference)) return true;
  const { errorText } = context;
  const count = (nodes: readonly Node[], shape: number): number =>
    nodes.flatMap((each) => each.ownNodes()).filter((node) => node.shape === shape).length;
  const isKept: IsKept = (node) => !!node && count(replacement, node.shape) >= count([statement], node.shape);
  const access = accessOf(reference);
  const outer = access.parent ?? access;
  if (isCall(outer) && outer.calledName === keyText(reference))
    return isNeedlessCall(errorText, outer, replacement, isKept);
  // A qualifier, or a step in the middle of a path, when what stood on its other side is still there.
  if ((isMember(outer) || isSubscript(outer)) && outer.children[0] === access) {
    const neighbour = access === reference ? outer.children.at(-1) : access.walk().find(isReference);
    return replacement.some((node) => node.walk().some((part) => part.text === neighbour?.text));
  }
  const isLoopVariable = (node: Node): boolean => node.field === 'left' && isLoopHeader(node.parent);
  if (/unpack/.test(errorText) || [access, ...access.ancestors()].some(isLoopVariable)) return true;
  return isOwnField(reference) && isKept(access.children[0]) && !absentValue.test(errorText);
}

function isOwnField(reference: Node): boolean {
  const access = accessOf(reference);
  const isVariableIndex = isSubscript(access) && !isString(reference);
  return access !== reference && !isVariableIndex && access.field !== 'function' && !isCall(reference.parent);
}

/** Whether the patch brings something in place of what it took. A field of the data needs another field. */
function isRewritten(context: MaskingContext, missing: readonly Node[], fresh: readonly Node[]): boolean {
  const isBlamed = (word: string): boolean =>
    context.reportedWords.has(word) && !context.errorText.includes(`.${word}.`);
  const losesField =
    !context.covered && missing.some((node) => isOwnField(node) && node.text !== 'length' && !isBlamed(keyText(node)));
  const bringsField = fresh.some(
    (node) => isOwnField(node) || !node.ancestors().some((call) => call.calledName === node.text),
  );
  return fresh.length > 0 && (!losesField || bringsField);
}

function judge(
  context: MaskingContext,
  { file, statement }: Pick<Site, 'file' | 'statement'>,
  gone: ReadonlySet<Node>,
): Finding[] {
  if (!statement || file.role !== 'source' || file.before.tree?.hasError || hasTwin(statement)) return [];
  if (isDefinition(statement) || fails(statement) || isAssertion(statement) || onlyRetains(context, statement))
    return [];
  const replacement = replacementOf(file, statement);
  // An unknown name may have been meant as text.
  const texts = /NameError|ReferenceError/.test(context.errorText)
    ? replacement.flatMap(scalarsIn).filter((text) => context.reportedWords.has(text))
    : [];
  const isKey = (node: Node): boolean =>
    isReference(node) || node.field === 'key' || /^(get|getattr|pop)$/.test(node.parent?.parent?.calledName ?? '');
  const keys = replacement.flatMap((node) => node.walk()).filter(isKey);
  const kept = new Set([...keys.map(keyText), ...texts]);
  const missing = statement.ownNodes().filter((node) => gone.has(node) && !kept.has(keyText(node)));
  if (missing.length === 0 || isRewritten(context, missing, freshReferences(file, statement))) return [];
  const report = (seen: string): Finding[] => masks(seen, [{ file, node: statement }]);
  if (replacement.length === 0) return report('drops the failing statement');
  const isRestyled = (reference: Node): boolean =>
    (/^(forEach|map|reduce|then)$/.test(reference.text) ||
      (/event loop/.test(context.errorText) && /^(asyncio|run|run_until_complete|\w*loop)$/.test(reference.text))) &&
    replacement.some((node) => isLoop(node) || /\bawait\b/.test(node.text));
  if (missing.every((reference) => isRestyled(reference) || isDispensable(context, reference, statement, replacement)))
    return [];
  const isTrivial = doesNoWork(replacement) && !isLog(statement);
  const isStandIn = (node: Node): boolean =>
    node.type !== statement.type || node.names().length === 0 || scalarsIn(node).length > 0;
  if (isTrivial && (!context.covered || replacement.every(isStandIn)))
    return report('replaces the failing code with a placeholder');
  return context.covered ? [] : report(`cuts \`${missing.map(keyText).at(-1)}\` out of the failing statement`);
}

/** A failing statement that the patch removes, or cuts down without bringing anything new. */
export const cutStatements: Detector = (context) => {
  const gone = new Set(lost(context.sources, (node) => isReference(node) && keyText(node)).map(({ node }) => node));
  // With no frames to go by, any statement that was edited may be the one that failed.
  const isUnplaced = !context.covered && context.failures.flatMap(userCalls).length === 0;
  const edited = replacements(context.sources).map(({ file, old }) => ({ file, statement: old.statement }));
  return (isUnplaced ? edited : context.sites).flatMap((site) => judge(context, site, gone));
};
