import { builtinModules } from 'node:module';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import type { ImportStatement } from '../../../../languages/imports';
import { childrenOf, field, holdsRange, rangeOf, type Range } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { escapeRegExp } from '../../../../system/text';
import { replace } from '../../edits';
import type { Replacement } from '../../rule';
import { occurrencesOf, topLevelNames } from '../../scopes/occurrences';
import { undefinedUses } from '../uses';
import { exportsOf, isModule, specifierFor } from './modules';
import { addBelowImports, semicolon, statementText } from './writing';

/** Undefined when the file uses CommonJS in a way that has no plain counterpart. */
export async function toModule(codebase: Codebase, file: SourceFile): Promise<Replacement[] | undefined> {
  // A file that tests for these names is written for both systems.
  if (/typeof (?:module|exports|require|__dirname)\b/.test(file.text)) return undefined;
  const replacements = await convertExports(file);
  const isMain = [...file.text.matchAll(/require\.main\s*([!=])==?\s*module\b|\bmodule\s*([!=])==?\s*require\.main/g)];
  for (const { index, 0: written, 1: sign, 2: other } of isMain) {
    const text = `process.argv[1] ${sign ?? other}== fileURLToPath(import.meta.url)`;
    replacements.push({ start: index, end: index + written.length, text });
  }
  for (const statement of file.importStatements.filter(({ kind, isTopLevel }) => kind === 'require' && isTopLevel)) {
    const text = await asImport(codebase, file, statement);
    if (text !== undefined) replacements.push(replace(statement, text));
  }
  const left = async (name: string): Promise<Range[]> =>
    (await undefinedUses(file, name)).filter(
      (use) => !replacements.some((other) => holdsRange(other, use)) && !file.text.endsWith('typeof ', use.start),
    );
  if ((await left('module')).length + (await left('exports')).length > 0) return undefined;

  const [required, folders, names] = [await left('require'), await left('__dirname'), await left('__filename')];
  const bound = new Set((await occurrencesOf(file)).filter(({ binding }) => binding).map(({ name }) => name));
  const lacking = (name: string, module: string, isNeeded: boolean): string[] =>
    isNeeded && !bound.has(name) ? [statementText(file, 'import', [{ imported: name, local: name }], module)] : [];
  const imports = [
    ...lacking('createRequire', 'node:module', required.length > 0),
    ...lacking('dirname', 'node:path', folders.length > 0 && !hasPath(file)),
    ...lacking('fileURLToPath', 'node:url', folders.length + names.length + isMain.length > 0),
  ];
  const dirname = hasPath(file) ? 'path.dirname' : 'dirname';
  const definitions = [
    ...(required.length > 0 ? ['const require = createRequire(import.meta.url)'] : []),
    ...(names.length > 0 ? ['const __filename = fileURLToPath(import.meta.url)'] : []),
    ...(folders.length > 0 ? [`const __dirname = ${dirname}(fileURLToPath(import.meta.url))`] : []),
  ].map((line) => line + semicolon(file));
  const lines = [imports.join('\n'), definitions.join('\n')].filter(Boolean).join('\n\n');
  const firstUse = Math.min(...[...required, ...folders, ...names].map(({ start }) => start));
  if (lines !== '') replacements.push(addBelowImports(file, imports.length > 0 ? lines : `\n${lines}`, firstUse));
  return replacements.length > 0 ? replacements : undefined;
}

function hasPath(file: SourceFile): boolean {
  return file.imports.some(({ module, local }) => local === 'path' && /^(?:node:)?path$/.test(module));
}

/** Undefined for a package or a data file, whose shape under `import` may differ: those keep a real `require`. */
async function asImport(codebase: Codebase, file: SourceFile, statement: ImportStatement): Promise<string | undefined> {
  const { source, names } = statement;
  const isReassigned = names.some(({ local }) => new RegExp(`^\\s*${escapeRegExp(local)} = `, 'm').test(file.text));
  const whole = (imported: string): typeof names =>
    names.map((item) => (item.imported === '*' ? { ...item, imported } : item));
  if (isReassigned) return undefined;
  if (source.text.startsWith('node:') || builtinModules.includes(source.text))
    return statementText(file, 'import', whole('default'), source.text);
  const target = source.text.startsWith('.') ? await codebase.load(file, source.text) : undefined;
  const offered = await exportsOf(codebase, target);
  if (!offered || !(await isModule(codebase, offered.file))) return undefined;
  const module = await specifierFor(codebase, file, offered.file.path, '.js');
  return statementText(file, 'import', whole(offered.main ? 'default' : '*'), module);
}

/** Turns the top-level assignments to `module.exports` and `exports.name` into `export` statements. */
async function convertExports(file: SourceFile): Promise<Replacement[]> {
  const bound = new Set((await topLevelNames(file)).map(({ name }) => name));
  const convert = (statement: SyntaxNode): Replacement[] => {
    const assignment = statement.type === 'expression_statement' ? childrenOf(statement)[0] : undefined;
    const [target, value] = [field(assignment, 'left')?.text ?? '', field(assignment, 'right')];
    const [, whole, name] = /^(?:(module\.exports)|(?:module\.)?exports\.([\w$]+))$/.exec(target) ?? [];
    if (assignment?.type !== 'assignment_expression' || !value || (whole ?? name) === undefined) return [];
    const head = { start: statement.startIndex, end: value.startIndex };
    const list = (items: readonly string[]): Replacement[] => [
      replace(rangeOf(statement), `export { ${items.join(', ')} }${semicolon(file)}`),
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
