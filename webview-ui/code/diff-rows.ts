import { diffArrays } from 'diff';
import { startsDeclaration } from '../../src/protocol/declarations';
import type { DiffLine, HunkView } from '../../src/protocol/views';
import { highlight, type Span } from './highlight';

export interface Row extends DiffLine {
  readonly spans: () => readonly Span[];
  /** The line that it replaces or is replaced by. */
  readonly counterpart: string | undefined;
}

const word = /[\p{L}\p{N}_]+|\s+|[^]/gu;
/** How far ahead a removed line looks for the added one that it became. */
const pairingWindow = 8;
const leastLikeness = 0.4;
const passageLines = 50;

/** Pairs each removed line with the added line that is most like it. Colours are worked out a passage at a time. */
export function rowsOf({ lead, lines }: HunkView, language: string): Row[] {
  const counterparts = pairLines(lines);
  const passages: DiffLine[][] = [];
  for (const line of lines) {
    const last = passages.at(-1);
    if (last && (last.length < passageLines || !startsDeclaration(line.text))) last.push(line);
    else passages.push([line]);
  }
  return passages.flatMap((passage, index) => {
    let colours: Map<DiffLine, Span[] | undefined> | undefined;
    const spansOf = (line: DiffLine): Span[] =>
      (colours ??= colourSides(index === 0 && lead ? lead.split('\n') : [], passage, language)).get(line) ?? [];
    return passage.map((line) => ({ ...line, spans: () => spansOf(line), counterpart: counterparts.get(line) }));
  });
}

function colourSides(above: string[], lines: DiffLine[], language: string): Map<DiffLine, Span[] | undefined> {
  const spans = new Map<DiffLine, Span[] | undefined>();
  for (const absent of ['added', 'removed']) {
    const side = lines.filter(({ kind }) => kind !== absent);
    const coloured = highlight([...above, ...side.map(({ text }) => text)], language);
    side.forEach((line, index) => spans.set(line, coloured[above.length + index]));
  }
  return spans;
}

function pairLines(lines: readonly DiffLine[]): Map<DiffLine, string> {
  const counterparts = new Map<DiffLine, string>();
  let removed: DiffLine[] = [];
  let added: DiffLine[] = [];
  for (const line of [...lines, undefined]) {
    if (line && line.kind !== 'context') {
      (line.kind === 'added' ? added : removed).push(line);
      continue;
    }
    let next = 0;
    for (const old of removed) {
      const scores = added.slice(next, next + pairingWindow).map(({ text }) => likeness(old.text, text));
      const best = Math.max(leastLikeness, ...scores);
      const match = scores.includes(best) ? added[(next += scores.indexOf(best) + 1) - 1] : undefined;
      if (match) counterparts.set(old, match.text).set(match, old.text);
    }
    [removed, added] = [[], []];
  }
  return counterparts;
}

/** The share of two lines that is their common start and end. */
function likeness(first: string, second: string): number {
  const [a, b] = [first.trim(), second.trim()];
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shortest && a[start] === b[start]) start++;
  while (start + end < shortest && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return (2 * (start + end)) / (a.length + b.length || 1);
}

/** The row's spans, split so that the words which its counterpart lacks are marked. */
export function markedSpans({ kind, text, spans, counterpart }: Row): readonly Span[] {
  if (counterpart === undefined) return spans();
  const [before, after] = kind === 'removed' ? [text, counterpart] : [counterpart, text];
  const changes = diffArrays(before.match(word) ?? [], after.match(word) ?? [], { maxEditLength: 60 });
  if (!changes) return spans();
  const pieces = changes
    .filter((change) => !(kind === 'removed' ? change.added : change.removed))
    .map(({ value, added, removed }) => ({ length: value.join('').length, marked: added || removed }));
  const result: Span[] = [];
  for (const span of spans()) {
    for (let rest = span.text, piece = pieces[0]; rest && piece; piece = pieces[0]) {
      const taken = rest.slice(0, piece.length);
      result.push({ text: taken, scope: span.scope, marked: piece.marked });
      rest = rest.slice(taken.length);
      piece.length -= taken.length;
      if (piece.length === 0) pieces.shift();
    }
  }
  return result;
}

/** A line that wraps right after its indentation leaves a blank row. Deep indentation must still be free to, or it would overflow. */
export function withUnbrokenIndent(spans: readonly Span[]): readonly Span[] {
  const [first, ...others] = spans;
  const indent = /^(?: {1,16}|\t{1,4})(?!\s)/.exec(first?.text ?? '')?.[0];
  if (!first || !indent) return spans;
  const rest = first.text.slice(indent.length);
  return [{ ...first, text: indent, scope: 'unbroken' }, ...(rest ? [{ ...first, text: rest }] : []), ...others];
}
