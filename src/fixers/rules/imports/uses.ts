import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { holdsLine } from '../../../languages/nodes';
import { occurrencesOf, topLevelNames } from '../scopes/occurrences';
import { scopeOf, type Occurrence } from '../scopes/scopes';
import type { Range } from './answers';

/** The uses of a name that nothing in the file defines for them. */
export async function undefinedUses(file: SourceFile, name: string): Promise<Occurrence[]> {
  return (await occurrencesOf(file)).filter((use) => use.name === name && !use.binding && !scopeOf(name, use.scope));
}

/** The uses of the name that an import statement binds. */
export async function boundUses(file: SourceFile, statement: Range, local: string): Promise<Occurrence[]> {
  const all = (await occurrencesOf(file)).filter(({ name }) => name === local);
  const bound = all.find(({ binding, start }) => binding && statement.start <= start && start < statement.end);
  const home = bound && scopeOf(local, bound.scope);
  return all.filter(({ binding, scope }) => home && !binding && scopeOf(local, scope) === home);
}

/** The attributes that follow a use: `path` and `join` for the `os` of `os.path.join(…)`. */
export function chainAfter(file: SourceFile, use: Range): string[] {
  const chain = /^(?:\s*\??\.[\p{L}_$][\p{L}\p{N}_$]*)+/u.exec(file.text.slice(use.end, use.end + 200))?.[0];
  return (
    chain
      ?.split('.')
      .slice(1)
      .map((part) => part.replace(/[\s?]+$/, '')) ?? []
  );
}

/** The distinct first attributes that follow the uses. */
export function membersAfter(file: SourceFile, uses: readonly Range[]): string[] {
  return [...new Set(uses.flatMap((use) => chainAfter(file, use)[0] ?? []))];
}

/** Whether a use is a call, a decorator, or a function handed to something that calls it. */
export function isUsedAsFunction(file: SourceFile, use: Occurrence): boolean {
  const before = file.text.slice(Math.max(0, use.start - 60), use.start);
  const handedOver =
    /(?:@|\bnew\s+|\b(?:key|default_factory|target|callback|func|type|default)=|\b(?:map|filter|reduce|partial|Depends|defaultdict|forEach|flatMap|sort|find|some|every|then|catch|use|submit)\()$/;
  return use.role === 'call' || handedOver.test(before) || file.text[use.end] === '(';
}

/** Whether the trouble with an undefined name is its scope: a class around it, or the module later on, defines it. */
async function isOutOfReach(file: SourceFile, name: string, line: number): Promise<boolean> {
  const holders = file.definitions.filter((item) => item.kind === 'class' && holdsLine(item, line));
  const isMember = file.definitions.some(
    ({ names, parent }) => parent && holders.includes(parent) && names.includes(name),
  );
  return isMember || (await topLevelNames(file)).some((item) => item.name === name);
}

/** Whether the file has a variable, parameter or attribute of this name elsewhere, which an import would only hide. */
export async function hasNamesake(file: SourceFile, name: string): Promise<boolean> {
  const isBound = (await occurrencesOf(file)).some(
    (item) => item.name === name && item.binding && item.binding.kind !== 'import',
  );
  return isBound || file.text.includes(`self.${name} =`) || file.text.includes(`this.${name} =`);
}

/** An undefined name, and how its file uses it. */
export interface Wanted {
  readonly codebase: Codebase;
  readonly file: SourceFile;
  readonly name: string;
  readonly uses: readonly Occurrence[];
  readonly members: readonly string[];
  readonly isCalled: boolean;
  /** The file also has a variable of that name. */
  readonly hidden: boolean;
}

/** Undefined where no import would help. `line` is that of the failure, else the first use counts. */
export async function wantedIn(
  codebase: Codebase,
  file: SourceFile,
  name: string,
  line?: number,
): Promise<Wanted | undefined> {
  const uses = await undefinedUses(file, name);
  if (!uses[0] || (await isOutOfReach(file, name, line ?? uses[0].line))) return undefined;
  const isCalled = uses.some((use) => isUsedAsFunction(file, use));
  const hidden = await hasNamesake(file, name);
  return { codebase, file, name, uses, members: membersAfter(file, uses), isCalled, hidden };
}

/** The same name in the other files that match `pattern`. */
export async function wantedElsewhere({ codebase, file, name }: Wanted, pattern: RegExp): Promise<Wanted[]> {
  const others = (await codebase.mentioning(name, file.path, pattern)).filter(({ path }) => path !== file.path);
  const wanted = await Promise.all(others.map((other) => wantedIn(codebase, other, name)));
  return wanted.filter((other) => other !== undefined);
}

export const looksImported = ({ name, members, isCalled, hidden }: Wanted): boolean =>
  (/^[A-Z]/.test(name) || members.length > 0 || isCalled) && !hidden;

export const isAwaited = (file: SourceFile, { start }: Range): boolean =>
  /await\s+$/.test(file.text.slice(Math.max(0, start - 10), start));

export async function importedPaths(codebase: Codebase, file: SourceFile): Promise<string[]> {
  return (await Promise.all(file.imports.map(({ module }) => codebase.resolve(file, module)))).flat();
}
