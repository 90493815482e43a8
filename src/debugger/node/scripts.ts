import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  decodedMappings,
  FlattenMap,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  type SectionedSourceMapInput,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import { decodeDataUrl } from '../../context/paths/map-lookup';
import { fileOf } from '../../probes/node/events.cjs';
import { probePath } from '../../system/assets';
import { realPathOf } from '../../system/files';
import { escapeRegExp } from '../../system/text';
import type { Point } from '../backend';
import { scriptSchema, type Position } from './protocol';

/** URLs of code that is not the user's. V8 steps through it without stopping. */
export const libraryPatterns = [
  '[/\\\\]node_modules[/\\\\]',
  '^node:',
  // Node strips TypeScript's types with a WebAssembly module.
  '^wasm:',
  `^${escapeRegExp(pathToFileURL(probePath('')).href)}`,
];
const libraryUrl = new RegExp(
  [...libraryPatterns, '^$', '^tracefix:', '^evalmachine', '^\\[eval\\]-', '^data:'].join('|'),
);

export const isLibraryUrl = (url: string): boolean => libraryUrl.test(url);

export interface Script {
  readonly url: string;
  readonly hash: string;
  /** Its real path, or its URL when it has no file. */
  readonly file: string;
  readonly library: boolean;
  readonly isModule: boolean;
  /** `files` are the real paths of the map's sources. */
  readonly map?: { readonly trace: TraceMap; readonly files: readonly string[] };
}

function realFileOf(url: string): string {
  const file = fileOf(url);
  return (path.isAbsolute(file) && realPathOf(file)) || file;
}

/** Maps are read from the script or the disk, and never fetched. A damaged one is as good as none. */
function readMap(file: string, mapUrl: string, root: string): Script['map'] {
  try {
    const isInline = mapUrl.startsWith('data:');
    const base = isInline ? pathToFileURL(file) : new URL(mapUrl, pathToFileURL(file));
    const text = isInline ? decodeDataUrl(mapUrl) : readFileSync(base, 'utf8');
    const trace = new FlattenMap(JSON.parse(text) as SectionedSourceMapInput, base.href);
    const files = trace.resolvedSources.map((source) => {
      // A bundler's URL, such as webpack://shop/./src/a.ts, gives a path from the project's root.
      const bundled = /^(?!file:)[\w-]+:\/\/[^/]*\/(.*)/.exec(source)?.[1];
      return realFileOf(bundled === undefined ? source : path.join(root, bundled));
    });
    return { trace, files };
  } catch {
    return undefined;
  }
}

/** The scripts of one process, and the way between their lines and the user's. */
export class Scripts {
  private readonly byId = new Map<string, Script>();
  readonly own: Script[] = [];
  /** The id of the user's script that was compiled last. */
  newestOwn: string | undefined;

  constructor(private readonly root: string) {}

  add(event: unknown): void {
    const { scriptId, url, hash, sourceMapURL, isModule = false } = scriptSchema.parse(event);
    const library = isLibraryUrl(url);
    const twin = library ? undefined : this.own.find((other) => other.hash === hash && other.url === url);
    const file = library && !url.startsWith('file:') ? url : realFileOf(url);
    const map = !library && !twin && sourceMapURL ? readMap(file, sourceMapURL, this.root) : undefined;
    const script = twin ?? { url, hash, file, library, isModule, map };
    this.byId.set(scriptId, script);
    if (!library) this.newestOwn = scriptId;
    if (!library && !twin) this.own.push(script);
  }

  get(scriptId: string): Script | undefined {
    return this.byId.get(scriptId);
  }

  readonly isOwn = ({ location }: { location: Position }): boolean => this.toSource(location).own;

  /** `own` is false in a library, and in code that a compiler added. Lines and columns start at 1. */
  toSource({ scriptId, lineNumber, columnNumber }: Position): Required<Point> & { own: boolean } {
    const script = this.byId.get(scriptId);
    const generated = { file: script?.file || '<anonymous>', line: lineNumber + 1, column: columnNumber + 1 };
    if (!script?.map) return { ...generated, own: script !== undefined && !script.library };
    const { trace, files } = script.map;
    // A wrapper that was compiled with an offset lies before the start.
    if (lineNumber < 0 || columnNumber < -1) return { ...generated, own: false };
    const needle = { line: lineNumber + 1, column: Math.max(0, columnNumber) };
    const before = originalPositionFor(trace, needle);
    // A tool that puts a whole file on one line has its helpers there too, ahead of the first mapping.
    const mayLookAhead = before.source === null && columnNumber < 40 && lineNumber > 0;
    const found = mayLookAhead ? originalPositionFor(trace, { ...needle, bias: LEAST_UPPER_BOUND }) : before;
    const file = found.source === null ? undefined : files[trace.resolvedSources.indexOf(found.source)];
    if (file === undefined || found.line === null) return { ...generated, own: false };
    return { file, line: found.line, column: found.column + 1, own: !isLibraryUrl(file) };
  }
}

export function holdsFile(script: Script, file: string): boolean {
  return script.file === file || (script.map?.files.includes(file) ?? false);
}

/** The first place in a script that came from the point's line. Undefined for a line that compiles to nothing. */
export function toGenerated(script: Script, { file, line, column = 0 }: Point): Omit<Position, 'scriptId'> | undefined {
  if (!script.map?.files.includes(file)) return { lineNumber: line - 1, columnNumber: column };
  let best: { lineNumber: number; columnNumber: number; from: number } | undefined;
  for (const [lineNumber, segments] of decodedMappings(script.map.trace).entries()) {
    for (const [columnNumber, source = -1, sourceLine, from = 0] of segments) {
      const fits = sourceLine === line - 1 && from >= column && script.map.files[source] === file;
      // The leftmost part of the line, since compilers move the names of exports to the top.
      if (fits && (!best || from < best.from)) best = { lineNumber, columnNumber, from };
    }
  }
  return best && { lineNumber: best.lineNumber, columnNumber: best.columnNumber };
}
