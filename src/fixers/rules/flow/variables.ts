import { childrenOf, field, isField } from '../../../context/code/nodes';
import type { SyntaxNode } from '../../../system/syntax';
import { readLookup } from '../code/lookups';
import { classTypes, functionTypes, holds, statementOf } from '../code/syntax';
import { codeOf, identityOf, nodeAt, occurrenceOf } from '../code/trees';
import { runnerOf, scopeOf } from '../scopes/scopes';
import { lookUp } from './members';
import { valuesOfExport, valuesOfImport } from './modules';
import { valuesOfParameter } from './parameters';
import type { Tracer } from './tracer';
import { gather, itemsOf, unknown, type Trail, type Value } from './values';

export async function valuesOfVariable(flow: Tracer, node: SyntaxNode, trail: Trail): Promise<Value[]> {
  const code = codeOf(node);
  const use = occurrenceOf(node);
  if (!use) return unknown;
  const { name } = use;
  const home = scopeOf(name, use.scope);
  if (!home) {
    const isStarred = code.isPython && code.file.imports.some(({ local, module }) => local === '*' && module !== '');
    const starred = isStarred ? await valuesOfExport(flow, code, name, trail) : undefined;
    return starred?.some(({ kind }) => kind !== 'library') ? starred : [{ kind: 'library', name }];
  }
  const item = code.file.imports.find(({ local }) => local === name);
  if (item && home.bindings.get(name)?.some(({ kind }) => kind === 'import'))
    return valuesOfImport(flow, code, item, trail);

  const targets = code.occurrences
    .filter((other) => other.name === name && scopeOf(name, other.scope) === home)
    .map((other) => ({ ...other, node: nodeAt(code, other) }))
    .filter(
      (other) => other.binding ?? (other.node.parent?.type === 'assignment_expression' && isField(other.node, 'left')),
    );
  // An assignment that must have run hides those before it.
  const settled = targets.findLastIndex((other) => {
    const statement = statementOf(other.node);
    const hasRun =
      other.binding?.kind === 'loop'
        ? holds(field(statement, 'body'), node)
        : other.binding?.kind !== 'parameter' && statement.endIndex <= use.start && holds(statement.parent, node);
    return hasRun && runnerOf(other.scope) === runnerOf(use.scope);
  });
  const live = targets.filter(
    (other, index) =>
      settled < 0 || (index >= settled && other.start <= use.start) || runnerOf(other.scope) !== runnerOf(use.scope),
  );
  const values = await gather(live, (other) => valuesOfTarget(flow, other.node, trail));
  return values.map((value) => (value.kind === 'class' ? { reference: node, ...value } : value));
}

/** What is bound to a name or a pattern, at the place that binds it. */
export async function valuesOfTarget(flow: Tracer, target: SyntaxNode, outer: Trail): Promise<Value[]> {
  const { parent } = target;
  const identity = `target ${identityOf(target)}`;
  if (!parent || outer.active.includes(identity)) return [];
  const trail = { ...outer, active: [...outer.active, identity] };
  const lookup = readLookup(target.type === 'shorthand_property_identifier_pattern' ? target : parent);
  if (lookup?.form === 'pattern') return lookUp(flow, await flow.holdersOf(lookup, trail), lookup, trail);
  if (isField(target, 'parameter') && functionTypes.includes(parent.type))
    return valuesOfParameter(flow, parent, target, trail);
  if (functionTypes.includes(parent.type) || classTypes.includes(parent.type)) return flow.valuesOf(parent, trail);
  switch (parent.type) {
    case 'assignment':
    case 'assignment_expression':
    case 'variable_declarator':
    case 'named_expression': {
      const value = field(parent, 'right') ?? field(parent, 'value');
      const values = value ? await flow.valuesOf(value, trail) : [];
      // `cart = Cart` is where the parentheses were forgotten.
      return values.map((item) =>
        item.kind === 'class' && value?.type === 'identifier' ? { ...item, reference: value } : item,
      );
    }
    case 'for_statement':
    case 'for_in_clause':
    case 'for_in_statement':
      if (field(parent, 'operator')?.text === 'in') return [{ kind: 'text' }];
      return itemsOf(await flow.valuesOf(field(parent, 'right'), trail));
    case 'pattern_list':
    case 'tuple_pattern':
    case 'list_pattern':
    case 'array_pattern': {
      const position = childrenOf(parent).findIndex(({ id }) => id === target.id);
      return itemsOf(await valuesOfTarget(flow, parent, trail), position);
    }
    case 'as_pattern_target':
      return parent.parent?.parent?.type === 'with_item' ? flow.valuesOf(childrenOf(parent.parent)[0], trail) : unknown;
    case 'parameters':
    case 'lambda_parameters':
    case 'formal_parameters':
      return parent.parent ? valuesOfParameter(flow, parent.parent, target, trail) : unknown;
    case 'assignment_pattern':
    case 'default_parameter':
    case 'typed_parameter':
    case 'typed_default_parameter':
    case 'required_parameter':
    case 'optional_parameter':
      return valuesOfTarget(flow, parent, trail);
    case 'interface_declaration':
    case 'enum_declaration':
      return [{ kind: 'class', node: parent }];
    default:
      return unknown;
  }
}
