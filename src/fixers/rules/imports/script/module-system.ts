import { importChain } from '../../cycles/graph';
import { edit, replace } from '../../edits';
import { readMessage, type FileEdit, type Replacement, type Rule } from '../../rule';
import { isNamed } from '../sites';
import { hasModuleSyntax, isModule, isNativeModule, isScript } from './modules';
import { toModule } from './to-module';
import { statementText } from './writing';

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

/** `import` in a file that Node takes as CommonJS, and that otherwise is. */
export const importInCommonJs: Rule = async ({ failure, codebase, file }) => {
  if (!failure.message.startsWith('Cannot use import statement outside a module') || !/\.c?js$/.test(file.path))
    return undefined;
  const isCommon = file.path.endsWith('.cjs') || /\brequire\(|\bmodule\.exports\b/.test(file.text);
  if (!isCommon || /^export\b|\bimport\.meta\b/m.test(file.text)) return undefined;
  const replacements: Replacement[] = [];
  for (const statement of file.importStatements.filter(({ kind }) => kind === 'import')) {
    const { source, names } = statement;
    const target = await codebase.load(file, source.text);
    if (target && hasModuleSyntax(target)) return undefined;
    const wholes = names.filter((item) => !isNamed(item)).map((item) => [{ ...item, imported: '*' }]);
    const lines = [...wholes, names.filter(isNamed)]
      .filter((group) => group.length > 0 || names.length === 0)
      .map((group) => statementText(file, 'require', group, source.text));
    replacements.push(replace(statement, lines.join('\n')));
  }
  const rootCause = `Node takes ${file.path} as CommonJS, where modules are loaded with \`require\`.`;
  return { rootCause, edits: [{ file, replacements }] };
};
