import path from 'node:path';
import { listFiles } from '../files/listing';
import { childrenOf, descendantsOf, field, spanOf } from './nodes';
import type { LanguageSupport } from './support';

export const java: LanguageSupport = {
  name: 'java',
  grammars: ['java'],
  nodes: {
    function: 'method_declaration constructor_declaration compact_constructor_declaration',
    lambda: 'lambda_expression',
    class: 'class_declaration',
    type: 'interface_declaration enum_declaration record_declaration',
    variable: 'field_declaration constant_declaration',
    call: 'method_invocation object_creation_expression',
    loop: 'for_statement enhanced_for_statement while_statement do_statement',
    while: 'while_statement do_statement',
    conditional: 'ternary_expression',
    catch: 'catch_clause',
    raise: 'throw_statement',
    block: 'program block constructor_body class_body',
    return: 'return_statement',
    jump: 'continue_statement break_statement',
    name: 'identifier type_identifier this',
    member: 'field_access',
    subscript: 'array_access',
    string: 'string_literal',
    number: `decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal
      decimal_floating_point_literal hex_floating_point_literal`,
    sequence: 'array_initializer',
    assignment: 'assignment_expression variable_declarator',
    declaration: 'local_variable_declaration',
    import: 'import_declaration',
  },
  wrappers: [],
  sharesFolder: true,
  hasBareMembers: true,
  namesOf: (node) =>
    [node, ...node.childrenForFieldName('declarator')].flatMap((item) => field(item, 'name')?.text ?? []),
  basesOf: (node) => descendantsOf(field(node, 'superclass'), 'type_identifier'),
  importsOf: (root) =>
    descendantsOf(root, 'package_declaration', 'import_declaration').map((statement) => {
      const module = childrenOf(statement).find(({ type }) => type.endsWith('identifier'))?.text ?? '';
      // A file sees its whole package, whose tests are kept in another folder.
      const takesAll = statement.type === 'package_declaration' || statement.text.includes('*');
      const name = module.split('.').at(-1);
      return { ...spanOf(statement), module, ...(takesAll ? { local: '*' } : { imported: name, local: name }) };
    }),
  async resolve(project, _file, module) {
    const name = `/${module.replaceAll('.', '/')}`;
    // The name is a class, a member of one, or a package.
    const fits = (file: string): boolean =>
      file.endsWith(`${name}.java`) ||
      file.endsWith(`${path.posix.dirname(name)}.java`) ||
      path.posix.dirname(file).endsWith(name);
    return (await listFiles(project)).files.filter((file) => file.endsWith('.java') && fits(`/${file}`));
  },
  folderKind: (read) => (read('pom.xml') === undefined ? undefined : 'project'),
};
