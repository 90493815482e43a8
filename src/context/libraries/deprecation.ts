import { clip, wordPattern } from '../../system/text';
import type { PackageLookup } from '../../languages/support';
import { readPackage } from './package-files';

const notice = /deprecat|(?:was|been|is|be) (?:removed|renamed|replaced)|no longer/i;
const changelog = /[\\/]?(?:change(?:log|s)|history|migrat\w+|upgrad\w+)\.(?:md|rst|txt)$/i;
const linesAround = 3;
const mostPassages = 2;

/** What an installed package's own source or changelog says of the end of these names. Nothing is imported or run. */
export async function findDeprecation(
  home: string,
  packages: PackageLookup,
  names: readonly string[],
): Promise<string | undefined> {
  const patterns = names.map((name) => wordPattern(name));
  const namesOne = (text: string): boolean => patterns.some((pattern) => pattern.test(text));
  const passages: { text: string; score: number }[] = [];
  for await (const { source } of readPackage(home, names.length > 0 ? [...packages.sources, changelog] : [])) {
    const lines = notice.test(source) && namesOne(source) ? source.split('\n').map((line) => clip(line, 300)) : [];
    for (let index = 0; index < lines.length; index++) {
      if (!notice.test(lines[index] ?? '')) continue;
      const text = lines.slice(Math.max(0, index - linesAround), index + linesAround + 1).join('\n');
      const score = patterns.filter((pattern) => pattern.test(text)).length + Number(namesOne(lines[index] ?? ''));
      if (score === 0) continue;
      passages.push({ text: text.trimEnd(), score });
      index += linesAround;
    }
  }
  const best = passages.sort((a, b) => b.score - a.score).slice(0, mostPassages);
  return best.map(({ text }) => text).join('\n…\n') || undefined;
}
