import type { RecordedValue } from '../../failures/recording';
import { clip } from '../../system/text';

const longestValue = 50;
const longestLabel = 140;

// Quoted text is skipped, unless it has braces, which may hold names. A word after a dot is an attribute.
// All of non-ASCII counts as letters: a pattern with `\p{L}` takes milliseconds to compile.
const word = String.raw`[A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*`;
const token = new RegExp(String.raw`(["'])(?:\\.|(?!\1)[^\\{])*\1|\s#\s.*|(${word}(?:\??\.${word})*)`, 'g');

/** The values that a line of code names, in its order. `order.total` is followed as far as it was recorded. */
export function namedIn(code: string, variables: readonly RecordedValue[]): RecordedValue[] {
  const named = new Map<string, RecordedValue>();
  for (const match of code.matchAll(token)) {
    if (code[match.index - 1] === '.' && code[match.index - 2] !== '.') continue;
    let found: RecordedValue | undefined;
    for (const part of match[2]?.split(/\??\./) ?? []) {
      const next = (found ? found.children : variables)?.find(({ name }) => name === part);
      if (!next) break;
      found = found ? { ...next, name: `${found.name}.${part}` } : next;
    }
    if (found && found.kind !== 'definition') named.set(found.name, found);
  }
  return [...named.values()];
}

export function describeValues(values: readonly RecordedValue[]): string {
  return clip(values.map(({ name, preview }) => `${name} = ${clip(preview, longestValue)}`).join(', '), longestLabel);
}
