import { classTypes, functionTypes, isKind } from '../../../languages';
import { childrenOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readLookup } from '../code/lookups';
import { holds, isAssigned, readAssignment, statementOf } from '../code/syntax';
import { codeOf, identityOf, nodeAt, occurrenceOf, sameVariable } from '../code/trees';
import { runnerOf, scopeOf } from '../scopes/scopes';
import { lookUp } from './members';
import { valuesOfExport, valuesOfImport } from './modules';
import { valuesOfParameter } from './parameters';
import { gather, itemsOf, unknown, type Flow, type Value } from './values';

export async function valuesOfVariable(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const code = codeOf(node);
  const use = occurrenceOf(node);
  if (!use) return unknown;
  const { name } = use;
  const home = scopeOf(name, use.scope);
  if (!home) {
    const isStarred = code.isPython && code.file.imports.some(({ local, module }) => local === '*' && module !== '');
    const starred = isStarred ? await valuesOfExport(flow, code, name) : undefined;
    return starred?.some(({ kind }) => kind !== 'library') ? starred : [{ kind: 'library', name }];
  }
  const item = code.file.imports.find(({ local }) => local === name);
  if (item && home.bindings.get(name)?.some(({ kind }) => kind === 'import')) return valuesOfImport(flow, code, item);

  const targets = sameVariable(code, use)
    .map((other) => ({ ...other, node: nodeAt(code, other) }))
    .filter((other) => other.binding ?? isAssigned(other.node));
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
  const values = await gather(live, (other) => valuesOfTarget(flow, other.node));
  return values.map((value) => (value.kind === 'class' ? { reference: node, ...value } : value));
}

/** What is bound to a name or a pattern, at the place that binds it. */
export async function valuesOfTarget(outer: Flow, target: SyntaxNode): Promise<Value[]> {
  const { parent } = target;
  const identity = `target ${identityOf(target)}`;
  if (!parent || outer.active.includes(identity)) return [];
  const flow = { ...outer, active: [...outer.active, identity] };
  const lookup = readLookup(target.type === 'shorthand_property_identifier_pattern' ? target : parent);
  if (lookup?.form === 'pattern') return lookUp(flow, await flow.holdersOf(lookup), lookup);
  if (isField(target, 'parameter') && functionTypes.includes(parent.type))
    return valuesOfParameter(flow, parent, target);
  if (functionTypes.includes(parent.type) || classTypes.includes(parent.type)) return flow.valuesOf(parent);
  return valuesBoundBy(flow, parent, target);
}

async function valuesBoundBy(flow: Flow, parent: SyntaxNode, target: SyntaxNode): Promise<Value[]> {
  const { type, parent: outer } = parent;
  if (readAssignment(parent).target || type === 'named_expression') return valuesAssignedBy(flow, parent);
  if (isKind(parent, 'loop', 'loopClause')) {
    if (field(parent, 'operator')?.text === 'in') return [{ kind: 'text' }];
    return itemsOf(await flow.valuesOf(field(parent, 'right')));
  }
  if (/^(?:pattern_list|(?:tuple|list|array)_pattern)$/.test(type)) {
    const position = childrenOf(parent).findIndex(({ id }) => id === target.id);
    return itemsOf(await valuesOfTarget(flow, parent), position);
  }
  if (type === 'as_pattern_target' && outer?.parent?.type === 'with_item') return flow.valuesOf(childrenOf(outer)[0]);
  if (/^(?:lambda_|formal_)?parameters$/.test(type) && outer) return valuesOfParameter(flow, outer, target);
  if (/^(?:assignment_pattern|(?:default|typed|typed_default|required|optional)_parameter)$/.test(type))
    return valuesOfTarget(flow, parent);
  return isKind(parent, 'type') || type === 'enum_declaration' ? [{ kind: 'class', node: parent }] : unknown;
}

async function valuesAssignedBy(flow: Flow, parent: SyntaxNode): Promise<Value[]> {
  const value = field(parent, 'right') ?? field(parent, 'value');
  const values = value ? await flow.valuesOf(value) : [];
  // `cart = Cart` is where the parentheses were forgotten.
  return values.map((item) =>
    item.kind === 'class' && value?.type === 'identifier' ? { ...item, reference: value } : item,
  );
}
