import {
  FlattenMap,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  type Needle,
  type TraceMap,
} from '@jridgewell/trace-mapping';

/** The text of a source map that is inlined as a `data:` URL. */
export function decodeDataUrl(url: string): string {
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  return url.slice(0, comma).endsWith(';base64') ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
}

/** From its JSON or its `data:` URL. `url` is where its sources start. A damaged map is as good as none. */
export function parseSourceMap(text: string, url?: string): TraceMap | undefined {
  try {
    return new FlattenMap(text.startsWith('data:') ? decodeDataUrl(text) : text, url);
  } catch {
    return undefined;
  }
}

/** The mapping at or before a generated position, else the next one on its line. */
export function nearestOriginal(map: TraceMap, needle: Needle): ReturnType<typeof originalPositionFor> {
  const before = originalPositionFor(map, needle);
  return before.source === null ? originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND }) : before;
}
