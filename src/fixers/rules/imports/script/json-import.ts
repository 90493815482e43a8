import { edit, insert } from '../../edits';
import { readMessage, type FileEdit, type ProjectRule } from '../../rule';
import { isNativeModule, isTypeScript } from './modules';
import { quoted } from './writing';

const messages = [
  /^Module "(?<module>[^"]+\.json)" needs an import (?:attribute|assertion) of/,
  /^(?<module>Importing a JSON file into an ECMAScript module requires)/,
];
const importsJson = /\b(?:from|import)\s*\(?['"][^'"]+\.json['"]/;

/** An ES module that imports JSON must say so. Node's message does not name the importer. */
export const jsonImport: ProjectRule = async ({ failure, codebase, file: failing }) => {
  const { module } = readMessage(failure, messages);
  if (module === undefined) return undefined;
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning('.json', failing?.path ?? 'index.js', importsJson)) {
    if (!(await isNativeModule(codebase, file)) && !(failing && isTypeScript(file))) continue;
    const attribute = `{ type: ${quoted(file, 'json')} }`;
    for (const { kind, source } of file.importStatements) {
      const at = source.end + 1;
      const hasAttribute = /^\s*(?:with\b|assert\b|,)/.test(file.text.slice(at, at + 20));
      if (kind === 'require' || !source.text.endsWith('.json') || hasAttribute) continue;
      edits.push(edit(file, insert(at, kind === 'dynamic' ? `, { with: ${attribute} }` : ` with ${attribute}`)));
    }
  }
  const rootCause = "An ES module can import a JSON file only `with { type: 'json' }`.";
  return edits.length > 0 ? { rootCause, edits } : undefined;
};
