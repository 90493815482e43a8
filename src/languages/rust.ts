import path from 'node:path';
import { firstProjectFile, foldersAbove, readProjectFile } from '../files/read';
import type { Import } from './imports';
import { asTable, asText, parseManifest } from './manifest';
import { childrenOf, descendantsOf, field, spanOf } from './nodes';
import type { LanguageSupport } from './support';
import type { SyntaxNode } from './syntax';

export const rust: LanguageSupport = {
  name: 'rust',
  grammars: ['rust'],
  nodes: {
    function: 'function_item',
    lambda: 'closure_expression',
    type: 'struct_item enum_item trait_item impl_item',
    decorator: 'attribute_item',
    variable: 'const_item static_item type_item macro_definition',
    call: 'call_expression macro_invocation',
    loop: 'for_expression while_expression loop_expression',
    while: 'while_expression loop_expression',
    await: 'await_expression',
    yield: 'yield_expression',
    block: 'source_file block declaration_list',
    return: 'return_expression',
    jump: 'continue_expression break_expression',
    name: 'identifier field_identifier type_identifier self',
    member: 'field_expression',
    subscript: 'index_expression',
    string: 'string_literal raw_string_literal',
    number: 'integer_literal float_literal',
    sequence: 'array_expression',
    assignment: 'assignment_expression compound_assignment_expr let_declaration',
    import: 'use_declaration',
  },
  wrappers: [],
  sharesFolder: false,
  namesOf: (node) => (field(node, 'name') ?? field(node, 'type'))?.text.split('<', 1) ?? [],
  basesOf: () => [],
  importsOf: (root) => [
    ...descendantsOf(root, 'use_declaration').flatMap((statement) =>
      readUse(field(statement, 'argument'), []).map((item) => ({ ...spanOf(statement), ...item })),
    ),
    ...descendantsOf(root, 'mod_item')
      .filter((item) => !field(item, 'body'))
      .map((item) => ({
        ...spanOf(item),
        module: `self::${field(item, 'name')?.text}`,
        local: field(item, 'name')?.text,
      })),
  ],
  async resolve(project, file, module) {
    const manifests = foldersAbove(file).map((folder) => `${folder}/Cargo.toml`);
    const manifest = await firstProjectFile(project, manifests);
    const settings = parseManifest('toml', manifest && (await readProjectFile(project, manifest)));
    const crateName = asText(asTable(settings.package).name)?.replaceAll('-', '_');
    const crate = manifest ? path.posix.join(path.posix.dirname(manifest), 'src') : path.posix.dirname(file);
    let folder = /(?:^|\/)(?:main|lib|mod)\.rs$/.test(file) ? path.posix.dirname(file) : file.slice(0, -'.rs'.length);
    for (const part of module.split('::')) {
      if (part === 'crate' || part === crateName) folder = crate;
      else if (part !== 'self') folder = path.posix.join(folder, part === 'super' ? '..' : part);
    }
    const names = [`${folder}.rs`, ...['mod', 'lib', 'main'].map((name) => `${folder}/${name}.rs`)];
    const found = await firstProjectFile(project, names);
    return found ? [found] : [];
  },
  submodule: (module, name) => `${module}::${name}`,
  folderKind(read) {
    const text = read('Cargo.toml');
    return text === undefined ? undefined : parseManifest('toml', text).workspace ? 'workspace' : 'project';
  },
};

function readUse(node: SyntaxNode | undefined, prefix: readonly string[]): Omit<Import, 'start' | 'end'>[] {
  if (!node) return [];
  if (node.type === 'use_list') return childrenOf(node).flatMap((item) => readUse(item, prefix));
  if (node.type === 'scoped_use_list')
    return readUse(field(node, 'list'), [...prefix, ...(field(node, 'path')?.text.split('::') ?? [])]);
  const parts = [...prefix, ...((node.type === 'use_as_clause' ? field(node, 'path') : node)?.text.split('::') ?? [])];
  // `fs::{self}` is `fs`.
  if (parts.at(-1) === 'self') parts.pop();
  const name = parts.pop();
  const module = parts.join('::');
  return [
    name === '*' ? { module, local: '*' } : { module, imported: name, local: field(node, 'alias')?.text ?? name },
  ];
}
