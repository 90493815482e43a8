import { escapeRegExp } from '../../../../system/text';
import { readMessage, type FileEdit, type Rule } from '../../rule';
import { answer, edit, type Option } from '../answers';
import { wantedElsewhere, wantedIn, type Wanted } from '../uses';
import { specifierFor } from './modules';
import { keyOf, sourcesOf, type Source } from './origins';
import { isScript } from './statements';
import { addImport } from './writing';

const messages = [
  /^(?<name>[\p{L}\p{N}_$]+) is not defined$/mu,
  /Cannot find (?:name|namespace) '(?<name>[^']+)'\.(?! Do you need to (?:install|change))/,
  /No value exists in scope for the shorthand property '(?<name>[^']+)'/,
  // Node has a global `crypto`, but it is the web's.
  /^(?<name>crypto)\.\w+ is not a function/,
];

/** An undefined name that Node, a listed package or another file of the project provides. */
export const missingScriptImport: Rule = async ({ failure, codebase, file, line }) => {
  const { name } = readMessage(failure, messages);
  const wanted = name !== undefined && isScript(file) && (await wantedIn(codebase, file, name, line));
  if (!wanted) return undefined;
  const options: Option[] = [];
  for (const source of await sourcesOf(wanted)) {
    const { text, replacement } = await importInto(wanted, source);
    const own = [edit(file, replacement), ...(source.exported ? [source.exported] : [])];
    const reason = `it needs \`${text.replace(/;$/, '')}\`${source.exported ? `, and ${source.path} must export it` : ''}`;
    const edits = async (): Promise<FileEdit[]> => [...own, ...(await elsewhere(wanted, source))];
    options.push({ label: `Add \`${text}\``, reason, sure: source.sure, edits });
  }
  return answer(`\`${name}\` is used in ${file.path} but never imported`, options);
};

async function importInto({ codebase, file, name, uses }: Wanted, source: Source): ReturnType<typeof addImport> {
  const module = source.module ?? (await specifierFor(codebase, file, source.path ?? ''));
  return addImport(codebase, file, { imported: source.imported, local: name }, module, uses[0]?.start ?? 0);
}

async function elsewhere(first: Wanted, source: Source): Promise<FileEdit[]> {
  const word = escapeRegExp(first.name);
  // Most files that mention the name import it, and a browser's script may have it as a global.
  const pattern = new RegExp(
    String.raw`^(?![^]*\b(?:import|const|let|var)\b[^=\n]*\b${word}\b)(?=[^]*\b(?:import|require|exports?)\b)`,
  );
  const edits: FileEdit[] = [];
  for (const wanted of await wantedElsewhere(first, pattern)) {
    const sure = (await sourcesOf(wanted)).filter((other) => other.sure);
    if (sure[0] && sure.every((other) => keyOf(other) === keyOf(source)))
      edits.push(edit(wanted.file, (await importInto(wanted, sure[0])).replacement));
  }
  return edits;
}
