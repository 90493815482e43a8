import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { fits, readSignature } from '../code/calls';
import { editAt, insertAfter, insertBefore } from '../code/node-edits';
import { classOfMethod, decoratorsOf, definedName, functionAround, methodAround, takesSelf } from '../code/syntax';
import { ownMembers, signatureOf } from '../flow/classes';
import { ofKind } from '../flow/values';
import { findUndefinedName } from '../names/undefined-name';
import { readMessage, type FileEdit, type Rule, type RuleAnswer, type RuleInput } from '../rule';
import { findMisspelling } from '../spelling/misspelling';
import { inPlaces } from '../wording';
import { callsOfSame, definitionOf, failedCalls, type ResolvedCall } from './failed-call';
import { tooManyArguments } from './keyword-only';

const messages = [
  tooManyArguments,
  /^(?<callee>[\w.<>]+)\(\) (?:got multiple values for argument|(?<lacks>missing) \d+ required positional)/,
];

/** A Python method that lacks its `self` parameter, or a call that passes `self` once too often or too seldom. */
export const selfParameter: Rule = async (input) => {
  const found = await findUndefinedName(input);
  const around = found?.code.isPython && found.name === 'self' ? methodAround(found.node) : undefined;
  if (around) return lacksSelf(around) ? addSelf(around) : undefined;
  const { callee, lacks } = readMessage(input.failure, messages);
  for (const failed of await failedCalls(input, callee)) {
    // A method with no parameters seems to fit a call with no arguments, but has no place for its object.
    const isBare = childrenOf(field(failed.definition, 'parameters')).length === 0;
    if ((fits(failed.signature, failed.call) && !isBare) || !classOfMethod(failed.definition)) continue;
    const answer = lacks ? await passSelf(input, failed) : await takeSelf(input, failed);
    if (answer) return answer;
  }
  return callee === undefined || lacks ? undefined : calledByPython(input, callee);
};

/** No line of the project calls a property, a method such as `__str__`, or a callback. */
async function calledByPython({ flow, file }: RuleInput, callee: string): Promise<RuleAnswer> {
  const code = await flow.trees.of(file);
  const method = code && (await definitionOf(flow, code, callee));
  return method && lacksSelf(method) && usesSelf(method) ? addSelf(method) : undefined;
}

function lacksSelf(method: SyntaxNode): boolean {
  const first = readSignature(method).parameters[0]?.name ?? '';
  const isSelf = /^(?:self|cls|this|_)$/.test(first) || findMisspelling(first, 'self')?.kind === 'typo';
  return !isSelf && takesSelf(method);
}

const usesSelf = (method: SyntaxNode): boolean =>
  descendantsOf(field(method, 'body'), 'identifier').some(({ text }) => text === 'self');

function addSelf(failing: SyntaxNode): RuleAnswer {
  const others = ownMembers(classOfMethod(failing) ?? failing)
    .flatMap(({ kind, value }) => (kind === 'method' || kind === 'property' ? (value ?? []) : []))
    .filter((method) => method.id !== failing.id && lacksSelf(method) && usesSelf(method));
  const nameFor = (method: SyntaxNode): string => (decoratorsOf(method).includes('classmethod') ? 'cls' : 'self');
  const edits = [failing, ...others].map((method): FileEdit => {
    const list = field(method, 'parameters') ?? method;
    const [first] = childrenOf(list);
    return first ? insertBefore(first, `${nameFor(method)}, `) : insertAfter(list.firstChild ?? list, nameFor(method));
  });
  return {
    rootCause: `The method \`${definedName(failing)}\` needs \`${nameFor(failing)}\` as its first parameter${inPlaces(edits.length)}.`,
    edits,
  };
}

async function takeSelf({ flow }: RuleInput, failed: ResolvedCall): Promise<RuleAnswer> {
  const { call, definition, signature } = failed;
  const [first, second] = call.positional;
  if (!lacksSelf(definition)) {
    if (first?.text !== 'self' || !fits(signature, { ...call, positional: call.positional.slice(1) })) return undefined;
    const next = second ?? [...call.keywords.values()][0];
    const edits = [editAt(first, first.startIndex, next?.startIndex ?? first.endIndex, '')];
    return { rootCause: `Python passes \`self\` to \`${call.name}\` itself, so the call must not.`, edits };
  }
  const whole = readSignature(definition);
  if (!fits(whole, call)) return undefined;
  const isCalledOnClass = (await callsOfSame(flow, failed)).some(
    (other) => other.signature.parameters.length === whole.parameters.length && whole.parameters.length > 0,
  );
  if (usesSelf(definition) || !isCalledOnClass) return addSelf(definition);
  const indent = ' '.repeat(definition.startPosition.column);
  return {
    rootCause: `\`${call.name}\` takes no \`self\`, so it must be a static method.`,
    edits: [insertBefore(definition, `@staticmethod\n${indent}`)],
  };
}

/** `Base.__init__(name)` lacks `self`, and `cart = Cart` lacks its parentheses. */
async function passSelf({ flow }: RuleInput, { call, definition, signature }: ResolvedCall): Promise<RuleAnswer> {
  const receiver = field(call.callee, 'object');
  const [holder] = ofKind(await flow.valuesOf(receiver), 'class');
  if (!receiver || !holder || signature.parameters[0]?.name !== 'self' || !fits(readSignature(definition, 1), call))
    return undefined;
  const caller = functionAround(call.node);
  if (caller && definedName(caller) === call.name && classOfMethod(caller)) {
    const list = field(call.node, 'arguments') ?? call.node;
    const edits = [insertAfter(list.firstChild ?? list, childrenOf(list).length > 0 ? 'self, ' : 'self')];
    return { rootCause: `\`${call.callee.text}\` is called on the class, so it must be given \`self\`.`, edits };
  }
  const needsArguments = (await signatureOf(flow, holder))?.parameters.some(({ isRequired }) => isRequired) ?? true;
  const { reference } = holder;
  if (needsArguments || reference?.parent?.type !== 'assignment') return undefined;
  return {
    rootCause: `\`${receiver.text}\` is the class itself: making an object needs \`${reference.text}()\`.`,
    edits: [insertAfter(reference, '()')],
  };
}
