import { isKind, nodeTypes } from '../../../languages';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { isData, newScope, runnerOf, visitsIn, type Reader, type Scope, type Visit } from './scopes';

const nameType = /^(?:identifier|shorthand_property_identifier(?:_pattern)?)$/;
const targetGroup = /^(?:formal_parameters|object_pattern|array_pattern|rest_pattern)$/;
const withParameters = [...nodeTypes('function', 'signature'), 'function_type', 'call_signature'];
const blockType = /^(?:statement_block|for_statement|switch_body)$/;

/** Whether a value is a function, where its syntax shows that. */
export function isCallable(value: SyntaxNode | undefined): boolean | undefined {
  if (withParameters.includes(value?.type ?? '') || isKind(value, 'class')) return true;
  return isData(value) ? false : undefined;
}

export const readJavaScript: Reader = (node, visit) => {
  const { scope, binding } = visit;
  const { type } = node;
  if (nameType.test(type)) return 'name';
  if (type === 'type_identifier') return binding || visit.role === 'type' ? 'name' : [{ ...visit, role: 'type' }];
  if (binding && targetGroup.test(type)) return childrenOf(node).map((child) => ({ ...visit, node: child }));
  if (blockType.test(type)) return visitsIn(node, scope).rest(newScope('block', scope, node));
  return readDefinition(node, scope) ?? readBinding(node, visit) ?? readUse(node, scope);
};

/** Functions, classes and types. */
function readDefinition(node: SyntaxNode, scope: Scope): Visit[] | undefined {
  const { type } = node;
  const { bind, rest } = visitsIn(node, scope);
  if (withParameters.includes(type) && node.isNamed) {
    const inner = newScope('function', scope, node, (field(node, 'name') ?? field(node.parent, 'name'))?.text);
    return [
      bind('name', /_(?:declaration|signature)$/.test(type) ? scope : inner, 'function', 0, true),
      bind('parameters', inner, 'parameter'),
      bind('parameter', inner, 'parameter'),
      ...rest(inner, 'name', 'parameters', 'parameter'),
    ];
  }
  if (isKind(node, 'class')) {
    // Fields are initialised later, like a function's body.
    const inner = newScope('function', scope, node);
    return [bind('name', type === 'class' ? inner : scope, 'class', 0, true), ...rest(inner, 'name')];
  }
  switch (type) {
    case 'interface_declaration':
    case 'type_alias_declaration':
      return [bind('name', scope, 'type'), ...rest(newScope('block', scope, node), 'name')];
    case 'type_parameter':
    case 'mapped_type_clause':
      return [bind('name', scope, 'type'), ...rest(scope, 'name')];
    case 'enum_declaration':
    case 'internal_module':
      return [bind('name', scope, 'class'), ...rest(scope, 'name')];
    default:
      return undefined;
  }
}

/** Variables, parameters and imports. */
function readBinding(node: SyntaxNode, visit: Visit): Visit[] | undefined {
  const { scope } = visit;
  const { use, bind, rest } = visitsIn(node, scope);
  switch (node.type) {
    case 'variable_declarator': {
      const home = node.parent?.type === 'variable_declaration' ? runnerOf(scope) : scope;
      return [
        { ...bind('name', scope, 'variable', node.endIndex, isCallable(field(node, 'value'))), home },
        ...rest(scope, 'name'),
      ];
    }
    case 'for_in_statement': {
      const inner = newScope('block', scope, node);
      const keyword = field(node, 'kind')?.text;
      const target = { ...bind('left', inner, 'loop'), home: keyword === 'var' ? runnerOf(scope) : inner };
      return [keyword ? target : use('left'), use('right'), { ...use('body'), scope: inner }];
    }
    case 'catch_clause': {
      const inner = newScope('block', scope, node);
      return [bind('parameter', inner, 'parameter'), ...rest(inner, 'parameter')];
    }
    case 'required_parameter':
    case 'optional_parameter':
      return [{ ...visit, node: field(node, 'pattern') }, ...rest(scope, 'pattern')];
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      return [{ ...visit, node: field(node, 'left') }, use('right')];
    case 'pair_pattern':
      return [{ ...visit, node: field(node, 'value') }, use('key')];
    case 'import_statement':
      return descendantsOf(node, 'identifier')
        .filter((name) => (field(name.parent, 'alias') ?? name).id === name.id)
        .map((name) => ({ node: name, scope, binding: { kind: 'import', readyAt: 0 } }));
    default:
      return undefined;
  }
}

function readUse(node: SyntaxNode, scope: Scope): Visit[] {
  const { use, rest } = visitsIn(node, scope);
  switch (node.type) {
    case 'export_statement':
      return field(node, 'source') ? [] : rest(scope);
    case 'export_specifier':
      return [use('name')];
    case 'nested_type_identifier':
      return [use('module')];
    case 'call_expression':
      return [use('function', 'call'), ...rest(scope, 'function')];
    case 'new_expression':
      return [use('constructor', 'call'), ...rest(scope, 'constructor')];
    case 'jsx_opening_element':
    case 'jsx_closing_element':
    case 'jsx_self_closing_element':
      // A tag in lower case is HTML, not a variable.
      return /^[a-z][^.]*$/.test(field(node, 'name')?.text ?? '')
        ? rest(scope, 'name')
        : [use('name', 'call'), ...rest(scope, 'name')];
    case 'binary_expression':
    case 'augmented_assignment_expression':
    case 'template_substitution': {
      const isArithmetic = /^[-+*/%<>]/.test(field(node, 'operator')?.type ?? '+');
      return rest(scope).map((item) => ({ ...item, role: isArithmetic ? 'operand' : 'value' }));
    }
    default:
      return rest(scope);
  }
}
