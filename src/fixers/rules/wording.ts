import type { FileEdit, RuleChoices } from './rule';
import type { KnownName, CloseName } from './spelling/closest';

/** The end of a diagnosis. */
export function describeMatch({ kind, candidate }: CloseName<KnownName>, count: number): string {
  const how = kind === 'renamed' ? 'it is named' : kind === 'typo' ? 'it is a misspelling of' : 'it is spelt';
  return `${how} \`${candidate.name}\`${inPlaces(count)}.`;
}

export const inPlaces = (count: number): string => (count > 1 ? ` (${count} places)` : '');

export const listNames = (names: Iterable<string>): string =>
  [...new Set(names)].map((name) => `\`${name}\``).join(', ');

export function describeDoubt(near: readonly string[]): string {
  const list = near.map((name) => `\`${name}\``).join(' or ');
  return near.length > 1
    ? `the code does not show whether ${list} is meant.`
    : `the nearest name, ${list}, may mean something else.`;
}

/** Offers each near name in place of the written one. `problem` is a sentence with no full stop. */
export async function offerNames(
  problem: string,
  written: string,
  near: readonly string[],
  editsFor: (meant: string) => FileEdit[] | Promise<FileEdit[]>,
  verb = 'Use',
): Promise<RuleChoices | undefined> {
  const choices = [];
  for (const meant of near)
    choices.push({ edits: await editsFor(meant), label: `${verb} \`${meant}\``, renames: { written, meant } });
  return near.length > 0 ? { rootCause: `${problem}, and ${describeDoubt(near)}`, choices, problem } : undefined;
}
