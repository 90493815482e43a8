import { descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readCall, type CallSite } from '../code/calls';
import { readLookup } from '../code/lookups';
import { isAsync, isGenerator, plainText } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { functionRunBy } from './classes';
import { mergedMappings } from './collections';
import { dataFilesAmong, parseData } from './data-files';
import { lookUp, returnedBy } from './members';
import { valuesOfModule } from './modules';
import {
  awaited,
  gather,
  itemsOf,
  lazy,
  listOf,
  ofKind,
  unknown,
  valuesIn,
  type Calls,
  type Flow,
  type Lazy,
  type Mapping,
  type Value,
} from './values';

const givesText =
  /^(?:str|repr|input|String|format|join|[lr]?strip|lower|upper|title|capitalize|trim|to(?:Upper|Lower)Case|toFixed|toString|pad(?:Start|End)|[lr]just|zfill|strftime|isoformat)$/;
const givesNumber =
  /^(?:len|int|float|round|sum|abs|Number|parseInt|parseFloat|count|index|indexOf|Math\.\w+|math\.\w+|random\.randint)$/;
const givesArgument =
  /^(?:sorted|list|tuple|reversed|iter|dict|(?:copy\.)?(?:deep)?copy|structuredClone|Array\.from|Object\.freeze|io\.StringIO)$/;
const givesPromise =
  /^(?:fetch|fetch\(\)\.(?:json|text)|(?:fs|timers)[./]promises\.\w+|asyncio\.(?:sleep|gather|wait_for|to_thread)|Promise\.\w+)$/;

export async function valuesOfCall(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const call = readCall(node);
  const { callee, positional } = call;
  const module = callee.text === 'require' ? plainText(positional[0]) : undefined;
  if (module !== undefined) return valuesOfModule(flow, codeOf(node), module);
  const method = readLookup(callee);
  if (method?.form !== 'dot') return gather(await flow.valuesOf(callee), (value) => resultOf(flow, value, call));
  return gather(await flow.holdersOf(method), async (holder) => {
    const isOwn =
      holder.kind === 'mapping'
        ? !codeOf(node).isPython && holder.entries.has(call.name)
        : /^(?:module|class|instance|library)$/.test(holder.kind);
    if (!isOwn) return resultOfMethod(flow, holder, call);
    return gather(await lookUp(flow, [holder], method), (value) => resultOf(flow, value, call));
  });
}

async function resultOf(flow: Flow, callee: Value, call: CallSite): Promise<Value[]> {
  const enter = (definition: SyntaxNode, skipped: number, closure: Calls = new Map()): Calls =>
    new Map([...closure, ...flow.calls]).set(identityOf(definition), { call, skipped, caller: flow });
  switch (callee.kind) {
    case 'function': {
      if (call.node.type === 'new_expression') return unknown;
      const calls = enter(callee.node, Number(callee.isBound ?? false), callee.calls);
      const result: Lazy = () => returnedBy({ ...flow, calls }, callee.node);
      const isPromise = isAsync(callee.node) && !isGenerator(callee.node);
      if (isPromise) return [{ kind: 'promise', call: call.node, result }];
      // A promise that a plain function passes on is awaited where that function is called.
      return (await result()).map((value) => (value.kind === 'promise' ? { ...value, call: call.node } : value));
    }
    case 'class': {
      const initializer = await functionRunBy(flow, callee);
      const calls = initializer && enter(initializer, Number(codeOf(initializer).isPython));
      return [{ kind: 'instance', node: callee.node, calls }];
    }
    case 'mapping':
      return callee.isRecord ? [callee] : unknown;
    case 'library':
      return resultOfLibrary(flow, callee.name, call);
    default:
      return unknown;
  }
}

/** A call of something outside the project, with what is known of its arguments. */
interface LibraryCall {
  readonly name: string;
  readonly call: CallSite;
  readonly argument: (index: number) => Promise<Value[]>;
  readonly allArguments: Lazy;
}

async function resultOfLibrary(flow: Flow, name: string, call: CallSite): Promise<Value[]> {
  const argument = (index: number): Promise<Value[]> => flow.valuesOf(call.positional[index]);
  const allArguments: Lazy = () => gather(call.positional, (node) => flow.valuesOf(node));
  const given = { name, call, argument, allArguments };
  const known = (await parsedBy(flow, given)) ?? (await promisedBy(given)) ?? (await collectedBy(given));
  if (known) return known;
  if (/^(?:types\.SimpleNamespace|collections\.namedtuple|dict)$/.test(name)) return [await recordOf(flow, name, call)];
  if (name === 'Date' && call.node.type === 'call_expression') return [{ kind: 'text', node: call.node }];
  if (/^Object\.(?:values|entries|keys)$/.test(name))
    return gather(await argument(0), (value) => resultOfMethod(flow, value, call));
  if (givesNumber.test(name))
    return [{ kind: 'number' }, ...(codeOf(call.node).isPython ? [] : ofKind(await argument(0), 'missing'))];
  const named = dataFilesAmong(await allArguments());
  if (named.length > 0) return named;
  return givesText.test(call.name) ? [{ kind: 'text' }] : [{ kind: 'library', name: `${name}()` }];
}

async function parsedBy(flow: Flow, { name, call, argument }: LibraryCall): Promise<Value[] | undefined> {
  if (/^(?:json\.loads?|JSON\.parse)$/.test(name)) {
    const sources = await argument(0);
    return [...(await parseData(flow, sources, 'json')), ...ofKind(sources, 'missing')];
  }
  if (/^(?:toml(?:lib|i)?\.loads?|(?:smol-)?toml\.parse)$/.test(name))
    return parseData(flow, await argument(0), 'toml');
  if (/^(?:js-)?yaml\.(?:(?:safe_|full_)?load|parse)$/.test(name)) return parseData(flow, await argument(0), 'yaml');
  if (name === 'csv.DictReader' && !call.keywords.has('fieldnames') && !call.positional[1])
    return parseData(flow, await argument(0), 'csv');
  return undefined;
}

async function promisedBy({ name, call, argument, allArguments }: LibraryCall): Promise<Value[] | undefined> {
  if (/^(?:Promise\.all|asyncio\.gather)$/.test(name)) {
    const parts: Lazy = async () => (name === 'Promise.all' ? itemsOf(await argument(0)) : allArguments());
    return [{ kind: 'promise', call: call.node, result: lazy(listOf(async () => awaited(await parts()))) }];
  }
  if (givesPromise.test(name) || name === 'Promise') {
    const result: Lazy = async () => {
      const found = name === 'Promise.resolve' ? await argument(0) : dataFilesAmong(await allArguments());
      return found.length > 0 ? found : [{ kind: 'library', name: `${name}()` }];
    };
    return [{ kind: 'promise', call: call.node, result }];
  }
  return name === 'asyncio.run' ? awaited(await argument(0)) : undefined;
}

async function collectedBy({ name, call, argument }: LibraryCall): Promise<Value[] | undefined> {
  if (/^(?:set|frozenset|Set)$/.test(name)) return [{ kind: 'set' }];
  if (name === 'Map') return [{ kind: 'map' }];
  if (name === 'range') return listOf(lazy([{ kind: 'number' }]));
  const addsKeys = name === 'dict' && call.keywords.size + call.spreadMappings.length > 0;
  if (givesArgument.test(name) && call.positional[0] && !addsKeys) return argument(0);
  if (/^(?:next|min|max|random\.choice)$/.test(name) && (name === 'next' || !call.positional[1]))
    return itemsOf(await argument(0));
  if (name === 'enumerate' || name === 'zip') {
    const columns: Lazy[] = call.positional.map((_, index) => async () => itemsOf(await argument(index)));
    return listOfTuples(name === 'zip' ? columns : [lazy([{ kind: 'number' }]), ...columns]);
  }
  return undefined;
}

const listOfTuples = (positions: Lazy[]): Value[] => listOf(lazy([{ kind: 'list', items: lazy(unknown), positions }]));

/** `dict(base, a=1)`, `SimpleNamespace(**data)` or `namedtuple("Point", "x y")`. */
async function recordOf(flow: Flow, name: string, call: CallSite): Promise<Value> {
  const spread = await mergedMappings(flow, [...(name === 'dict' ? call.positional : []), ...call.spreadMappings]);
  const entries = new Map(spread.entries);
  const listed = descendantsOf(call.positional[1], 'string').flatMap((node) => plainText(node)?.match(/\w+/g) ?? []);
  for (const key of listed) entries.set(key, { values: lazy(unknown) });
  for (const [key, node] of listed.length > 0 ? [] : call.keywords)
    entries.set(key, { key: field(node, 'name'), values: () => flow.valuesOf(field(node, 'value')) });
  const complete = entries.size > 0 && spread.complete;
  return { kind: 'mapping', identity: identityOf(call.node), entries, complete, isRecord: name !== 'dict' };
}

async function resultOfMethod(flow: Flow, holder: Value, call: CallSite): Promise<Value[]> {
  const { name, positional } = call;
  const fromCallback: Lazy = async () =>
    gather(await flow.valuesOf(positional[0]), async (value) => {
      if (value.kind !== 'function') return unknown;
      const result: Lazy = () => returnedBy(flow, value.node);
      return isAsync(value.node) ? [{ kind: 'promise', call: value.node, result }] : result();
    });
  if (holder.kind === 'file') return [holder];
  if (holder.kind === 'promise' && /^(?:then|catch|finally)$/.test(name))
    return [{ kind: 'promise', call: call.node, result: name === 'then' ? fromCallback : holder.result }];
  if (holder.kind === 'mapping') {
    const lookup = readLookup(call.node);
    const result = lookup ? lookUp(flow, [holder], lookup) : resultOfMappingMethod(holder, name);
    if (result) return result;
  }
  if (holder.kind === 'list') {
    if (/^(?:filter|slice|sort|toSorted|reverse|toReversed|concat|copy)$/.test(name)) return [holder];
    if (/^(?:find|findLast|at|pop|shift)$/.test(name)) return holder.items();
    if (name === 'map') return listOf(fromCallback);
    if (name === 'reduce') return fromCallback();
    if (name === 'join') return [{ kind: 'text' }, ...ofKind(await holder.items(), 'missing')];
  }
  return resultOfTextMethod(holder, name);
}

function resultOfMappingMethod(holder: Mapping, name: string): Promise<Value[]> | Value[] | undefined {
  const values: Lazy = () => valuesIn(holder);
  if (name === 'get' || name === 'pop') return values();
  if (name === 'copy') return [holder];
  if (name === 'values') return listOf(values);
  if (name === 'items' || name === 'entries') {
    const keys = [...holder.entries.keys()].map((text): Value => ({ kind: 'text', text }));
    return listOfTuples([lazy(holder.complete ? keys : unknown), values]);
  }
  return undefined;
}

/** The holder may be of an unknown kind: these names show that it is text. */
function resultOfTextMethod(holder: Value, name: string): Value[] {
  if (holder.kind === 'text' && name === 'splitlines')
    return holder.text === undefined ? listOf(lazy([holder])) : [holder];
  if (name === 'split') return listOf(lazy([{ kind: 'text' }]));
  if (givesText.test(name) || (holder.kind === 'text' && /^(?:replace(?:All)?|slice|substring)$/.test(name)))
    return [{ kind: 'text' }];
  return givesNumber.test(name) ? [{ kind: 'number' }] : unknown;
}
