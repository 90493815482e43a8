import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { requiredModule } from '../../../context/code/languages/javascript';
import { ancestorOf, childrenOf, field, holdsLine, spanOf } from '../../../context/code/nodes';
import type { SyntaxNode } from '../../../system/syntax';
import { runtimeGlobal, runtimeMembers } from '../known/javascript';
import { scopeOf, type Occurrence } from '../scopes/scopes';
import { classMembers, membersOfClassNamed } from './classes';
import { joinMembers, unknownMembers, type Members } from './members';
import { moduleMembers, objectMembers } from './modules';

export interface Receivers {
  readonly codebase: Codebase;
  readonly file: SourceFile;
  readonly occurrences: readonly Occurrence[];
}

const deepestInference = 5;
const literalTypes: Readonly<Record<string, unknown>> = {
  array: Array.prototype,
  string: String.prototype,
  template_string: String.prototype,
  number: Number.prototype,
  regex: RegExp.prototype,
};

/** The members of an expression's value, as far as the code shows what it is. */
export async function membersOfValue(known: Receivers, node: SyntaxNode | undefined, depth = 0): Promise<Members> {
  if (!node || depth > deepestInference) return unknownMembers;
  const { codebase, file } = known;
  const module = requiredModule(node);
  if (module !== undefined) return (await moduleMembers(codebase, file, module)) ?? unknownMembers;
  if (Object.hasOwn(literalTypes, node.type)) return { names: runtimeMembers(literalTypes[node.type]), complete: true };
  switch (node.type) {
    case 'object':
      return objectMembers(node);
    case 'parenthesized_expression':
      return membersOfValue(known, childrenOf(node)[0], depth + 1);
    case 'new_expression':
      return membersOfClassNamed(codebase, file, field(node, 'constructor')?.text ?? '');
    case 'this':
    case 'super': {
      const holder = ancestorOf(node, [
        'method_definition',
        'function_expression',
        'function_declaration',
        'class_body',
      ]);
      if (holder?.parent?.type === 'object') return objectMembers(holder.parent);
      const definition = file.definitions.findLast(
        (item) => item.kind === 'class' && holdsLine(item, spanOf(node).start),
      );
      const isInClass = definition && !holder?.type.startsWith('function');
      return isInClass ? classMembers(codebase, { file, definition }) : unknownMembers;
    }
    case 'identifier':
      return membersOfVariable(known, node, depth);
    default:
      return unknownMembers;
  }
}

async function membersOfVariable(known: Receivers, node: SyntaxNode, depth: number): Promise<Members> {
  const { codebase, file, occurrences } = known;
  const name = node.text;
  const use = occurrences.find(({ start }) => start === node.startIndex);
  const home = use && scopeOf(name, use.scope);
  if (!home) {
    const value = runtimeGlobal(name);
    return value ? { names: runtimeMembers(value), complete: true } : unknownMembers;
  }
  const item = home.kind === 'module' ? file.imports.find(({ local }) => local === name) : undefined;
  const found = home.kind === 'module' ? await codebase.find(file, name) : undefined;
  if (found?.definition.kind === 'class' && found.definition.names.includes(item?.imported ?? name))
    return classMembers(codebase, found);
  if (item) {
    const isWhole = item.imported === undefined || item.imported === 'default';
    return (isWhole ? await moduleMembers(codebase, file, item.module) : undefined) ?? unknownMembers;
  }
  const same = occurrences.filter((other) => other.name === name && scopeOf(name, other.scope) === home);
  const nodes = same.map(({ start, end }) => node.tree.rootNode.descendantForIndex(start, end));
  const values = nodes.flatMap((other) => {
    const parent = other?.parent;
    const isTarget = (field(parent, 'name') ?? field(parent, 'left'))?.id === other?.id;
    const isAssigned = isTarget && /^(?:variable_declarator|assignment_expression)$/.test(parent?.type ?? '');
    return isAssigned ? [field(parent, 'value') ?? field(parent, 'right')] : [];
  });
  const isPlain = values.length > 0 && same.every(({ binding }) => !binding || binding.kind === 'variable');
  if (!isPlain || values.length > 3) return unknownMembers;
  return joinMembers(await Promise.all(values.map((value) => membersOfValue(known, value, depth + 1))));
}

/** For a value of unknown type: the methods of the everyday built-in types and of the project's classes in reach. */
export async function likelyMembers({ codebase, file }: Receivers): Promise<Members> {
  const everyday = [Array, String, Number, Map, Set, Promise, Date, RegExp].flatMap((type) =>
    runtimeMembers(type.prototype),
  );
  const classes = [file, ...(await codebase.neighbours(file))].flatMap((other) =>
    other.definitions.filter(({ kind }) => kind === 'class').map((definition) => ({ file: other, definition })),
  );
  const own = await Promise.all(classes.slice(0, 20).map((found) => classMembers(codebase, found)));
  return joinMembers([{ names: everyday, complete: false }, ...own]);
}
