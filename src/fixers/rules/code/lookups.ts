import { childrenOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import type { FileEdit } from '../places';
import { callOf, readCall, type Call } from './calls';
import { identifierPattern, lettersOf, plainText } from './syntax';
import { codeOf, editAt, replace, type Code } from './trees';

/** A `key` is one of a Python mapping or a JavaScript `Map`. A JavaScript object's keys are its attributes. */
export type Space = 'attribute' | 'key';

/** The function of Python's `operator` module that looks a name up in each space. */
export const getterOf = (space: Space): string => (space === 'key' ? 'itemgetter' : 'attrgetter');

/** One use of a name on a value: `a.b`, `a["b"]`, `a.get("b")`, `"b" in a`, `getattr(a, "b")` or `{ b } = a`. */
export interface Lookup {
  readonly node: SyntaxNode;
  readonly name: string;
  /** The identifier or string literal. */
  readonly nameNode: SyntaxNode;
  /** An expression, or the pattern that takes the value apart. */
  readonly receiver: SyntaxNode;
  readonly space: Space;
  readonly form: 'dot' | 'index' | 'call' | 'test' | 'pattern';
  /** It gives the name a value that does not depend on the old one. */
  readonly isWrite: boolean;
  /** What stands in for an absent value. */
  readonly fallback?: SyntaxNode;
  /** The call of the value that it finds. */
  readonly call?: Call;
}

export const lookupTypes = [
  'attribute',
  'dotted_name',
  'member_expression',
  'subscript',
  'subscript_expression',
  'call',
  'call_expression',
  'comparison_operator',
  'binary_expression',
  'pair_pattern',
  'shorthand_property_identifier_pattern',
];

const lookupMaker =
  (node: SyntaxNode) =>
  (
    form: Lookup['form'],
    space: Space,
    receiver: SyntaxNode | null | undefined,
    nameNode: SyntaxNode | undefined,
    more: Partial<Lookup> = {},
  ): Lookup | undefined => {
    const isBare = (form === 'dot' || form === 'pattern') && nameNode?.type.includes('identifier');
    const name = isBare ? nameNode?.text : plainText(nameNode);
    if (!receiver || !nameNode || !name) return undefined;
    return { node, name, nameNode, receiver, space, form, isWrite: isAssigned(node), call: callOf(node), ...more };
  };

function readLookupCall(node: SyntaxNode): Lookup | undefined {
  const make = lookupMaker(node);
  const { callee, name, positional } = readCall(node);
  const [first, second, third] = positional;
  const object = field(callee, 'object');
  const form = name.startsWith('has') ? 'test' : 'call';
  if (/^(?:[gs]etattr|hasattr|Object\.hasOwn)$/.test(callee.text))
    return make(form, 'attribute', first, second, { fallback: third, isWrite: name === 'setattr' });
  if (name === 'hasOwnProperty') return make(form, 'attribute', object, first);
  if (!/^(?:get|pop|has|set|setdefault)$/.test(name)) return undefined;
  return make(form, 'key', object, first, { fallback: second, isWrite: name.startsWith('set') });
}

function readPattern(node: SyntaxNode): Lookup | undefined {
  const make = lookupMaker(node);
  if (node.type === 'pair_pattern')
    return make('pattern', 'attribute', node.parent, field(node, 'key'), {
      fallback: field(field(node, 'value'), 'right'),
    });
  const hasDefault = node.parent?.type === 'object_assignment_pattern';
  const fallback = hasDefault ? field(node.parent, 'right') : undefined;
  return make('pattern', 'attribute', hasDefault ? node.parent.parent : node.parent, node, { fallback });
}

/** Python's `case Stage.DONE`. */
function readCase(node: SyntaxNode): Lookup | undefined {
  const [receiver, nameNode, further] = childrenOf(node);
  const isPattern = /_pattern$/.test(node.parent?.type ?? '') && !further;
  return isPattern ? lookupMaker(node)('dot', 'attribute', receiver, nameNode) : undefined;
}

export function readLookup(node: SyntaxNode): Lookup | undefined {
  const mapping = codeOf(node).isPython ? 'key' : 'attribute';
  const make = lookupMaker(node);
  switch (node.type) {
    case 'attribute':
    case 'member_expression':
      return make('dot', 'attribute', field(node, 'object'), field(node, 'attribute') ?? field(node, 'property'));
    case 'dotted_name':
      return readCase(node);
    case 'subscript':
    case 'subscript_expression':
      return make('index', mapping, childrenOf(node)[0], field(node, 'subscript') ?? field(node, 'index'));
    case 'comparison_operator':
    case 'binary_expression':
      return /\bin$/.test(node.child(1)?.type ?? '')
        ? make('test', mapping, childrenOf(node)[1], childrenOf(node)[0])
        : undefined;
    case 'pair_pattern':
    case 'shorthand_property_identifier_pattern':
      return readPattern(node);
    case 'call':
    case 'call_expression':
      return readLookupCall(node);
    default:
      return undefined;
  }
}

function isAssigned(node: SyntaxNode): boolean {
  const target = node.parent?.type === 'pattern_list' ? node.parent : node;
  const { parent } = target;
  if (!/^assignment(?:_expression)?$/.test(parent?.type ?? '') || !isField(target, 'left')) return false;
  return !descendantsOf(field(parent, 'right'), node.type).some(({ text }) => text === node.text);
}

/** A lookup of a name that reaches it as a text, such as a variable's value. */
export function lookupByText(parts: Pick<Lookup, 'node' | 'name' | 'nameNode' | 'receiver' | 'space'>): Lookup {
  return { ...parts, form: 'call', isWrite: false };
}

/** The expression on which a lookup is made. A pattern that is given none stands for itself. */
export function subjectOf({ receiver, form }: Lookup): SyntaxNode {
  const isDeclared = form === 'pattern' && receiver.parent?.type === 'variable_declarator';
  return (isDeclared ? field(receiver.parent, 'value') : undefined) ?? receiver;
}

export const lookupsIn = ({ root }: Code): Lookup[] =>
  descendantsOf(root, ...lookupTypes).flatMap((node) => readLookup(node) ?? []);

/** Every lookup of `name` in a file, in order. */
export function lookupsNamed(code: Code, name: string): Lookup[] {
  const lookups = new Map<number, Lookup>();
  const { text } = code.file;
  for (let at = text.indexOf(name); at >= 0 && name !== ''; at = text.indexOf(name, at + name.length)) {
    let node = code.root.descendantForIndex(at, at + name.length);
    if (node?.text !== name) continue;
    // The name is at most a string's content, in a string, in the arguments of a call.
    for (let steps = 0; node && steps < 4; steps++, node = node.parent) {
      const lookup = readLookup(node);
      if (lookup && lettersOf(lookup.nameNode).startIndex === at) lookups.set(at, lookup);
    }
  }
  return [...lookups.values()];
}

/** Makes a lookup use another name. A destructured variable keeps its own. */
export function renameLookup({ node, nameNode, form, name }: Lookup, meant: string): FileEdit {
  if (!nameNode.type.includes('identifier')) return replace(lettersOf(nameNode), meant);
  const isPlain = identifierPattern.test(meant.replace(/^#/, ''));
  const key = isPlain ? meant : `'${meant}'`;
  if (form === 'pattern') return replace(nameNode, nameNode.type.startsWith('shorthand') ? `${key}: ${name}` : key);
  if (isPlain) return replace(nameNode, meant);
  const isOptional = field(node, 'optional_chain') !== undefined;
  return editAt(node, nameNode.startIndex - (isOptional ? 0 : 1), nameNode.endIndex, `[${key}]`);
}
