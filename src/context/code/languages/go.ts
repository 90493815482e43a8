import path from 'node:path';
import { listFiles } from '../../files/listing';
import { foldersAbove, readProjectFile } from '../../files/read';
import type { LanguageSupport } from '../language';
import { descendantsOf, field, spanOf, unquote } from '../nodes';

export const go: LanguageSupport = {
  functions: ['function_declaration', 'method_declaration', 'func_literal'],
  classes: ['type_spec'],
  variables: ['const_spec', 'var_spec'],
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
      const name = /^module[ \t]+(\S+)/m.exec((await readProjectFile(project, `${folder}/go.mod`)) ?? '')?.[1];
      if (name === undefined || !`${module}/`.startsWith(`${name}/`)) continue;
      const wanted = path.posix.join(folder, module.slice(name.length));
      const { files } = await listFiles(project);
      return files.filter((other) => path.posix.dirname(other) === wanted && /(?<!_test)\.go$/.test(other));
    }
    return [];
  },
};
