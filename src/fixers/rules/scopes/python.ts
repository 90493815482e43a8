import { isKind } from '../../../languages';
import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { isData, newScope, runnerOf, visitsIn, type Reader, type Scope, type Visit } from './scopes';

const targetGroup =
  /^(?:pattern_list|tuple|list|parenthesized_expression|as_pattern_target|parameters|lambda_parameters|(?:tuple|list|list_splat|dictionary_splat)_pattern|list_splat)$/;

export const readPython: Reader = (node, visit) => {
  if (visit.binding && targetGroup.test(node.type)) return childrenOf(node).map((child) => ({ ...visit, node: child }));
  if (node.type === 'identifier') return 'name';
  return readDefinition(node, visit) ?? readBinding(node, visit.scope) ?? readUse(node, visit);
};

/** What opens a scope, and a function's parameters. */
function readDefinition(node: SyntaxNode, visit: Visit): Visit[] | undefined {
  const { scope } = visit;
  const { use, bind, rest } = visitsIn(node, scope);
  if (isKind(node, 'function', 'lambda')) {
    const inner = newScope('function', scope, node, field(node, 'name')?.text);
    return [
      bind('name', scope, 'function', node.endIndex, true),
      bind('parameters', inner, 'parameter'),
      use('return_type', 'type'),
      { ...use('body'), scope: inner },
    ];
  }
  if (/^(?:default|typed|typed_default)_parameter$/.test(node.type)) {
    // Defaults and annotations are evaluated outside the function.
    const outside = [use('type', 'type'), use('value')].map((item) => ({ ...item, scope: scope.parent ?? scope }));
    return [{ ...visit, node: childrenOf(node)[0] }, ...outside];
  }
  if (isKind(node, 'class')) {
    const body = { ...use('body'), scope: newScope('class', scope, node) };
    return [bind('name', scope, 'class', node.endIndex, true), use('superclasses'), body];
  }
  return isKind(node, 'comprehension') ? rest(newScope('block', scope, node)) : undefined;
}

/** Variables and imports. */
function readBinding(node: SyntaxNode, scope: Scope): Visit[] | undefined {
  const { use, bind, rest } = visitsIn(node, scope);
  switch (node.type) {
    case 'for_in_clause': {
      const isFirst =
        node.previousNamedSibling?.type !== 'for_in_clause' && node.previousNamedSibling?.type !== 'if_clause';
      return [bind('left', scope, 'loop'), ...rest(isFirst ? (scope.parent ?? scope) : scope, 'left')];
    }
    case 'for_statement':
      return [bind('left', scope, 'loop', field(node, 'right')?.endIndex ?? 0), ...rest(scope, 'left')];
    case 'assignment': {
      const value = field(node, 'right');
      const callable = isData(value) || value?.type === 'binary_operator' ? false : undefined;
      return [bind('left', scope, 'variable', node.endIndex, callable), use('type', 'type'), use('right')];
    }
    case 'named_expression':
      return [{ ...bind('name', scope, 'variable'), home: runnerOf(scope) }, use('value')];
    case 'as_pattern':
      return [bind('alias', scope, 'variable', node.endIndex), ...rest(scope, 'alias')];
    case 'import_statement':
    case 'import_from_statement':
      return node.childrenForFieldName('name').map((item) => ({
        node: field(item, 'alias') ?? childrenOf(item)[0],
        scope,
        binding: { kind: 'import', readyAt: node.endIndex },
      }));
    default:
      return undefined;
  }
}

function readUse(node: SyntaxNode, visit: Visit): Visit[] {
  const { scope } = visit;
  const { use, rest } = visitsIn(node, scope);
  switch (node.type) {
    case 'future_import_statement':
      return [];
    case 'dotted_name':
    case 'splat_pattern': {
      // Outside imports these are `case` patterns, where a plain name captures.
      const captures = node.namedChildCount === 1 && node.parent?.type !== 'class_pattern';
      return [{ node: childrenOf(node)[0], scope, binding: captures ? { kind: 'variable', readyAt: 0 } : undefined }];
    }
    case 'keyword_pattern':
      return rest(scope).slice(1);
    case 'attribute':
      return [use('object', visit.role === 'type' ? 'type' : 'value')];
    case 'keyword_argument':
      return [use('value')];
    case 'call':
      return [use('function', 'call'), use('arguments')];
    case 'type':
    case 'generic_type':
      return rest(scope).map((item) => ({ ...item, role: 'type' }));
    case 'binary_operator':
    case 'augmented_assignment':
    case 'interpolation':
      // `|` also joins classes.
      return rest(scope).map((item) => ({
        ...item,
        role: field(node, 'operator')?.type === '|' ? 'value' : 'operand',
      }));
    default:
      return rest(scope);
  }
}
