import { callTypes, isKind } from '../../../languages';
import { childrenOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { filterAsync } from '../../../system/lists';
import { oncePer } from '../../../system/remember';
import type { KnownName } from '../spelling/closest';
import { lastName, nodesAtLine } from './syntax';
import { codeOf, type Code, type Trees } from './trees';

export interface CallSite {
  readonly node: SyntaxNode;
  readonly callee: SyntaxNode;
  /** The last name of the callee. */
  readonly name: string;
  readonly positional: readonly SyntaxNode[];
  /** Each keyword's whole argument. */
  readonly keywords: ReadonlyMap<string, SyntaxNode>;
  /** With `*rows`, `**options` or `...rows`, the count of arguments is unknown. */
  readonly isSpread: boolean;
  /** `options` in `**options`. */
  readonly spreadMappings: readonly SyntaxNode[];
}

export interface Parameter {
  readonly name: string;
  readonly node: SyntaxNode;
  readonly fallback?: SyntaxNode;
  readonly isRequired: boolean;
  readonly isKeywordOnly: boolean;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly takesMore: boolean;
  readonly takesAnyKeyword: boolean;
}

const mostCalls = 300;
const calleeOf = (call: SyntaxNode): SyntaxNode => field(call, 'function') ?? field(call, 'constructor') ?? call;

export function readCall(node: SyntaxNode): CallSite {
  const callee = calleeOf(node);
  const list = field(node, 'arguments');
  const all = list?.type === 'generator_expression' ? [list] : childrenOf(list);
  const keywords = all.filter(({ type }) => type === 'keyword_argument');
  return {
    node,
    callee,
    name: lastName(callee),
    positional: all.filter((item) => item.type !== 'keyword_argument' && !isKind(item, 'spread')),
    keywords: new Map(keywords.map((item) => [field(item, 'name')?.text ?? '', item])),
    isSpread: all.some((item) => isKind(item, 'spread')),
    spreadMappings: all.filter(({ type }) => type === 'dictionary_splat').flatMap(childrenOf),
  };
}

/** The call of which `callee` is the function. */
export function callOf(callee: SyntaxNode): CallSite | undefined {
  const isCalled = isField(callee, 'function') || isField(callee, 'constructor');
  return isCalled && callee.parent ? readCall(callee.parent) : undefined;
}

/** The call that is given `argument`, by position or by keyword. */
export function callTaking(argument: SyntaxNode | undefined): CallSite | undefined {
  const given = argument?.parent?.type === 'keyword_argument' ? argument.parent : argument;
  // A lone generator has no list around it.
  const list = /^argument(?:s|_list)$/.test(given?.parent?.type ?? '') ? given?.parent : given;
  return list?.parent && isField(list, 'arguments') ? readCall(list.parent) : undefined;
}

const callsIn = oncePer(({ root }: Code) =>
  descendantsOf(root, ...callTypes).map((node) => ({ node, name: lastName(calleeOf(node)) })),
);

/** The calls of `name` in a file, under an import's alias too. */
export function callsNamed(code: Code, name: string): CallSite[] {
  const aliases = code.file.imports.filter(({ imported }) => imported === name).map(({ local }) => local);
  return callsIn(code).flatMap((call) =>
    call.name === name || aliases.includes(call.name) ? readCall(call.node) : [],
  );
}

/** The same in every file of the project, `near` first. */
export async function callsInProject(trees: Trees, near: Code, name: string): Promise<CallSite[]> {
  return (await trees.mentioning(near, name)).flatMap((code) => callsNamed(code, name));
}

/** `first`, and the project's other calls of its name that pass `isSame`. */
export async function sameCalls(
  trees: Trees,
  first: CallSite,
  isSame: (call: CallSite) => Promise<boolean>,
): Promise<CallSite[]> {
  const calls = await callsInProject(trees, codeOf(first.node), first.name);
  const others = calls.filter(({ node }) => !node.equals(first.node)).slice(0, mostCalls);
  return [first, ...(await filterAsync(others, isSame))];
}

export const callsAtLine = (code: Code | undefined, line: number): CallSite[] =>
  nodesAtLine(code, line, ...callTypes).map(readCall);

/** `skipped` leaves out `self`. */
export function readSignature(definition: SyntaxNode, skipped = 0): Signature {
  const single = field(definition, 'parameter');
  const parameters: Parameter[] = [];
  let [takesMore, takesAnyKeyword, isKeywordOnly] = [false, false, false];
  for (const node of single ? [single] : childrenOf(field(definition, 'parameters'))) {
    const { text } = node;
    if (text.startsWith('**')) takesAnyKeyword = true;
    else if (/^(?:\*|\.\.\.)/.test(text)) [takesMore, isKeywordOnly] = [text !== '*', true];
    else if (text !== '/') {
      const fallback = /_parameter$|^assignment_pattern$/.test(node.type)
        ? (field(node, 'value') ?? field(node, 'right'))
        : undefined;
      const name = /^[\p{L}\p{N}_$]*/u.exec((field(node, 'pattern') ?? node).text)?.[0] ?? '';
      const isRequired = !fallback && node.type !== 'optional_parameter';
      parameters.push({ name, node, fallback, isRequired, isKeywordOnly });
    }
  }
  return { parameters: parameters.slice(skipped), takesMore, takesAnyKeyword };
}

/** The parameters that a call gives no value. */
export function unfilled({ parameters }: Signature, call: CallSite): Parameter[] {
  return parameters.filter(
    ({ name, isKeywordOnly }, index) => !call.keywords.has(name) && (isKeywordOnly || index >= call.positional.length),
  );
}

export function fits(signature: Signature, call: CallSite): boolean {
  const { parameters, takesMore, takesAnyKeyword } = signature;
  if (call.isSpread) return true;
  const isKnown = (keyword: string): boolean => takesAnyKeyword || parameters.some(({ name }) => name === keyword);
  return (
    (takesMore || call.positional.length <= parameters.filter(({ isKeywordOnly }) => !isKeywordOnly).length) &&
    [...call.keywords.keys()].every(isKnown) &&
    !unfilled(signature, call).some(({ isRequired }) => isRequired)
  );
}

/** What a signature tells of its function as a candidate for a call. */
export function fitOf(signature: Signature, call: CallSite): Pick<KnownName, 'fits' | 'parameters'> {
  return { fits: fits(signature, call), parameters: signature.parameters.map(({ name }) => name) };
}
