import type { SyntaxNode } from '../../../languages/syntax';
import { callsAtLine, sameCalls, type CallSite } from '../code/calls';
import { readLookup } from '../code/lookups';
import { editAt } from '../code/node-edits';
import { isWholeStatement } from '../code/syntax';
import { codeOf } from '../code/trees';
import { membersOfClass } from '../flow/classes';
import { isKnown, type Flow } from '../flow/values';
import { readMessage, type Rule } from '../rule';
import { addedWords } from '../spelling/renaming';
import { findMisspelling } from '../spelling/misspelling';
import { inPlaces } from '../wording';

const messages = [
  /^'(?<found>(?!NoneType|module)[\w.]+)' object is not callable/,
  /\.(?<found>[\p{L}\p{N}_$#]+) is not a function/u,
  /^(?<found>This expression is not callable)/,
];

/** A property or a plain attribute is called as if it were a method: `box.area()`. */
export const calledProperty: Rule = async ({ failure, flow, file, line }) => {
  const code = readMessage(failure, messages).found === undefined ? undefined : await flow.trees.of(file);
  for (const call of callsAtLine(code, line)) {
    const definition = await valueCalled(flow, call);
    if (!definition) continue;
    const same = await sameCalls(
      flow.trees,
      call,
      async (other) => (await valueCalled(flow, other))?.equals(definition) ?? false,
    );
    return {
      rootCause: `${codeOf(definition).file.path} defines \`${call.name}\` as a value, not a method, so it is read without \`()\`${inPlaces(same.length)}.`,
      edits: same.map(({ node, callee }) => editAt(node, callee.endIndex, node.endIndex, '')),
    };
  }
  return undefined;
};

/** Where a class defines what a call reaches, if that is surely a value which the call means to read. */
async function valueCalled(flow: Flow, call: CallSite): Promise<SyntaxNode | undefined> {
  const { node, callee, name } = call;
  const lookup = readLookup(callee);
  const hasArguments = call.positional.length + call.keywords.size > 0 || call.isSpread;
  // A call whose result is unused is there to do something, which reading a value does not.
  if (lookup?.form !== 'dot' || hasArguments || isWholeStatement(node) || node.type === 'new_expression')
    return undefined;
  const holders = (await flow.holdersOf(lookup)).filter(isKnown);
  const values = await flow.valuesOf(callee);
  if (values.some(({ kind }) => /^(?:function|class|library)$/.test(kind))) return undefined;
  let definition: SyntaxNode | undefined;
  for (const holder of holders) {
    if (holder.kind !== 'instance') return undefined;
    const members = await membersOfClass(flow, holder.node);
    const own = members.find((member) => member.name === name);
    const methods = members.filter(({ kind }) => kind === 'method').map((member) => member.name);
    // `cart.total()` beside `get_total` or `totals` may mean that method, and a field may hide a method of its name.
    const isRival = (other: string): boolean =>
      other === name || (own?.kind !== 'property' && Boolean(addedWords(name, other) ?? findMisspelling(name, other)));
    if (!own || methods.some(isRival)) return undefined;
    // A field that starts empty, or holds what the code does not show, may be meant for a callback.
    if (own.kind !== 'property' && !values.every(isKnown)) return undefined;
    definition ??= own.nameNode;
  }
  return definition;
}
