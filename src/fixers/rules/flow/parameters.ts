import { childrenOf, descendantsOf, field, holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { filterAsync } from '../../../system/lists';
import { callsAtLine, callsInProject, callTaking, readSignature, type CallSite } from '../code/calls';
import { calledName, classOfMethod, decoratorsOf, definedName, takesSelf } from '../code/syntax';
import { codeOf, identityOf, nodeAt, type Code } from '../code/trees';
import { functionRunBy } from './classes';
import { returnedBy, valuesOfAnnotation } from './members';
import { awaited, gather, itemsOf, unknown, type Flow, type Value } from './values';

const mostCallers = 12;
const eachItem = /^(?:map|flatMap|filter|forEach|find(?:Last)?(?:Index)?|some|every|sort|toSorted|sorted|min|max)$/;

export async function valuesOfParameter(flow: Flow, definition: SyntaxNode, node: SyntaxNode): Promise<Value[]> {
  const { parameters } = readSignature(definition);
  const index = parameters.findIndex((other) => other.node.id === node.id);
  const parameter = parameters[index];
  if (!parameter) return unknown;
  const owner = classOfMethod(definition);
  const isMethod = owner !== undefined && takesSelf(definition);
  if (isMethod && index === 0 && /^(?:self|cls)$/.test(parameter.name))
    return [
      parameter.name === 'cls' ? { kind: 'class', node: owner } : { kind: 'instance', node: owner, calls: flow.calls },
    ];

  const passedBy = (call: CallSite, skipped: number, caller: Flow): Promise<Value[]> | Value[] => {
    const argument = field(call.keywords.get(parameter.name), 'value') ?? call.positional[index - skipped];
    if (call.isSpread && !call.keywords.has(parameter.name)) return unknown;
    return (argument ?? parameter.fallback) ? caller.valuesOf(argument ?? parameter.fallback) : [{ kind: 'none' }];
  };
  const entered = flow.calls.get(identityOf(definition));
  if (entered) return passedBy(entered.call, entered.skipped, { ...entered.caller, budget: flow.budget });

  const asCallback = await gather([definition, ...(await usesAsValue(flow, definition))], (use) =>
    givenToCallback(flow, use, index),
  );
  const called = await gather(await callersOf(flow, definition), (call) => passedBy(call, Number(isMethod), flow));
  const values = [...asCallback, ...called, ...(await fixtureValues(flow, definition, parameter.name))];
  return values.some(({ kind }) => kind !== 'unknown') ? values : valuesOfAnnotation(flow, field(node, 'type'));
}

/** Where a function is named without being called: in its own file, and in the files of the frames that import it. */
async function usesAsValue(flow: Flow, definition: SyntaxNode): Promise<SyntaxNode[]> {
  const [name, own] = [definedName(definition), codeOf(definition)];
  const inCode = (code: Code): SyntaxNode[] =>
    code.occurrences
      .filter((use) => use.name === name && use.role !== 'call' && !use.binding)
      .map((use) => nodeAt(code, use));
  const mentions = inCode(own);
  for (const file of new Set(flow.frames.map((frame) => frame.file))) {
    const isImporter = name && file !== own.file && (await flow.trees.codebase.find(file, name))?.file === own.file;
    const code = isImporter ? await flow.trees.of(file) : undefined;
    if (code) mentions.push(...inCode(code));
  }
  return mentions;
}

/** The calls that reach a function. Those among the flow's frames hide the rest, and spare the search. */
export async function callersOf(flow: Flow, definition: SyntaxNode): Promise<CallSite[]> {
  const name = calledName(definition);
  if (name === '') return [];
  const reaches = async ({ callee }: CallSite): Promise<boolean> => {
    for (const value of await flow.valuesOf(callee))
      if ((await functionRunBy(flow, value))?.equals(definition)) return true;
    return false;
  };
  const reaching = (calls: readonly CallSite[]): Promise<CallSite[]> =>
    filterAsync(calls.slice(0, mostCallers), reaches);
  const { path } = codeOf(definition).file;
  const depth = flow.frames.findIndex(({ file, line }) => file.path === path && holdsLine(spanOf(definition), line));
  for (const { file, line } of depth < 0 ? [] : flow.frames.slice(depth + 1)) {
    const calls = callsAtLine(await flow.trees.of(file), line);
    const onStack = await reaching(calls.filter((call) => call.name === name));
    if (onStack.length > 0) return onStack;
  }
  return reaching(await callsInProject(flow.trees, codeOf(definition), name));
}

/** What `rows.map(callback)`, `sorted(rows, key=callback)` and their like pass to one of its parameters. */
async function givenToCallback(flow: Flow, callback: SyntaxNode, index: number): Promise<Value[]> {
  const call = callTaking(callback);
  if (!call) return [];
  const { callee, name, positional } = call;
  const source = field(callee, 'object') ?? positional.find(({ id }) => id !== callback.id);
  if (name === 'then' && index === 0) return awaited(await flow.valuesOf(source));
  if (name === 'reduce' && index === 0) return flow.valuesOf(positional[1]);
  const isItem = name === 'reduce' ? index === 1 : eachItem.test(name) && (index === 0 || /sort/i.test(name));
  return isItem ? itemsOf(await flow.valuesOf(source)) : unknown;
}

function fixtureValues(flow: Flow, test: SyntaxNode, name: string): Promise<Value[]> {
  const fixtures = childrenOf(codeOf(test).root)
    .flatMap((statement) =>
      statement.type === 'decorated_definition' ? descendantsOf(statement, 'function_definition').slice(0, 1) : [],
    )
    .filter((node) => definedName(node) === name && decoratorsOf(node).some((other) => other.endsWith('fixture')));
  return gather(fixtures, (fixture) => returnedBy(flow, fixture));
}
