import type { SourceFile } from '../../../context/code/codebase';
import type { Range } from '../../../languages/nodes';
import { occurrencesOf } from '../scopes/occurrences';
import { scopeOf, type Occurrence } from '../scopes/scopes';

/** The uses of a name that nothing in the file defines for them. */
export async function undefinedUses(file: SourceFile, name: string): Promise<Occurrence[]> {
  return (await occurrencesOf(file)).filter((use) => use.name === name && !use.binding && !scopeOf(name, use.scope));
}

/** The attributes that follow a use: `path` and `join` for the `os` of `os.path.join(…)`. */
export function chainAfter(file: SourceFile, use: Range): string[] {
  const chain = /^(?:\s*\??\.[\p{L}_$][\p{L}\p{N}_$]*)+/u.exec(file.text.slice(use.end, use.end + 200))?.[0];
  return chain?.match(/[^\s?.]+/g) ?? [];
}

/** The distinct attributes that follow the uses, past the first `skipped` of each. */
export function membersAfter(file: SourceFile, uses: readonly Range[], skipped = 0): string[] {
  return [...new Set(uses.flatMap((use) => chainAfter(file, use)[skipped] ?? []))];
}

/** Whether a use is a call, a decorator, or a function handed to something that calls it. */
export function isUsedAsFunction(file: SourceFile, use: Occurrence): boolean {
  const before = file.text.slice(Math.max(0, use.start - 60), use.start);
  const handedOver =
    /(?:@|\b(?:new|extends)\s+|\b(?:key|default_factory|target|callback|func|type|default)=|\b(?:map|filter|reduce|partial|Depends|defaultdict|forEach|flatMap|sort|find|some|every|then|catch|use|submit)\()$/;
  return use.role === 'call' || handedOver.test(before) || file.text[use.end] === '(';
}

/** Whether the file has a variable, parameter or attribute of this name elsewhere, which an import would only hide. */
export async function hasNamesake(file: SourceFile, name: string): Promise<boolean> {
  const isBound = (await occurrencesOf(file)).some(
    (item) => item.name === name && item.binding && item.binding.kind !== 'import',
  );
  return isBound || file.text.includes(`self.${name} =`) || file.text.includes(`this.${name} =`);
}

export const isAwaited = (file: SourceFile, { start }: Range): boolean =>
  /await\s+$/.test(file.text.slice(Math.max(0, start - 10), start));
