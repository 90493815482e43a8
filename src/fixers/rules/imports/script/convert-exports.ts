import type { SourceFile } from '../../../../context/code/codebase';
import { childrenOf, field } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import type { Replacement } from '../../rule';
import { topLevelNames } from '../../scopes/occurrences';
import { rangeOf, replace } from '../answers';
import { ending } from './writing';

/** Turns the top-level assignments to `module.exports` and `exports.name` into `export` statements. */
export async function convertExports(file: SourceFile): Promise<Replacement[]> {
  const bound = new Set((await topLevelNames(file)).map(({ name }) => name));
  const convert = (statement: SyntaxNode): Replacement[] => {
    const assignment = statement.type === 'expression_statement' ? childrenOf(statement)[0] : undefined;
    const [target, value] = [field(assignment, 'left')?.text ?? '', field(assignment, 'right')];
    const [, whole, name] = /^(?:(module\.exports)|(?:module\.)?exports\.([\w$]+))$/.exec(target) ?? [];
    if (assignment?.type !== 'assignment_expression' || !value || (whole ?? name) === undefined) return [];
    const head = { start: statement.startIndex, end: value.startIndex };
    const list = (items: readonly string[]): Replacement[] => [
      replace(rangeOf(statement), `export { ${items.join(', ')} }${ending(file)}`),
    ];
    const item = (local: string, exported: string): string => (local === exported ? local : `${local} as ${exported}`);
    if (name !== undefined) {
      if (value.type === 'identifier' && bound.has(value.text)) return list([item(value.text, name)]);
      return bound.has(name) ? [] : [replace(head, `export const ${name} = `)];
    }
    const items = childrenOf(value).map((entry) => {
      const local = (field(entry, 'value') ?? entry).text;
      return bound.has(local) ? item(local, field(entry, 'key')?.text ?? local) : undefined;
    });
    const names = items.filter((other) => other !== undefined);
    return value.type === 'object' && names.length === items.length ? list(names) : [replace(head, 'export default ')];
  };
  return (await withSyntaxTree(file.path, file.text, (root) => childrenOf(root).flatMap(convert))) ?? [];
}
