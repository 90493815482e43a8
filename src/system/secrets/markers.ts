import { remember } from '../remember';
import { markerFor, markerPattern } from './marker';
import type { Span } from './shapes';

const markerOrBreak = new RegExp(String.raw`(${markerPattern.source}|[\r\n]+)`);

function joinOverlaps(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = span.start < (joined.at(-1)?.end ?? 0) ? joined.pop() : undefined;
    joined.push(last ? { start: last.start, end: Math.max(last.end, span.end) } : span);
  }
  return joined;
}

/** Gives out markers, and remembers what each stands for. */
export class Markers {
  private readonly markers = new Map<string, string>();
  private readonly originals = new Map<string, string>();
  // Markers that came with the input, from an earlier run, must not be given a meaning in this one.
  private readonly taken = new Set<string>();
  private count = 0;

  replace(text: string, found: readonly Span[]): string {
    // Markers are among the spans so that none is ever cut in two.
    const present = [...text.matchAll(markerPattern)].map(({ 0: marker, index }) => {
      this.taken.add(marker);
      return { start: index, end: index + marker.length };
    });
    const spans = joinOverlaps([...present, ...found]);
    const rewritten = spans.map(({ start, end }, index) => {
      const parts = text.slice(start, end).split(markerOrBreak);
      const hidden = parts.map((part, place) => (place % 2 === 1 || part.trim() === '' ? part : this.markerOf(part)));
      return text.slice(spans[index - 1]?.end ?? 0, start) + hidden.join('');
    });
    return rewritten.join('') + text.slice(spans.at(-1)?.end ?? 0);
  }

  restore(text: string): string {
    return text.replace(markerPattern, (marker) => this.originals.get(marker) ?? marker);
  }

  private markerOf(secret: string): string {
    return remember(this.markers, secret, () => {
      let marker;
      do marker = markerFor(++this.count);
      while (this.taken.has(marker));
      this.originals.set(marker, secret);
      return marker;
    });
  }
}
