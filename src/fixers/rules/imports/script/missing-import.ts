import { escapeRegExp } from '../../../../system/text';
import { edit } from '../../edits';
import { readMessage, type Rule } from '../../rule';
import { importMissing, type Addition, type MissingName } from '../missing-import';
import { importCandidates, importKey, type ImportCandidate } from './import-candidates';
import { isScript, specifierFor } from './modules';
import { addImport } from './writing';

const messages = [
  /^(?<name>[\p{L}\p{N}_$]+) is not defined$/mu,
  /Cannot find (?:name|namespace) '(?<name>[^']+)'\.(?! Do you need to (?:install|change))/,
  /No value exists in scope for the shorthand property '(?<name>[^']+)'/,
  // Node has a global `crypto`, but it is the web's.
  /^(?<name>crypto)\.\w+ is not a function/,
];

/** An undefined name that Node, a listed package or another file of the project provides. */
export const missingScriptImport: Rule = async (input) => {
  const { name } = readMessage(input.failure, messages);
  if (name === undefined || !isScript(input.file)) return undefined;
  // Most files that mention the name import it, and a browser's script may have it as a global.
  const mayLack = new RegExp(
    String.raw`^(?![^]*\b(?:import|const|let|var)\b[^=\n]*\b${escapeRegExp(name)}\b)(?=[^]*\b(?:import|require|exports?)\b)`,
  );
  return importMissing(input, name, mayLack, async (missing) =>
    Promise.all((await importCandidates(missing)).map((candidate) => additionOf(missing, candidate))),
  );
};

async function additionOf({ codebase, file, name, uses }: MissingName, candidate: ImportCandidate): Promise<Addition> {
  const { imported, path = '', sure, exported } = candidate;
  const module = candidate.module ?? (await specifierFor(codebase, file, path));
  const { text, replacement } = await addImport(codebase, file, { imported, local: name }, module, uses[0]?.start ?? 0);
  const edits = [edit(file, replacement), ...(exported ? [exported] : [])];
  return { key: importKey(candidate), text, sure, edits, remark: exported && `, and ${path} must export it` };
}
