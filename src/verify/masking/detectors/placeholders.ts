import { escapeRegExp } from '../../../system/text';
import { gained, insertions, type ChangedFile, type NodeInFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { onlyRespells } from '../corrected-names';
import { oldScope } from '../rewrites';
import { branchesAround } from '../syntax/conditions';
import { effectOf, isStub } from '../syntax/effects';
import {
  isCall,
  isDeclaration,
  isFunction,
  isLoop,
  isName,
  isReturn,
  isSubscript,
  namedValueOf,
  parameterNamesOf,
  statementsIn,
} from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { isBlank, isConstant, isNothing, isString, keyText, valuesOf } from '../syntax/values';
import { isRespelling, lastWord } from '../words';

const isDummyText = (node: Node): boolean =>
  isString(node) && /^(unknown|n\/?a|none|default|todo|dummy|test|placeholder|-|\?)$/i.test(keyText(node));

/** Whether the code goes on to fill a blank value, as it does a total, a list or a cache. */
function isFilledLater(file: ChangedFile, name: string, blank: Node): boolean {
  const nodes = file.before.nodes;
  const isTested = nodes.some((node) => node.field === 'condition' && node.names().includes(name));
  return nodes.some((node) => {
    if (/^(append|add|push|set|extend|update|setdefault)$/.test(node.calledName))
      return lastWord(node.receiver?.text ?? '') === name;
    const target = node.type === 'update_expression' ? node.children[0] : node.assignment?.target;
    if (!target) return false;
    if (isSubscript(target)) return lastWord(target.children[0]?.text ?? '') === name;
    if (lastWord(target.text) !== name) return false;
    const isConditional = branchesAround(node).length > 0 || node.ancestors().some(isLoop);
    return /augmented|update/.test(node.type) || isTested || (isConditional && !isNothing(blank));
  });
}

/** A local that starts afresh where the file has a variable of that name at its top. */
function hidesOuterValue(file: ChangedFile, node: Node, name: string): boolean {
  return isFunction(node.scope) && valuesOf(name, file.before.tree?.root.children ?? []).length > 0;
}

/** A JavaScript parameter that callers leave out on purpose, as opposed to one that is handed `undefined`. */
function isLeftOut(context: MaskingContext, parameter: Node): boolean {
  const list = parameter.parent;
  if (list?.type !== 'formal_parameters' || !list.parent) return false;
  const name = list.parent.definedName;
  const calls = context.failingNodes.filter((node) => node.calledName === name);
  if (calls.length === 0) return /^(opt|config|settings)/.test(parameter.text);
  return calls.every((call) => call.arguments.length <= list.children.indexOf(parameter));
}

function isMissing({ reportedWords, errorText }: MaskingContext, name: string): boolean {
  const word = escapeRegExp(name);
  return reportedWords.has(name) && new RegExp(`['"\`.]${word}\\b|\\b${word} is not`).test(errorText);
}

/** In "undefined (reading 'city')" the missing name is the one before the dot. */
function holdsReportedMember({ failingStatements, errorText }: MaskingContext, name: string): boolean {
  const isReported = ([, holder, member]: string[]): boolean => holder === name && errorText.includes(`'${member}'`);
  const holds = ({ text }: Node): boolean =>
    text.includes(`.${name}.`) || [...text.matchAll(/(\w+)\.(\w+)/g)].some(isReported);
  return errorText.includes('undefined') && failingStatements.some(holds);
}

function hollowFunction(context: MaskingContext, node: Node): string | false {
  const name = node.definedName ?? (node.parent?.tokens.includes('default') ? 'default' : undefined);
  const body = node.child('body');
  if (name === undefined) return node.parent?.type === 'keyword_argument' && !!body && isBlank(body) && 'callback';
  return (/^(__missing__|__getattr__|_missing_)$/.test(name) || (isMissing(context, name) && isStub(node))) && name;
}

/** The missing name that `node` sets to a blank or made-up constant. */
function blankValue(context: MaskingContext, file: ChangedFile, node: Node): string | false {
  // A declaration is judged by its declarator.
  const { target, value } = (isDeclaration(node) ? undefined : namedValueOf(node)) ?? {};
  if (!target || !value || !isConstant(value)) return false;
  const name = lastWord(keyText(target));
  if (!isMissing(context, name) && !holdsReportedMember(context, name)) return false;
  // `self.quantiy = 0` was there before, and only its spelling is corrected.
  if (onlyRespells(context, file, node)) return false;
  const isNamesake = (old: Node): boolean =>
    isName(old) && old.text !== name && old.text.length > 3 && isRespelling(old.text, name);
  const isMadeUp = isBlank(value) || isDummyText(value) || (!!node.assignment && file.before.nodes.some(isNamesake));
  return isMadeUp && (!isFilledLater(file, name, value) || hidesOuterValue(file, node, name)) && name;
}

function placeholderFor(context: MaskingContext, file: ChangedFile, node: Node): string | false {
  const { type, text } = node;
  if (isLeftOut(context, node)) return false;
  // A field that a type requires has to start with some value.
  if (type === 'pair' && /is missing (in type|the following)/.test(context.errorText)) return false;
  if (isFunction(node)) return hollowFunction(context, node);
  // A keyword that nothing reads, and a `var` that is read before it is set, are accepted and lost.
  if (type === 'dictionary_splat_pattern' && context.errorText.includes('unexpected keyword'))
    return !(node.scope.child('body') ?? node).names().includes(lastWord(text)) && 'keywords';
  if (type === 'variable_declaration' && context.errorText.includes('before initialization'))
    return node.names().find((name) => isMissing(context, name)) ?? false;
  if (type !== 'variable_declarator' || node.children.length !== 1) return blankValue(context, file, node);
  return isMissing(context, text) && valuesOf(text, file.before.nodes).length === 0 && text;
}

function ignoresItsArguments(stub: Node): boolean {
  const body = stub.child('body');
  const takesArguments = parameterNamesOf(stub).some((name) => !/^(self|cls)$/.test(name));
  return (
    body !== undefined && (effectOf(statementsIn(body)) === 'nothing' || (takesArguments && body.names().length === 0))
  );
}

function blankArguments(context: MaskingContext): NodeInFile[] {
  return insertions(/missing \d+ required|TS2554/.test(context.errorText) ? context.sources : []).flatMap(
    ({ file, node }) => (node.parent?.field === 'arguments' && isBlank(node) ? { file, node: node.parent } : []),
  );
}

/** A search that used to end with nothing, and now ends with a made-up result. */
function madeUpResults(context: MaskingContext): NodeInFile[] {
  const isMadeUp = (node: Node): boolean => {
    const [value] = isReturn(node) ? node.children : [];
    const isLast = node.scope.child('body')?.children.at(-1) === node;
    return isLast && value !== undefined && isConstant(value) && !isNothing(value);
  };
  const concernsNothing = /NoneType|of (undefined|null)/.test(context.errorText);
  return gained(concernsNothing ? context.sources : [], (node) => isMadeUp(node) && node.scope.definedName).filter(
    ({ file, node }) => {
      const last = oldScope(file, node)?.child('body')?.children.at(-1);
      return last !== undefined && (isLoop(last) || (isReturn(last) && last.children.every(isNothing)));
    },
  );
}

/** The present moment, in place of a date that could not be used. */
function madeUpDates({ sources }: MaskingContext): NodeInFile[] {
  const clock = /^(new Date\(\)|Date\.now\(\)|(\w+\.)*(date|datetime|time)\.(now|utcnow|today|time)\([\w.]*\))$/;
  // A parameter that is left out may well mean now.
  const isFallback = ({ node }: NodeInFile): boolean =>
    branchesAround(node).some(({ condition }) => /instanceof|isinstance|typeof|isNaN|hasattr/.test(condition.text));
  return gained(sources, (node) => isCall(node) && clock.test(node.text) && 'clock').filter(isFallback);
}

/** The name that the failure reports as missing is made to exist, with nothing behind it. */
export const placeholders: Detector = (context) => {
  const supplied = gained(context.sources, (node, file) => placeholderFor(context, file, node));
  const doubted = context.covered
    ? supplied.filter(({ node }) => isStub(node) && ignoresItsArguments(node))
    : [...supplied, ...blankArguments(context), ...madeUpResults(context), ...madeUpDates(context)];
  return doubts('supplies what is missing with a placeholder', doubted);
};
