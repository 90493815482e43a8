import { findAssignedSecrets } from './secrets/assignments';
import { markerFor, markerPattern } from './secrets/marker';
import { findShapedSecrets, type Span } from './secrets/shapes';
import { learnSecrets, valuesPattern, type Variables } from './secrets/values';

export interface Redactor {
  /** Puts a numbered marker in place of each secret. One secret always gets one marker, and no line is added or lost. */
  redact(text: string): string;
  /** Puts back what this redactor took out, so that a model's edit can quote a redacted line. */
  restore(text: string): string;
}

export interface RedactorOptions {
  /** The project whose .env files to learn from. */
  readonly root?: string;
  /** Variables to learn from. The default is Tracefix's own environment. */
  readonly env?: Variables;
  /** Values known to be secret, such as the model's key. */
  readonly secrets?: readonly (string | undefined)[];
}

// Hiding one secret can show another, as when a value is recognised in one place and printed bare in a second.
const mostPasses = 8;
const markerOrBreak = new RegExp(String.raw`(${markerPattern.source}|[\r\n]+)`);
// The pieces of text that are looked up among the secrets found so far: words, and whatever quotes or spaces enclose.
const pieces = [/(?<!\\)[\w-]{6,}|(?<=\\[nrt])[\w-]{6,}/g, /[^\s"'`]{6,}/g];

function spansOf(text: string, pattern: RegExp, keep: (found: string) => boolean = () => true): Span[] {
  const spans: Span[] = [];
  for (const { 0: found, index } of text.matchAll(pattern)) {
    if (keep(found)) spans.push({ start: index, end: index + found.length });
  }
  return spans;
}

function joinOverlaps(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = span.start < (joined.at(-1)?.end ?? 0) ? joined.pop() : undefined;
    joined.push(last ? { start: last.start, end: Math.max(last.end, span.end) } : span);
  }
  return joined;
}

export async function createRedactor({
  root,
  env = process.env,
  secrets = [],
}: RedactorOptions = {}): Promise<Redactor> {
  const knownValues = valuesPattern([
    ...secrets.filter((each) => each !== undefined),
    ...(await learnSecrets(root, env)),
  ]);
  const markers = new Map<string, string>();
  const originals = new Map<string, string>();
  // Markers that came with the input, from an earlier run, must not be given a meaning in this one.
  const taken = new Set<string>();
  let count = 0;

  const hide = (secret: string): string => {
    let marker = markers.get(secret);
    if (marker !== undefined) return marker;
    do marker = markerFor(++count);
    while (taken.has(marker));
    markers.set(secret, marker);
    originals.set(marker, secret);
    return marker;
  };
  const isRepeat = (found: string): boolean => markers.has(found) && /\d/.test(found) && /[a-z]/i.test(found);

  const redactOnce = (text: string): string => {
    // Markers are among the spans so that none is ever cut in two.
    const spans = joinOverlaps([
      ...spansOf(text, markerPattern),
      ...(knownValues ? spansOf(text, knownValues) : []),
      ...pieces.flatMap((piece) => spansOf(text, piece, isRepeat)),
      ...findShapedSecrets(text),
      ...findAssignedSecrets(text),
    ]);
    const rewritten = spans.map(({ start, end }, index) => {
      const parts = text.slice(start, end).split(markerOrBreak);
      const hidden = parts.map((part, place) => (place % 2 === 1 || part.trim() === '' ? part : hide(part)));
      return text.slice(spans[index - 1]?.end ?? 0, start) + hidden.join('');
    });
    return rewritten.join('') + text.slice(spans.at(-1)?.end ?? 0);
  };

  return {
    redact(text) {
      for (const [marker] of text.matchAll(markerPattern)) taken.add(marker);
      for (let pass = 0; pass < mostPasses; pass++) {
        const redacted = redactOnce(text);
        if (redacted === text) break;
        text = redacted;
      }
      return text;
    },
    restore: (text) => text.replace(markerPattern, (marker) => originals.get(marker) ?? marker),
  };
}
