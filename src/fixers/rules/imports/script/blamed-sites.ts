import type { SourceFile } from '../../../../context/code/codebase';
import { readMessage, type RuleInput } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import { sitesIn, type ImportSite } from '../sites';

const messages = [
  /^Cannot access '(?<code>.+)' before/,
  // For a base class the message shows the value, and not its name.
  /^(?!Class extends)(?<code>.+) is not (?:a function|a constructor|iterable)/,
];

/** The imports that the failing line uses. Where the message quotes code, only those that it names. */
export async function blamedSites({ failure, file, line }: RuleInput): Promise<ImportSite[]> {
  const words = readMessage(failure, messages).code?.split(/[^\p{L}\p{N}_$]+/u);
  const isBlamed = ({ item }: ImportSite): boolean =>
    !words || words.some((word) => word === item.local || word === item.imported || word === 'default');
  return (await sitesUsedAt(file, line)).filter(isBlamed);
}

export async function sitesUsedAt(file: SourceFile, line: number): Promise<ImportSite[]> {
  const used = (await occurrencesOf(file)).filter((use) => use.line === line && !use.binding);
  return sitesIn(file).filter(({ item }) => used.some(({ name }) => name === item.local));
}
