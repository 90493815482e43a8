import type { Codebase, Found, SourceFile } from '../../../context/code/codebase';
import { childrenOf, descendantsOf, field, spanOf } from '../../../context/code/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../system/syntax';
import { runtimeGlobal, runtimeMembers, runtimeModule } from '../known/javascript';
import { standardTypeMembers } from '../known/python';
import { isPython } from '../rule';
import type { Candidate } from '../spelling/closest';
import { joinMembers, unknownMembers, type Members } from './members';

const deepestInheritance = 6;
const emptyBases = /^(?:\w+\.)?(?:object|ABC|Generic|Protocol|Exception)$/;
const dynamicMembers = /__getattr(?:ibute)?__|\bsetattr\(|__dict__|Object\.assign\(this|\bthis\[|new Proxy\(/;
const fieldTypes = ['field_definition', 'public_field_definition', 'property_signature', 'method_signature'];

/** A project class's methods, fields and the attributes that it assigns, with those of its bases. */
export async function classMembers(codebase: Codebase, { file, definition }: Found, depth = 0): Promise<Members> {
  const text = file.lines.slice(definition.start - 1, definition.end).join('\n');
  const names: Candidate[] = file.definitions
    .filter(({ parent }) => parent === definition)
    .flatMap(({ names: own, kind, start }) => {
      // A decorator or `get` can make a method into a value.
      const isPlainMethod = kind === 'function' && !/^\s*(?:@|(?:static )?[gs]et\s)/.test(file.lines[start - 1] ?? '');
      return own.map((name) => ({ name, callable: isPlainMethod || undefined }));
    });
  const assigned = await withSyntaxTree(file.path, file.text, (root) =>
    descendantsOf(root, 'assignment', 'assignment_expression', 'required_parameter', ...fieldTypes)
      .filter((node) => definition.start <= spanOf(node).start && spanOf(node).end <= definition.end)
      .flatMap(assignedMembers),
  );
  const own = { names: [...names, ...(assigned ?? [])], complete: !dynamicMembers.test(text) };
  const bases = await Promise.all(definition.bases.map((base) => membersOfClassNamed(codebase, file, base, depth + 1)));
  return joinMembers([own, ...bases]);
}

/** The members of instances of the class that `name` means in `file`. */
export async function membersOfClassNamed(
  codebase: Codebase,
  file: SourceFile,
  name: string,
  depth = 0,
): Promise<Members> {
  const found = await codebase.find(file, name);
  if (found?.definition.kind === 'class' && depth <= deepestInheritance) return classMembers(codebase, found, depth);
  if (found) return unknownMembers;
  if (isPython(file)) {
    const names = emptyBases.test(name) ? [] : standardTypeMembers(name);
    return names ? { names, complete: true } : unknownMembers;
  }
  const [head = '', member] = name.split('.');
  const item = file.imports.find(({ local }) => local === head);
  const inner = member ?? (item?.imported === 'default' ? undefined : item?.imported);
  const holder = item ? runtimeModule(item.module) : runtimeGlobal(head);
  const value: unknown = inner === undefined ? holder : Reflect.get(Object(holder) as object, inner);
  return typeof value === 'function' ? { names: runtimeMembers(value.prototype), complete: true } : unknownMembers;
}

function assignedMembers(node: SyntaxNode): Candidate[] {
  if (node.type === 'required_parameter') {
    const isField = /^(?:public|private|protected|readonly)\s/.test(node.text);
    return isField ? [{ name: field(node, 'pattern')?.text ?? '' }] : [];
  }
  if (fieldTypes.includes(node.type)) return [{ name: (field(node, 'name') ?? field(node, 'property'))?.text ?? '' }];
  const left = field(node, 'left');
  const isLiteral = /^(?:string|integer|float|number|list|array|dictionary|true|false)$/.test(
    field(node, 'right')?.type ?? '',
  );
  return (left?.type.includes('pattern') ? childrenOf(left) : [left]).flatMap((target) => {
    const name = /^(?:self|cls|this)\.([\p{L}\p{N}_$#]+)$/u.exec(target?.text ?? '')?.[1];
    return name === undefined ? [] : [{ name, callable: isLiteral ? false : undefined }];
  });
}
