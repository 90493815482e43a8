import { field } from '../../../languages/nodes';
import { escapeRegExp } from '../../../system/text';
import { callsNamed, sameCalls, type CallSite } from '../code/calls';
import { insertBefore } from '../code/node-edits';
import { definedName, functionAround, ownNodes } from '../code/syntax';
import { codeOf } from '../code/trees';
import type { Value } from '../flow/values';
import { suspectsOf } from '../members/suspects';
import { readMessage, type Rule, type RuleInput } from '../rule';
import { inPlaces } from '../wording';
import { callsOnStack } from './failed-call';

const messages = [
  /^(?:Class constructor (?<name>[\w$]+)|(?<builtIn>\w+) constructor) cannot be invoked without 'new'/,
  /^Constructor (?<builtIn>[\w.]+) requires 'new'/,
  /Value of type '(?:typeof (?<name>[\w$]+)|(?<builtIn>\w+)Constructor)' is not callable\. Did you mean to include 'new'/,
];

/** A class, or a function that is written as one, is called without `new`. */
export const missingNew: Rule = async (input) => {
  const { flow } = input;
  const { builtIn, name = builtIn } = readMessage(input.failure, messages);
  const isMeant = (value: Value): boolean =>
    value.kind === 'class' || value.kind === 'library' ? name !== undefined : isConstructorFunction(value);
  const calledWithoutNew = async ({ node, callee }: CallSite): Promise<Value[]> =>
    node.type === 'call_expression' ? flow.valuesOf(callee) : [];
  for (const call of name === undefined ? await oldStyleCalls(input) : await callsOnStack(input)) {
    const [target] = await calledWithoutNew(call);
    const own = target?.kind === 'class' ? definedName(target.node) : undefined;
    if (!target || (name === undefined ? !isMeant(target) : name !== call.name && name !== own)) continue;
    if (call.callee.type === 'super' || call.name === 'call') continue;
    const calls = await sameCalls(flow.trees, call, async (other) => {
      const values = await calledWithoutNew(other);
      return values.length > 0 && values.every((value) => isMeant(value) && value.kind === target.kind);
    });
    const edits = calls.map(({ node }) => insertBefore(node, 'new '));
    return {
      rootCause: `\`${call.name}\` is a constructor, so it must be called with \`new\`${inPlaces(edits.length)}.`,
      edits,
    };
  }
  return undefined;
};

function isConstructorFunction(value: Value): boolean {
  if (value.kind !== 'function' || !/^[A-Z]/.test(definedName(value.node) ?? '')) return false;
  const setsThis = ownNodes(value.node, 'assignment_expression').some((node) =>
    field(node, 'left')?.text.startsWith('this.'),
  );
  return setsThis && ownNodes(value.node, 'return_statement').length === 0;
}

/** Such a function fails inside in strict code, and elsewhere gives `undefined`. */
async function oldStyleCalls(input: RuleInput): Promise<CallSite[]> {
  const [suspect] = input.failure.language === 'javascript' ? await suspectsOf(input) : [];
  if (!suspect?.isNamed) return [];
  if (suspect.node.type === 'this') return callsOnStack(input);
  const holder = functionAround(suspect.node) ?? codeOf(suspect.node).root;
  const made = new RegExp(`(?<![\\w$.])${escapeRegExp(suspect.node.text)} = ([A-Z][\\w$]*)\\(`).exec(holder.text)?.[1];
  return made === undefined ? [] : callsNamed(codeOf(suspect.node), made);
}
