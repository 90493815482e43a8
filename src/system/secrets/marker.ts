import { remember } from '../remember';
import type { TextRange } from './ranges';

export const markerPattern = /\[REDACTED_SECRET_\d+\]/g;
const markerOrBreak = new RegExp(String.raw`(${markerPattern.source}|[\r\n]+)`);

function markerFor(number: number): string {
  return `[REDACTED_SECRET_${number}]`;
}

/** Also counts markers whose brackets, case or number a model has lost. */
export function countRedactionMarkers(text: string): number {
  return text.match(/REDACTED_SECRET|redacted[ _-]secret[ _-]\d/g)?.length ?? 0;
}

function joinOverlaps(ranges: TextRange[]): TextRange[] {
  const joined: TextRange[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = range.start < (joined.at(-1)?.end ?? 0) ? joined.pop() : undefined;
    joined.push(last ? { start: last.start, end: Math.max(last.end, range.end) } : range);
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

  replace(text: string, found: readonly TextRange[]): string {
    // Markers are among the ranges so that none is ever cut in two.
    const present = [...text.matchAll(markerPattern)].map(({ 0: marker, index }) => {
      this.taken.add(marker);
      return { start: index, end: index + marker.length };
    });
    const ranges = joinOverlaps([...present, ...found]);
    const rewritten = ranges.map(({ start, end }, index) => {
      const parts = text.slice(start, end).split(markerOrBreak);
      const hidden = parts.map((part, place) => (place % 2 === 1 || part.trim() === '' ? part : this.markerOf(part)));
      return text.slice(ranges[index - 1]?.end ?? 0, start) + hidden.join('');
    });
    return rewritten.join('') + text.slice(ranges.at(-1)?.end ?? 0);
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
