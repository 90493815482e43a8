import { builtinModules } from 'node:module';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { escapeRegExp } from '../../../../system/text';
import { importChain } from '../../cycles/graph';
import { readMessage, type FileEdit, type Replacement, type Rule } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import { edit, replace, type Range } from '../answers';
import { undefinedUses } from '../uses';
import { convertExports } from './convert-exports';
import { exportsOf, hasModuleSyntax, isModule, isNativeModule, specifierFor } from './modules';
import { importsOf, isScript, type ScriptImport } from './statements';
import { addBelowImports, ending, statementText } from './writing';

const messages = [/^(?<name>require|module|exports|__dirname|__filename) is not defined\b/];
const commonNames = /\brequire[(.]|\b(?:module\.)?exports[. =]|\b__(?:dir|file)name\b/;

/** `require`, `module.exports`, `__dirname` or `__filename` in an ES module, where Node defines none of them. */
export const commonJsInModule: Rule = async ({ failure, codebase, file }) => {
  const { name } = readMessage(failure, messages);
  const isStated = failure.message.includes('ES module scope');
  if (name === undefined || !isScript(file) || !(isStated || (await isModule(codebase, file)))) return undefined;
  const own = await toModule(codebase, file);
  if (!own) return undefined;
  const edits: FileEdit[] = [edit(file, ...own)];
  for (const other of await codebase.mentioning('', file.path, commonNames)) {
    // A tool's configuration, which the program never loads, may be read as CommonJS.
    if (!(await importChain(codebase, file.path, other.path)) && !(await importChain(codebase, other.path, file.path)))
      continue;
    const replacements =
      other !== file && (await isNativeModule(codebase, other)) ? await toModule(codebase, other) : undefined;
    if (replacements) edits.push(edit(other, ...replacements));
  }
  const instead = name === 'require' ? '`import`' : name.startsWith('__') ? '`import.meta.url`' : '`export`';
  return { rootCause: `${file.path} is an ES module, which has no \`${name}\`: it must use ${instead}.`, edits };
};

/** Undefined when the file uses CommonJS in a way that has no plain counterpart. */
export async function toModule(codebase: Codebase, file: SourceFile): Promise<Replacement[] | undefined> {
  const replacements = await convertExports(file);
  const isMain = [...file.text.matchAll(/require\.main\s*([!=])==?\s*module\b|\bmodule\s*([!=])==?\s*require\.main/g)];
  for (const { index, 0: text, 1: sign, 2: other } of isMain) {
    replacements.push(
      replace(
        { start: index, end: index + text.length },
        `process.argv[1] ${sign ?? other}== fileURLToPath(import.meta.url)`,
      ),
    );
  }
  for (const statement of await importsOf(file)) {
    const text =
      statement.kind === 'require' && statement.isTopLevel ? await asImport(codebase, file, statement) : undefined;
    if (text !== undefined) replacements.push(replace(statement, text));
  }
  const left = async (name: string): Promise<Range[]> =>
    (await undefinedUses(file, name)).filter(
      (use) =>
        !replacements.some(({ start, end }) => start <= use.start && use.end <= end) &&
        !file.text.slice(0, use.start).endsWith('typeof '),
    );
  // A file that tests for these names is written for both systems.
  if (
    /typeof (?:module|exports|require|__dirname)\b/.test(file.text) ||
    (await left('module')).length + (await left('exports')).length > 0
  )
    return undefined;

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
  ].map((line) => line + ending(file));
  const lines = [imports.join('\n'), definitions.join('\n')].filter(Boolean).join('\n\n');
  const firstUse = Math.min(...[...required, ...folders, ...names].map(({ start }) => start));
  if (lines !== '') replacements.push(await addBelowImports(file, imports.length > 0 ? lines : `\n${lines}`, firstUse));
  return replacements.length > 0 ? replacements : undefined;
}

function hasPath(file: SourceFile): boolean {
  return file.imports.some(({ module, local }) => local === 'path' && /^(?:node:)?path$/.test(module));
}

/** Undefined for a package or a data file, whose shape under `import` may differ: those keep a real `require`. */
async function asImport(codebase: Codebase, file: SourceFile, statement: ScriptImport): Promise<string | undefined> {
  const { source, bindings } = statement;
  const isReassigned = bindings.some(({ local }) => new RegExp(`^\\s*${escapeRegExp(local)} = `, 'm').test(file.text));
  const whole = (imported: string): typeof bindings =>
    bindings.map((binding) => (binding.imported === '*' ? { ...binding, imported } : binding));
  if (isReassigned) return undefined;
  if (source.text.startsWith('node:') || builtinModules.includes(source.text))
    return statementText(file, 'import', whole('default'), source.text);
  const target = source.text.startsWith('.') ? await codebase.load(file, source.text) : undefined;
  if (!target || !isScript(target) || !(await isModule(codebase, target))) return undefined;
  const { main } = await exportsOf(codebase, target);
  return statementText(
    file,
    'import',
    whole(main ? 'default' : '*'),
    await specifierFor(codebase, file, target.path, '.js'),
  );
}

/** `import` in a file that Node takes as CommonJS, and that otherwise is. */
export const importInCommonJs: Rule = async ({ failure, codebase, file }) => {
  if (!failure.message.startsWith('Cannot use import statement outside a module') || !/\.c?js$/.test(file.path))
    return undefined;
  const isCommon = file.path.endsWith('.cjs') || /\brequire\(|\bmodule\.exports\b/.test(file.text);
  if (!isCommon || /^export\b|\bimport\.meta\b/m.test(file.text)) return undefined;
  const replacements: Replacement[] = [];
  for (const statement of (await importsOf(file)).filter(({ kind }) => kind === 'import')) {
    const { source, bindings } = statement;
    const target = await codebase.load(file, source.text);
    if (target && hasModuleSyntax(target)) return undefined;
    const isWhole = ({ imported }: (typeof bindings)[number]): boolean => imported === 'default' || imported === '*';
    const groups = [
      ...bindings.filter(isWhole).map((binding) => [{ ...binding, imported: '*' }]),
      bindings.filter((binding) => !isWhole(binding)),
    ];
    const lines = groups
      .filter((group) => group.length > 0 || bindings.length === 0)
      .map((group) => statementText(file, 'require', group, source.text));
    replacements.push(replace(statement, lines.join('\n')));
  }
  const rootCause = `Node takes ${file.path} as CommonJS, where modules are loaded with \`require\`.`;
  return { rootCause, edits: [{ file, replacements }] };
};
