import { diffArrays } from 'diff';
import type { Patch } from '../../patch/patch';
import { withoutComments } from '../../system/comments';

/** A run of tokens that the patch replaces. `line` is in the patched file. */
export interface TokenEdit {
  readonly file: string;
  readonly line: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

const maxEditLength = 1000;

function tokensOf(file: string, text: string): { token: string; line: number }[] {
  const lines = withoutComments(file, text)
    .split('\n')
    .map((line) => line.match(/[\p{L}\p{N}_$]+|[<>=!]=*|\S/gu) ?? []);
  return lines.flatMap((tokens, index) => tokens.map((token) => ({ token, line: index + 1 })));
}

export function editsOf({ changes }: Patch): TokenEdit[] {
  return changes.flatMap(({ path: file, before, after }) => {
    const [old, now] = [tokensOf(file, before ?? ''), tokensOf(file, after ?? '')];
    const words = (tokens: typeof old): string[] => tokens.map(({ token }) => token);
    const parts = diffArrays(words(old), words(now), { maxEditLength });
    if (!parts) return { file, line: 1, removed: words(old), added: words(now) };
    const edits: TokenEdit[] = [];
    let position = 0;
    for (const [index, { added, removed, value }] of parts.entries()) {
      const [line, next] = [now[position]?.line ?? 1, parts[index + 1]];
      if (removed) edits.push({ file, line, removed: value, added: next?.added ? next.value : [] });
      else if (added && !parts[index - 1]?.removed) edits.push({ file, line, removed: [], added: value });
      if (!removed) position += value.length;
    }
    return edits;
  });
}

export const editKey = ({ removed, added }: TokenEdit): string => JSON.stringify([removed, added]);

/** Whether the patch only moves an index or a limit by one. Such a fault was wrong on the inputs that did not fail, too. */
export function isOffByOne(edits: readonly TokenEdit[]): boolean {
  return edits.every(({ removed, added }) =>
    [...removed, ...added].every((token) => /^([-+01()]|[<>]=?)$/.test(token)),
  );
}

/** Whether the patch makes one correction in several places, so that the failure at one explains the others. */
export function isOneCorrection(edits: readonly TokenEdit[]): boolean {
  return edits.length > 1 && new Set(edits.map(editKey)).size === 1;
}
