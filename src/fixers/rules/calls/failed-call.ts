import { classTypes } from '../../../languages';
import { descendantsOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsAtLine, callsInProject, type CallSite, type Signature } from '../code/calls';
import { calledName, classOfMethod, definedName, takesSelf } from '../code/syntax';
import { codeOf, identityOf, type Code } from '../code/trees';
import { functionRunBy, signatureOf } from '../flow/classes';
import type { Flow, Value } from '../flow/values';
import type { RuleInput } from '../rule';

/** A call, and the project's function that it reaches. */
export interface ResolvedCall {
  readonly call: CallSite;
  /** The function, or a class that has no constructor of its own. */
  readonly definition: SyntaxNode;
  readonly signature: Signature;
}

/** The calls on the lines of the failure's frames, innermost frame first. */
export async function callsOnStack({ flow, frames }: RuleInput): Promise<CallSite[]> {
  const innermost = (await frames()).slice(0, 5);
  const calls = innermost.map(async ({ file, line }) => callsAtLine(await flow.trees.of(file), line));
  return (await Promise.all(calls)).flat();
}

async function reach(flow: Flow, call: CallSite, value: Value): Promise<ResolvedCall | undefined> {
  if (value.kind !== 'function' && value.kind !== 'class') return undefined;
  const signature = await signatureOf(flow, value);
  return signature && { call, signature, definition: (await functionRunBy(flow, value)) ?? value.node };
}

export async function resolveCall(flow: Flow, call: CallSite): Promise<ResolvedCall[]> {
  const reached = await Promise.all((await flow.valuesOf(call.callee)).map((value) => reach(flow, call, value)));
  return reached.filter((item) => item !== undefined);
}

/** The calls on the stack that reach the function which Python's message names, such as `Cart.add`. */
export async function failedCalls(input: RuleInput, qualified: string | undefined): Promise<ResolvedCall[]> {
  if (qualified === undefined) return [];
  const { flow } = input;
  const name = qualified.split('.').at(-1) ?? '';
  const isMaker = /^(?:__init__|__new__|<lambda>)$/.test(name);
  const found: ResolvedCall[] = [];
  for (const call of await callsOnStack(input)) {
    const targets = await resolveCall(flow, call);
    found.push(
      ...targets.filter(
        ({ definition }) => definedName(definition) === name || (isMaker && classTypes.includes(definition.type)),
      ),
    );
    const definition =
      targets.length === 0 && call.name === name ? await definitionOf(flow, codeOf(call.node), qualified) : undefined;
    const guessed =
      definition && (await reach(flow, call, { kind: 'function', node: definition, isBound: takesSelf(definition) }));
    if (guessed) found.push(guessed);
  }
  return found;
}

/** The project's only function of a name, in the class that qualifies it. */
export async function definitionOf(flow: Flow, near: Code, qualified: string): Promise<SyntaxNode | undefined> {
  const [name = '', owner] = qualified.split('.').reverse();
  const isInOwner = (node: SyntaxNode): boolean =>
    owner === undefined || owner === '<locals>' || definedName(classOfMethod(node) ?? node) === owner;
  const [definition, another] = (await flow.trees.mentioning(near, name))
    .flatMap(({ root }) => descendantsOf(root, 'function_definition'))
    .filter((node) => definedName(node) === name && isInOwner(node));
  return another ? undefined : definition;
}

/** The failed call, then every other call in the project of the same function. */
export async function callsOfSame(flow: Flow, failed: ResolvedCall): Promise<ResolvedCall[]> {
  const names = new Set([failed.call.name, definedName(failed.definition) ?? '', calledName(failed.definition)]);
  const same = new Map([[identityOf(failed.call.node), failed]]);
  for (const name of names) {
    for (const call of (await callsInProject(flow.trees, codeOf(failed.call.node), name)).slice(0, 200)) {
      const targets = await resolveCall(flow, call);
      const [target] = targets;
      if (target && targets.every(({ definition }) => definition.equals(failed.definition)))
        same.set(identityOf(call.node), target);
    }
  }
  return [...same.values()];
}
