import { functionTypes, isKind } from '../../languages';
import { ancestorOf, childrenOf, field } from '../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import {
  calleeOf,
  callsOpaquely,
  descendants,
  readExpression,
  readExitConditions,
  type Expression,
  type ExitCondition,
} from './expressions';

/** A statement of a loop that changes a variable. */
interface VariableChange {
  readonly name: string;
  /** The new value and the conditions under which it is set. */
  readonly dependsOn: readonly Expression[];
  /** It steps the variable on every round. */
  readonly always: boolean;
}

/** What the source says of how a loop can end. */
export interface Loop {
  readonly line: number;
  readonly endLine: number;
  /** For a loop over the items of something that has an end. */
  readonly over?: { readonly items: Expression; readonly variables: readonly string[] };
  readonly exitConditions: readonly ExitCondition[];
  /** It belongs to a generator, so whoever asks for the values decides when it ends. */
  readonly yields: boolean;
  /** The variables that take the next item from a queue, a stream or an iterator. */
  readonly takes: readonly string[];
  /** It can also end in a way that has no condition to read, such as an exception. */
  readonly hasHiddenExit: boolean;
  readonly changes: readonly VariableChange[];
  readonly callsOpaquely: boolean;
  /** Names that other functions of the file may assign. */
  readonly shared: readonly string[];
}

const isLoop = (node: SyntaxNode): boolean => isKind(node, 'loop');
const isFunction = (node: SyntaxNode): boolean => node.isNamed && functionTypes.includes(node.type);
const isTry = (node: SyntaxNode): boolean => node.type === 'try_statement' && childrenOf(node).some(isHandler);
// Catching Ctrl+C gives a loop no end of its own.
const isHandler = (node: SyntaxNode): boolean => isKind(node, 'catch') && !/^except KeyboardInterrupt/.test(node.text);
const takesItem = /\b(get(_nowait)?\((\)|timeout|block)|(recv\w*|read\w*|accept|pop\w*|shift|next|take|input)\()/;
const endlessItems = /^(itertools\.)?(count|cycle)\(|^(itertools\.)?repeat\([^,]*\)$/;

function ancestors(node: SyntaxNode, until: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let above = node.parent; above && !until(above); above = above.parent) found.push(above);
  return found;
}

/** The conditions between a statement and its loop, each with the answer that leads to the statement. */
function conditionsAround(node: SyntaxNode, loop: SyntaxNode): [SyntaxNode, boolean][] {
  const chain = [node, ...ancestors(node, ({ id }) => id === loop.id)];
  return chain.slice(1).flatMap((above, index): [SyntaxNode, boolean][] => {
    const condition =
      field(above, 'condition') ?? (above.type === 'switch_statement' ? field(above, 'value') : undefined);
    return condition ? [[condition, !/^(else|elif)_clause$/.test(chain[index]?.type ?? '')]] : [];
  });
}

function leaves(node: SyntaxNode, loop: SyntaxNode): boolean {
  if (isKind(node, 'return', 'raise') || /(^|\.)(_?exit|quit)$/.test(calleeOf(node) ?? '')) return true;
  if (node.type !== 'break_statement') return false;
  const between = ancestors(node, ({ id }) => id === loop.id);
  return childrenOf(node).length > 0 || !between.some((above) => isLoop(above) || above.type === 'switch_statement');
}

function changedBy(node: SyntaxNode): SyntaxNode | undefined {
  if (isKind(node, 'assignment', 'loop') || node.type === 'named_expression')
    return field(node, 'left') ?? field(node, 'name');
  if (node.type === 'update_expression') return field(node, 'argument');
  return calleeOf(node) ? field(field(node, 'function'), 'object') : undefined;
}

function readChanges(nodes: readonly SyntaxNode[], loop: SyntaxNode): VariableChange[] {
  const firstSkip = nodes.find(({ type }) => type === 'continue_statement')?.startIndex ?? Infinity;
  return nodes.flatMap((node) => {
    const target = node.id === loop.id ? undefined : changedBy(node);
    if (!target) return [];
    const conditions = conditionsAround(node, loop).map(([condition]) => condition);
    const value = ['right', 'value', 'arguments'].flatMap((name) => field(node, name) ?? []);
    const isNested = ancestors(node, ({ id }) => id === loop.id).some((above) => isLoop(above) || isTry(above));
    const steps = /^([\w.]+ ?([+-]= ?[1-9]\d*|\+\+|--)|(\+\+|--)[\w.]+)$/.test(node.text);
    const always = steps && conditions.length === 0 && !isNested && node.startIndex < firstSkip;
    const dependsOn = [...value, ...conditions].map(readExpression);
    const names = readExpression(target).names.slice(0, isKind(target, 'subscript') ? 1 : undefined);
    return names.map((name) => ({ name, dependsOn, always }));
  });
}

/** The variables of an enclosing scope that a node may assign. Python must declare them, and JavaScript need not. */
function outerTargetsOf(node: SyntaxNode): (SyntaxNode | undefined)[] {
  if (/^(global|nonlocal)_statement$/.test(node.type)) return childrenOf(node);
  return /assignment_expression$|^update_expression$/.test(node.type) ? [changedBy(node)] : [];
}

/** The id of the function that holds a node. Undefined at the top level. */
const holderId = (node: SyntaxNode): number | undefined => ancestorOf(node, functionTypes)?.id;

function readLoop(loop: SyntaxNode, assigned: readonly { name: string; scope?: number }[]): Loop {
  const nodes = descendants(loop, isFunction);
  const condition = field(loop, 'condition');
  const [variable, items] = [field(loop, 'left'), field(loop, 'right')];
  const exits = nodes
    .filter((node) => leaves(node, loop))
    .map((exit) => ({ exit, when: conditionsAround(exit, loop) }));
  const changes = readChanges(nodes, loop);
  const around = ancestors(loop, isFunction);
  const ownScope = holderId(loop);
  return {
    line: loop.startPosition.row + 1,
    endLine: loop.endPosition.row + 1,
    over:
      variable && items && !endlessItems.test(items.text)
        ? { items: readExpression(items), variables: readExpression(variable).names }
        : undefined,
    exitConditions: [
      ...(condition ? readExitConditions(condition, false) : []),
      ...exits.flatMap(({ when }) => when.flatMap(([node, answer]) => readExitConditions(node, answer))),
    ],
    hasHiddenExit: exits.some(({ when }) => when.length === 0) || (around.some(isTry) && nodes.some(callsOpaquely)),
    yields: nodes.some((node) => isKind(node, 'yield')),
    takes: changes.filter(({ dependsOn }) => takesItem.test(dependsOn[0]?.text ?? '')).map(({ name }) => name),
    changes,
    callsOpaquely: nodes.some((node) => callsOpaquely(node) || isKind(node, 'await')),
    shared: assigned.filter(({ scope }) => scope !== ownScope).map(({ name }) => name),
  };
}

/** What a source file says about hangs. */
export interface SourceFacts {
  readonly lines: readonly string[];
  /** Outer loops come first. */
  readonly loops: readonly Loop[];
  /** The last line of the longest function that starts on each line. */
  readonly functionEnds: ReadonlyMap<number, number>;
  /** The length of the sleep that a line starts, in seconds. */
  readonly sleeps: ReadonlyMap<number, Expression>;
}

export async function readSourceFacts(file: string, text: string): Promise<SourceFacts> {
  const facts = await withSyntaxTree(file, text, (root) => {
    const nodes = descendants(root);
    const assigned = nodes.flatMap((node) =>
      outerTargetsOf(node).map((target) => ({ name: target?.text ?? '', scope: holderId(node) })),
    );
    const sleeps = nodes.flatMap((node) => {
      const length = /(^|\.)sleep$/.test(calleeOf(node) ?? '') && field(node, 'arguments')?.namedChild(0);
      return length ? [[node.startPosition.row + 1, readExpression(length)] as const] : [];
    });
    const ends = nodes
      .filter(isFunction)
      .map((node) => [node.startPosition.row + 1, node.endPosition.row + 1] as const);
    const loops = nodes.filter(isLoop).map((loop) => readLoop(loop, assigned));
    return { loops, sleeps: new Map(sleeps), functionEnds: new Map(ends.reverse()) };
  });
  return { lines: text.split(/\r?\n/), loops: [], sleeps: new Map(), functionEnds: new Map(), ...facts };
}
