import type { SourceFile } from '../../../context/code/codebase';
import { holdsLine } from '../../../context/code/nodes';
import { occurrencesOf } from '../scopes/occurrences';
import { scopeOf, type Occurrence } from '../scopes/scopes';
import { perFile, type Range } from './answers';

export const namesIn = perFile(occurrencesOf);

/** The uses of a name that nothing in the file defines for them. */
export async function undefinedUses(file: SourceFile, name: string): Promise<Occurrence[]> {
  return (await namesIn(file)).filter((use) => use.name === name && !use.binding && !scopeOf(name, use.scope));
}

/** The uses of the name that an import statement binds. */
export async function boundUses(file: SourceFile, statement: Range, local: string): Promise<Occurrence[]> {
  const all = (await namesIn(file)).filter(({ name }) => name === local);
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
export async function isOutOfReach(file: SourceFile, name: string, line: number): Promise<boolean> {
  const holders = file.definitions.filter((item) => item.kind === 'class' && holdsLine(item, line));
  const isMember = file.definitions.some(
    ({ names, parent }) => parent && holders.includes(parent) && names.includes(name),
  );
  return (
    isMember || (await namesIn(file)).some((item) => item.name === name && item.binding && item.scope.kind === 'module')
  );
}

/** Whether the file has a variable, parameter or attribute of this name elsewhere, which an import would only hide. */
export async function hasNamesake(file: SourceFile, name: string): Promise<boolean> {
  const isBound = (await namesIn(file)).some(
    (item) => item.name === name && item.binding && item.binding.kind !== 'import',
  );
  return isBound || file.text.includes(`self.${name} =`) || file.text.includes(`this.${name} =`);
}

/** Renames uses. A shorthand key keeps its spelling. */
export function renamed(uses: readonly Occurrence[], meant: string): (Range & { text: string })[] {
  return uses.map(({ name, start, end, shorthand }) => ({ start, end, text: shorthand ? `${name}: ${meant}` : meant }));
}
