import { wordPattern } from '../../system/text';
import { childrenOf, descendantsOf, field } from '../nodes';
import { assignmentPattern, type LanguageSupport } from '../support';
import type { SyntaxNode } from '../syntax';
import { readScriptImports } from './imports';
import { resolveScriptModule } from './modules';
import { findNodePackage, packageNameOf, parsePackageJson } from './package-json';
import { pinnedNodeVersion } from './versions';

export const javascript: LanguageSupport = {
  name: 'javascript',
  grammars: ['javascript', 'typescript', 'tsx'],
  nodes: {
    function: `function_declaration generator_function_declaration function_expression generator_function
      arrow_function method_definition`,
    signature: 'function_signature method_signature abstract_method_signature',
    class: 'class_declaration abstract_class_declaration class',
    type: 'interface_declaration',
    decorator: 'decorator',
    variable: 'variable_declarator assignment_expression type_alias_declaration enum_declaration',
    call: 'call_expression new_expression',
    loop: 'for_statement for_in_statement while_statement do_statement',
    while: 'while_statement do_statement',
    conditional: 'ternary_expression',
    catch: 'catch_clause',
    raise: 'throw_statement',
    await: 'await_expression',
    yield: 'yield_expression',
    block: 'program statement_block class_body',
    return: 'return_statement',
    jump: 'continue_statement break_statement',
    name: `identifier property_identifier type_identifier shorthand_property_identifier
      shorthand_property_identifier_pattern private_property_identifier this`,
    member: 'member_expression',
    subscript: 'subscript_expression',
    string: 'string template_string',
    interpolation: 'template_substitution',
    number: 'number',
    spread: 'spread_element',
    sequence: 'array',
    mapping: 'object',
    assignment: `assignment_expression augmented_assignment_expression variable_declarator field_definition
      public_field_definition`,
    declaration: 'lexical_declaration variable_declaration export_statement',
    import: 'import_statement',
  },
  wrappers: [
    'variable_declarator',
    'lexical_declaration',
    'variable_declaration',
    'assignment_expression',
    'expression_statement',
    'export_statement',
    'pair',
    'field_definition',
    'public_field_definition',
  ],
  sharesFolder: false,
  namesOf,
  basesOf(node) {
    const heritage = childrenOf(node).find(({ type }) => type === 'class_heritage' || type === 'extends_type_clause');
    return childrenOf(heritage)
      .filter(({ type }) => type !== 'implements_clause')
      .map((base) => field(base, 'value') ?? (base.type === 'generic_type' ? field(base, 'name') : undefined) ?? base);
  },
  importStatementsOf: readScriptImports,
  resolve: resolveScriptModule,
  definitionPattern: (word) =>
    String.raw`\b(?:class|function|const|let|var|enum|type|interface|exports)[\s*.]+${word}|${assignmentPattern(word)}`,
  packages: {
    nameOf: packageNameOf,
    find: findNodePackage,
    sources: [/\.d\.[cm]?ts$/, /(?<!\.min)\.[cm]?js$/],
    declares: wordPattern,
    versionFiles: [
      /(?:^|\/)(?:(?:yarn|bun)\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/,
      /(?:^|\/)package\.json$/,
    ],
    pinnedVersion: pinnedNodeVersion,
  },
  folderKind(read) {
    const { name, hasWorkspaces } = parsePackageJson(read('package.json'));
    if (hasWorkspaces || read('pnpm-workspace.yaml') !== undefined) return 'workspace';
    // A package.json with no name only records what someone installed there.
    return name === undefined ? undefined : 'project';
  },
};

function namesOf(node: SyntaxNode): string[] {
  const { parent } = node;
  const isDefault = parent?.type === 'export_statement' && parent.child(1)?.type === 'default';
  const own = field(node, 'name') ?? field(node, 'left');
  const given = field(parent, 'value')?.id === node.id || field(parent, 'right')?.id === node.id;
  const outer = given
    ? ['name', 'left', 'key', 'property'].map((name) => field(parent, name)).find(Boolean)
    : undefined;
  const names = [own, outer].flatMap((target) => {
    if (!target) return [];
    if (target.text === 'module.exports') return ['default'];
    if (target.type === 'member_expression') {
      const isExport = /^(?:module\.)?exports$|\.prototype$/.test(field(target, 'object')?.text ?? '');
      return isExport ? [field(target, 'property')?.text ?? ''] : [];
    }
    if (node.type === 'assignment_expression') return [];
    const bound = descendantsOf(target, 'identifier', 'shorthand_property_identifier_pattern');
    return target.type.endsWith('_pattern') ? bound.map(({ text }) => text) : [target.text];
  });
  return isDefault ? [...names, 'default'] : names;
}
