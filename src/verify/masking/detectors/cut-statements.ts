import { lost } from '../changed-file';
import { findingAtLoss, type Detector, type Finding, type Review } from '../review';
import { freshReferences, hasTwin, isReference, replacementOf } from '../rewrites';
import type { Site } from '../sites';
import { effectOf, fails, isAssertion, isLog } from '../syntax/effects';
import {
  argumentsOf,
  calledName,
  isCall,
  isClass,
  isFunction,
  isImport,
  isMember,
  isStatement,
  isSubscript,
  namesIn,
  ownNodes,
  receiverOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { keyText, scalarsIn } from '../syntax/values';

// Steps that a value may simply not need, being of the right kind already.
const redundantMethod =
  /^(decode|encode|json|read|items|keys|values|tolist|item|toString|then|date|getTime|split|unwrap|clone|to_string)$/;
const redundantFunction =
  /^(loads?|parse|enumerate|len|range|str|String|list|tuple|dict|next|open|entries|keys|values|stringify|dumps|run)$/;
const wrongKind = /TypeError|AttributeError|SyntaxError|\bTS\d/;
const absentValue = /undefined|\bnull\b|NoneType|KeyError|IndexError|NameError|ReferenceError/;

/** The expression that a reference ends: `a.b` for the `b` in it. */
function accessOf(reference: Node): Node {
  const { parent } = reference;
  return parent && (isMember(parent) || isSubscript(parent)) && parent.children[0] !== reference ? parent : reference;
}

/** Whether a statement that no longer has this reference may still do all that it did. */
function isDispensable(review: Review, reference: Node, kept: ReadonlySet<string>): boolean {
  const { errorText } = review;
  const word = keyText(reference);
  if (
    /^(self|this)$/.test(word) ||
    (review.reportedWords.has(word) && /^(true|false|null|nil|none|undefined)$/i.test(word))
  )
    return true;
  const access = accessOf(reference);
  const around = [access, ...access.ancestors()];
  const isKept = (node: Node | undefined): boolean =>
    node !== undefined && namesIn(node).every((name) => kept.has(name));
  if (around.some((node) => node.field === 'subscript' || node.field === 'index')) return true;
  if (/positional argument|TS2554|multiple values/.test(errorText) && around.some((node) => node.field === 'arguments'))
    return true;
  const call = access.parent && isCall(access.parent) && calledName(access.parent) === word ? access.parent : undefined;
  if (call) {
    if (!wrongKind.test(errorText) || (isStatement(call) && word !== 'run')) return false;
    const [argument] = argumentsOf(call);
    if (redundantMethod.test(word) && isKept(receiverOf(call)) && !/undefined|NoneType/.test(errorText)) return true;
    return redundantFunction.test(word) && isKept(argument) && !/serializable|circular|not a function/.test(errorText);
  }
  // A qualifier or a step in the middle of a path. What matters is that the path's end is still there.
  if (access.parent && (isMember(access.parent) || isSubscript(access.parent)) && access.parent.children[0] === access)
    return true;
  if (/unpack/.test(errorText) || around.some((node) => node.field === 'left' && /^for/.test(node.parent?.type ?? '')))
    return true;
  return access !== reference && isKept(access.children[0]) && !absentValue.test(errorText);
}

function judge(review: Review, { file, statement }: Site, gone: ReadonlySet<Node>): Finding[] {
  if (!statement || file.role !== 'source' || file.before.tree?.hasError || hasTwin(statement)) return [];
  if ([isImport, isFunction, isClass, fails, isAssertion].some((is) => is(statement))) return [];
  const replacement = replacementOf(file, statement);
  const kept = new Set(replacement.flatMap((node) => [...namesIn(node), ...scalarsIn(node)]));
  const missing = ownNodes(statement).filter((node) => gone.has(node) && !kept.has(keyText(node)));
  if (missing.length === 0 || freshReferences(file, statement).length > 0) return [];
  const report = (seen: string): Finding[] => [findingAtLoss('masks', { file, node: statement }, seen)];
  if (replacement.length === 0) return report('drops the failing statement');
  if (missing.every((reference) => isDispensable(review, reference, kept))) return [];
  const isTrivial = /nothing|fallback/.test(effectOf(replacement)) && !isLog(statement);
  if (
    isTrivial &&
    (!review.covered ||
      replacement.every(
        (node) => node.type !== statement.type || namesIn(node).length === 0 || scalarsIn(node).length > 0,
      ))
  )
    return report('puts a stand-in in place of the failing code');
  return review.covered ? [] : report(`cuts \`${missing.map(keyText).at(-1)}\` out of the failing statement`);
}

/** A failing statement that the patch removes, or cuts down without bringing anything new. */
export const cutStatements: Detector = (review) => {
  const gone = new Set(lost(review.sources, (node) => isReference(node) && keyText(node)).map(({ node }) => node));
  return review.sites.flatMap((site) => judge(review, site, gone));
};
