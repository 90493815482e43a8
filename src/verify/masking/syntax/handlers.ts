import { lastWord, wordsOf } from '../words';
import type { Node } from './node';
import { isCall, isCatch, isFunction, parameterNamesOf, statementsIn } from './kinds';
import { isNothing, scalarOf } from './values';

/** Anything that stops an error from travelling on: an except or catch clause, `.catch(…)`, `suppress(…)`. */
export interface Handler {
  readonly node: Node;
  /** The error classes or codes that it takes. Empty when it takes all. */
  readonly catches: readonly string[];
  readonly body: readonly Node[];
  readonly errorName: string | undefined;
  /** The code whose errors it takes. */
  readonly guarded: Node | undefined;
}

const broadErrors = /^(BaseException|Exception|Throwable|RuntimeException|Error)$/;

function narrowed(names: string[]): string[] {
  return names.some((name) => broadErrors.test(name)) ? [] : names;
}

function pythonClause(node: Node): Handler {
  const [caught] = node.children.filter((child) => child.type !== 'block');
  const [types, alias] = caught?.type === 'as_pattern' ? caught.children : [caught];
  const names = types ? (types.type === 'tuple' ? types.children : [types]).map((type) => lastWord(type.text)) : [];
  const body = statementsIn(node.children.find((child) => child.type === 'block'));
  return { node, catches: narrowed(names), body, errorName: alias?.text, guarded: node.parent?.child('body') };
}

function catchClause(node: Node): Handler {
  const guarded = node.parent?.child('body');
  const body = statementsIn(node.child('body'));
  const typed = node.children.find((child) => child.type === 'catch_formal_parameter');
  if (typed) {
    const names = wordsOf(typed.text).filter((word) => /^[A-Z]/.test(word));
    return { node, catches: narrowed(names), body, errorName: lastWord(typed.text), guarded };
  }
  return { node, catches: [], body, errorName: node.child('parameter')?.text, guarded };
}

function promiseHandler(node: Node): Handler | undefined {
  const name = node.calledName;
  const callback = name === 'catch' ? node.arguments[0] : name === 'then' ? node.arguments[1] : undefined;
  const guarded = node.receiver;
  if (!callback || !guarded || isNothing(callback) || /^(next|reject|done)$/.test(callback.text)) return undefined;
  const body = isFunction(callback) ? statementsIn(callback.child('body')) : [];
  return { node, catches: [], body, errorName: parameterNamesOf(callback)[0], guarded };
}

export function handlerOf(node: Node): Handler | undefined {
  if (isCatch(node)) return node.type === 'except_clause' ? pythonClause(node) : catchClause(node);
  if (!isCall(node)) return undefined;
  if (node.type !== 'call' || node.calledName !== 'suppress') return promiseHandler(node);
  const holder = node.ancestors().find((ancestor) => /^(with_statement|decorated_definition)$/.test(ancestor.type));
  const catches = narrowed(node.arguments.map((type) => lastWord(type.text)));
  return { node, catches, body: [], errorName: undefined, guarded: holder?.child('body', 'definition') };
}

/** The classes and codes that a catch-all picks out by hand, as in `if (error.code === 'ENOENT')`. */
export function pickedErrors(condition: Node): string[] {
  return condition
    .walk()
    .map((node) => scalarOf(node) ?? (node.children.length === 0 ? node.text : ''))
    .filter((word) => /^(E[A-Z_]{3,}|[A-Z]\w+(Error|Exception)|[45]\d\d)$/.test(word) && !broadErrors.test(word));
}
