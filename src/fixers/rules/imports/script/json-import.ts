import path from 'node:path';
import { readMessage, type FileEdit, type ProjectRule } from '../../rule';
import { edit, insert } from '../answers';
import { isNativeModule } from './modules';
import { importsOf, isTypeScript } from './statements';
import { quoted } from './writing';

const messages = [
  /^Module "(?<module>[^"]+\.json)" needs an import (?:attribute|assertion) of/,
  /^(?<module>Importing a JSON file into an ECMAScript module requires)/,
];

/** An ES module that imports JSON must say so. Node's message does not name the importer. */
export const jsonImport: ProjectRule = async ({ failure, codebase, file: failing }) => {
  const { module } = readMessage(failure, messages);
  if (module === undefined) return undefined;
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning(
    '.json',
    failing?.path ?? 'index.js',
    /\b(?:from|import)\s*\(?['"][^'"]+\.json['"]/,
  )) {
    if (!(await isNativeModule(codebase, file)) && !(failing && isTypeScript(file))) continue;
    const attribute = `{ type: ${quoted(file, 'json')} }`;
    for (const { kind, source } of await importsOf(file)) {
      const at = source.end + 1;
      if (
        kind === 'require' ||
        path.posix.extname(source.text) !== '.json' ||
        /^\s*(?:with\b|assert\b|,)/.test(file.text.slice(at, at + 20))
      )
        continue;
      edits.push(edit(file, insert(at, kind === 'dynamic' ? `, { with: ${attribute} }` : ` with ${attribute}`)));
    }
  }
  return edits.length > 0
    ? { rootCause: "An ES module can import a JSON file only `with { type: 'json' }`.", edits }
    : undefined;
};
