import type { SyntaxNode } from '../../../languages/syntax';
import type { CallSite } from '../code/calls';
import type { Lookup } from '../code/lookups';
import { identityOf, type Code, type Trees } from '../code/trees';
import type { PlacedFrame } from '../places';

/** The values that something may have. They are worked out only when asked for. */
export type Lazy = () => Promise<Value[]>;

export interface MappingEntry {
  readonly values: Lazy;
  /** The key, where code writes it. */
  readonly key?: SyntaxNode;
}

/** A dictionary, an object literal or a part of a data file. */
export interface Mapping {
  readonly kind: 'mapping';
  readonly identity: string;
  readonly entries: ReadonlyMap<string, MappingEntry>;
  /** False when it may have other keys. */
  readonly complete: boolean;
  /** In Python, its keys are attributes: a named tuple or a namespace. */
  readonly isRecord?: boolean;
  /** The values under keys that the code computes. */
  readonly others?: Lazy;
}

/** What the code shows of a value. */
export type Value =
  | Mapping
  | { readonly kind: 'unknown' | 'number' | 'none' | 'boolean' | 'set' | 'map' }
  | { readonly kind: 'text'; readonly text?: string; readonly node?: SyntaxNode }
  | { readonly kind: 'list'; readonly items: Lazy; readonly positions?: readonly Lazy[] }
  /** `isBound`: a Python method that has its first argument already. */
  | { readonly kind: 'function'; readonly node: SyntaxNode; readonly isBound?: boolean; readonly calls?: Calls }
  | { readonly kind: 'class'; readonly node: SyntaxNode; readonly reference?: SyntaxNode }
  | { readonly kind: 'instance'; readonly node: SyntaxNode; readonly calls?: Calls }
  | { readonly kind: 'module'; readonly code: Code }
  /** Something outside the project, by its dotted name. What calling it gives ends in `()`, and a section of a `ConfigParser` in `[name]`. */
  | { readonly kind: 'library'; readonly name: string }
  /** The path, handle or text of a data file. */
  | { readonly kind: 'file'; readonly name: string }
  /** A promise or a coroutine. */
  | { readonly kind: 'promise'; readonly call: SyntaxNode; readonly result: Lazy }
  /** The `undefined` or `None` that comes of asking `holder` for a name that it lacks. */
  | { readonly kind: 'missing'; readonly lookup: Lookup; readonly holder: Value };

/** The calls that were entered, by the identity of their function, each with the flow at its arguments. */
export type Calls = ReadonlyMap<string, { readonly call: CallSite; readonly skipped: number; readonly caller: Flow }>;

/**
 * Follows values back to where they are made, across assignments, calls, files and data files. It runs nothing.
 * Each step passes on a copy, which says how the question got there.
 */
export interface Flow {
  readonly trees: Trees;
  /** The nodes being worked out, to stop a cycle. */
  readonly active: readonly string[];
  readonly calls: Calls;
  /** With these, a parameter has the value of the call that failed, and not that of every call. */
  readonly frames: readonly PlacedFrame[];
  /** Shared by the steps of one question, and absent before its first. */
  readonly budget?: { steps: number };
  /** The names that a patch gives to lookups, by the identity of the name's node. */
  readonly corrected?: ReadonlyMap<string, string>;
  valuesOf(node: SyntaxNode | undefined): Promise<Value[]>;
  /** The values on which a lookup is made. */
  holdersOf(lookup: Lookup): Promise<Value[]>;
}

const stepsPerQuestion = 2_000;

/** The flow for one more step. Undefined when the question has used up its budget. */
export function nextStep(flow: Flow): Flow | undefined {
  const { budget = { steps: stepsPerQuestion } } = flow;
  return budget.steps-- > 0 ? { ...flow, budget } : undefined;
}

export const unknown: Value[] = [{ kind: 'unknown' }];

export const lazy =
  (values: Value[]): Lazy =>
  () =>
    Promise.resolve(values);

export const listOf = (items: Lazy): Value[] => [{ kind: 'list', items }];

export function ofKind<Kind extends Value['kind']>(values: readonly Value[], kind: Kind): (Value & { kind: Kind })[] {
  return values.filter((value): value is Value & { kind: Kind } => value.kind === kind);
}

export const isKnown = ({ kind }: Value): boolean => !/^(?:unknown|none|missing)$/.test(kind);

const mostValues = 60;

/** One after another, so that a question spends its budget in the same order every time. */
export async function gather<Item>(
  items: readonly Item[],
  read: (item: Item) => Value[] | Promise<Value[]>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) {
    if (values.length >= mostValues) return [...values, ...unknown];
    values.push(...(await read(item)));
  }
  return values;
}

/** Equal for two values that have the same names for the same reason. Undefined where that is not known. */
export function originOf(value: Value): string | undefined {
  if (value.kind === 'mapping') return value.identity;
  if (value.kind === 'module') return value.code.file.path;
  if (value.kind === 'library') return value.name;
  if (value.kind === 'instance' || value.kind === 'class') return identityOf(value.node);
  return /^(?:text|number|list|set|map)$/.test(value.kind) ? value.kind : undefined;
}

/** What a loop over the values gives, or their item at one position. */
export function itemsOf(values: readonly Value[], position?: number): Promise<Value[]> {
  return gather(values, (value) => {
    if (value.kind === 'list') return (value.positions?.[position ?? -1] ?? value.items)();
    if (value.kind === 'text') return [{ kind: 'text' }];
    return value.kind === 'file' || value.kind === 'missing' ? [value] : unknown;
  });
}

export function valuesIn({ entries, others }: Mapping): Promise<Value[]> {
  return gather([...[...entries.values()].map(({ values }) => values), ...(others ? [others] : [])], (read) => read());
}

export function awaited(values: readonly Value[]): Promise<Value[]> {
  return gather(values, async (value) => (value.kind === 'promise' ? awaited(await value.result()) : [value]));
}
