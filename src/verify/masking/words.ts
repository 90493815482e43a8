import { editDistance } from '../../system/edit-distance';
import { clip } from '../../system/text';

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

export function lastWord(text: string): string {
  return text.split(/[^\p{L}\p{N}_$]+/u).findLast(Boolean) ?? '';
}

/** `unitPrice` and `UNIT_PRICE` both give unit, price. */
export function nameParts(name: string): string[] {
  return wordsOf(
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .replaceAll('_', ' ')
      .toLowerCase(),
  );
}

/** Whether two texts differ only as a typo would: case, separators, or a letter or two. Digits must agree. */
export function isRespelling(before: string, after: string): boolean {
  const [left = '', right = ''] = [before, after].map((text) => nameParts(text).join(''));
  if (!/\p{L}/u.test(left) || left.replace(/\D/g, '') !== right.replace(/\D/g, '')) return false;
  const length = Math.max(left.length, right.length);
  return editDistance(left, right) <= (length < 3 ? 0 : length < 7 ? 1 : 2);
}

/** Code for a one-line message. */
export function quoteCode(code: string): string {
  return `\`${clip(code.slice(0, 400).trim().replace(/\s+/g, ' '), 70)}\``;
}

/** The items of `items` that `others` has no partner for, counting repeats. */
export function surplus<Item>(items: readonly Item[], others: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const counts = new Map<unknown, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}
