import { TracefixError } from '../system/errors';
import { applyTextEdits, endingNear, splitLines, withEndingsOf, withLineFeeds } from './lines';
import { findMatches } from './match';
import type { Hunk } from './parse-hunk';
import { fitReplacement } from './replacement';

const side = (hunk: Hunk, without: '+' | '-'): string[] =>
  hunk.lines.filter((line) => line.sign !== without).map((line) => line.text);

/** The hunk's stated place if its lines are there, or else every place where they are, up to two. */
function placesOf(lines: readonly string[], wanted: readonly string[], stated: readonly number[]): number[] {
  const fits = (start: number): boolean =>
    start >= 0 &&
    start + wanted.length <= lines.length &&
    wanted.every((line, index) => lines[start + index]?.trimEnd() === line);
  const places = stated.filter(fits).slice(0, 1);
  if (places.length > 0) return places;
  for (let start = 0; start <= lines.length && places.length < 2; start++) if (fits(start)) places.push(start);
  return places;
}

/** The hunk's new lines. Context comes from the file, and added lines follow its endings unless the diff is exact. */
function newLines(lines: readonly string[], start: number, hunk: Hunk, converted: boolean): string[] {
  const old = side(hunk, '+');
  const exact = !converted && old.every((line, index) => line === lines[start + index]);
  const literal = exact && (old.length > 0 || lines.length === 0);
  let next = start;
  const result = hunk.lines.flatMap(({ sign, text }) => {
    if (sign === '+') {
      return literal || lines.length === 0
        ? [text]
        : [withLineFeeds(text).replace('\n', endingNear(lines, Math.max(start, next - 1)))];
    }
    next++;
    return sign === ' ' ? [lines[next - 1] ?? text] : [];
  });
  // A diff that overlooks the missing final newline does not mean to add one.
  const overlooked = old.at(-1)?.endsWith('\n') && lines[next - 1]?.endsWith('\n') === false;
  return overlooked
    ? result.map((line, index) => (index === result.length - 1 ? line.replace(/\r?\n$/, '') : line))
    : result;
}

/** Applies a hunk whose whitespace was damaged on its way, if it fits whole lines in one place. */
function applyLoosely(original: string, hunk: Hunk): string | undefined {
  const text = withLineFeeds(original);
  const search = withLineFeeds(side(hunk, '+').join(''));
  const [match, twin] = search.trim() === '' ? [] : findMatches(text, search);
  if (!match || twin) return undefined;
  const lead = text.slice(text.lastIndexOf('\n', match.start) + 1, match.start);
  if (lead.trim() !== '' || !/^[ \t]*(?:\n|$)/.test(text.slice(match.end))) return undefined;
  const edit = fitReplacement(text, match, search, withLineFeeds(side(hunk, '-').join('')));
  return withEndingsOf(original, applyTextEdits(text, [edit]));
}

export function mismatchError(message: string): TracefixError {
  return new TracefixError('diff-mismatch', message, 'Make the diff again from the files as they are now.');
}

/** Applies hunks where their lines are. Line numbers only choose between places that fit equally well. */
export function applyHunks(path: string, text: string, hunks: readonly Hunk[], converted: boolean): string {
  let lines = splitLines(text);
  let growth = 0;
  let drift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const mismatch = (why: string): TracefixError => mismatchError(`Hunk ${index + 1} of the diff ${why} ${path}.`);
    const old = side(hunk, '+');
    const stated = hunk.start === undefined ? [] : [hunk.start + growth + drift, hunk.start + growth];
    const wanted = old.map((line) => line.trimEnd());
    const [start, twin] = placesOf(lines, wanted, stated);
    if (twin !== undefined) throw mismatch('has a wrong line number and fits several places in');
    const { length } = lines;
    if (start === undefined) {
      const loose = applyLoosely(lines.join(''), hunk);
      if (loose === undefined) throw mismatch('does not match');
      lines = splitLines(loose);
    } else {
      const added = newLines(lines, start, hunk, converted);
      const ending = endingNear(lines, start);
      lines = lines.slice(0, start).concat(added, lines.slice(start + old.length));
      // A last line without a newline needs one once another line follows it.
      for (let line = Math.max(0, start - 1); line < Math.min(start + added.length, lines.length - 1); line++) {
        if (!lines[line]?.endsWith('\n')) lines[line] += ending;
      }
      drift = start - (hunk.start ?? start - growth) - growth;
    }
    growth += lines.length - length;
  }
  return lines.join('');
}
