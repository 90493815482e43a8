import { notebookOf, type Codebase, type SourceFile } from '../../../context/code/codebase';
import { holdsLine } from '../../../languages/nodes';
import { flatMapAsync } from '../../../system/lists';
import { answer } from '../options';
import type { FileEdit, RuleAnswer, RuleInput } from '../rule';
import { topLevelNames } from '../scopes/occurrences';
import type { Occurrence } from '../scopes/scopes';
import { keysListing, type NameTable } from '../spelling/vocabulary';
import { sitesIn, type ImportSite } from './sites';
import { hasNamesake, isUsedAsFunction, membersAfter, undefinedUses } from './uses';

/** An undefined name, and how its file uses it. */
export interface MissingName {
  readonly codebase: Codebase;
  readonly file: SourceFile;
  readonly name: string;
  readonly uses: readonly Occurrence[];
  readonly members: readonly string[];
  readonly isCalled: boolean;
  /** The file also has a variable of that name. */
  readonly hidden: boolean;
}

export const looksImported = ({ name, members, isCalled, hidden }: MissingName): boolean =>
  (/^[A-Z]/.test(name) || members.length > 0 || isCalled) && !hidden;

/** The modules that usually supply a name, of the `libraries` that the file imports already. */
export function importedLibrariesWith({ file, name }: MissingName, libraries: NameTable): string[] {
  const packageOf = (module: string): string | undefined => module.split('.')[0];
  const imported = new Set(file.imports.map(({ module }) => packageOf(module)));
  return keysListing(libraries, name).filter((module) => imported.has(packageOf(module)));
}

/** The imports of the name in the project's files that match `pattern`, this file's other functions included. */
export async function importsElsewhere({ codebase, file, name }: MissingName, pattern?: RegExp): Promise<ImportSite[]> {
  const files = await codebase.mentioning(name, file.path, pattern);
  return files.flatMap((other) => sitesIn(other)).filter(({ item }) => item.local === name);
}

/** An import that would define the name. */
export interface Addition {
  /** Equal for the same import in another file. */
  readonly key: string;
  readonly text: string;
  readonly sure: boolean;
  /** Empty where the file has no place for it. */
  readonly edits: readonly FileEdit[];
  /** The end of the diagnosis. */
  readonly remark?: string;
}

/** Imports an undefined name, also in the other files that lack it. Only those that match `mayLack` are parsed. */
export async function importMissing(
  { codebase, file, line }: RuleInput,
  name: string,
  mayLack: RegExp,
  additionsFor: (missing: MissingName) => Promise<Addition[]>,
): Promise<RuleAnswer> {
  const additionsIn = async (user: SourceFile, at?: number): Promise<Addition[]> => {
    const missing = await missingIn(codebase, user, name, at);
    return missing ? additionsFor(missing) : [];
  };
  const elsewhere = async (key: string): Promise<FileEdit[]> =>
    flatMapAsync(await codebase.mentioning(name, file.path, mayLack), async (other) => {
      const additions = other === file || notebookOf(other.path) ? [] : await additionsIn(other);
      const sure = additions.filter((addition) => addition.sure);
      return sure[0] && sure.every((addition) => addition.key === key) ? sure[0].edits : [];
    });
  const options = (await additionsIn(file, line))
    .filter(({ edits }) => edits.length > 0)
    .map(({ key, text, sure, edits, remark = '' }) => ({
      label: `Add \`${text}\``,
      reason: `it needs \`${text.replace(/;$/, '')}\`${remark}`,
      sure,
      edits: async () => [...edits, ...(await elsewhere(key))],
    }));
  return answer(`\`${name}\` is used in ${file.path} but never imported`, options);
}

/** Undefined where no import would help. `line` is that of the failure, else the first use counts. */
async function missingIn(
  codebase: Codebase,
  file: SourceFile,
  name: string,
  line?: number,
): Promise<MissingName | undefined> {
  const uses = await undefinedUses(file, name);
  if (!uses[0] || (await isOutOfReach(file, name, line ?? uses[0].line))) return undefined;
  const isCalled = uses.some((use) => isUsedAsFunction(file, use));
  const hidden = await hasNamesake(file, name);
  return { codebase, file, name, uses, members: membersAfter(file, uses), isCalled, hidden };
}

/** Whether the trouble with an undefined name is its scope: a class around it, or the module later on, defines it. */
async function isOutOfReach(file: SourceFile, name: string, line: number): Promise<boolean> {
  const holders = file.definitions.filter((item) => item.kind === 'class' && holdsLine(item, line));
  const isMember = file.definitions.some(
    ({ names, parent }) => parent && holders.includes(parent) && names.includes(name),
  );
  return isMember || (await topLevelNames(file)).some((item) => item.name === name);
}
