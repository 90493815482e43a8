import path from 'node:path';
import { listFiles } from '../files/listing';
import { foldersAbove, readProjectFile } from '../files/read';
import { descendantsOf, field, spanOf, unquote } from './nodes';
import type { LanguageSupport } from './support';

export const go: LanguageSupport = {
  name: 'go',
  grammars: ['go'],
  nodes: {
    function: 'function_declaration method_declaration func_literal',
    type: 'type_spec',
    variable: 'const_spec var_spec',
    call: 'call_expression',
    loop: 'for_statement',
    loopClause: 'for_clause',
    block: 'source_file block',
    return: 'return_statement',
    jump: 'continue_statement break_statement',
    name: 'identifier field_identifier type_identifier',
    member: 'selector_expression',
    subscript: 'index_expression',
    string: 'interpreted_string_literal raw_string_literal',
    number: 'int_literal float_literal',
    sequence: 'literal_value',
    assignment: 'assignment_statement short_var_declaration',
    import: 'import_declaration',
  },
  wrappers: ['type_declaration', 'const_declaration', 'var_declaration'],
  sharesFolder: true,
  namesOf: (node) => node.childrenForFieldName('name').flatMap((name) => (name?.isNamed ? [name.text] : [])),
  basesOf: () => [],
  importsOf: (root) =>
    descendantsOf(root, 'import_declaration').flatMap((statement) =>
      descendantsOf(statement, 'import_spec').map((spec) => {
        const module = unquote(field(spec, 'path'));
        const name = field(spec, 'name')?.text ?? path.posix.basename(module);
        return { ...spanOf(statement), module, local: name === '.' ? '*' : name };
      }),
    ),
  async resolve(project, file, module) {
    for (const folder of foldersAbove(file)) {
      const name = moduleName((await readProjectFile(project, `${folder}/go.mod`)) ?? '');
      if (name === undefined || !`${module}/`.startsWith(`${name}/`)) continue;
      const wanted = path.posix.join(folder, module.slice(name.length));
      const { files } = await listFiles(project);
      return files.filter((other) => path.posix.dirname(other) === wanted && /(?<!_test)\.go$/.test(other));
    }
    return [];
  },
  folderKind: (read) => (read('go.work') ? 'workspace' : read('go.mod') === undefined ? undefined : 'project'),
};

/** Each line of a go.mod is a directive and its words. */
function moduleName(manifest: string): string | undefined {
  const lines = manifest.split('\n').map((line) => line.trim().split(/\s+/));
  return lines.find(([directive]) => directive === 'module')?.[1]?.replaceAll('"', '');
}
