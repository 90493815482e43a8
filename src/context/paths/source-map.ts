import * as fs from 'node:fs/promises';
import path from 'node:path';
import { FlattenMap, sourceContentFor, type SectionedSourceMapInput } from '@jridgewell/trace-mapping';
import type { Project } from '../../system/project';
import { findProjectFile, statOrNothing } from '../../files/read';
import { decodeDataUrl, nearestOriginal } from './map-lookup';
import type { FramePlace } from './place';

/** What a source map says of one generated position. */
export interface MappedPosition {
  /** A path relative to the generated file's map, an absolute path or a bundler's URL. */
  readonly source: string;
  /** The project path of the folder that `source` is relative to. */
  readonly folder: string;
  readonly line: number;
  readonly column: number;
  /** The source as it was at build time, where the map embeds it. */
  readonly content: string | null;
  readonly builtAtMs: number;
}

// Bundles and their maps are often far larger than the limit for source files.
const largestBytes = 64 * 1024 * 1024;
const marker = '//# sourceMappingURL=';

async function readGenerated(project: Project, file: string): Promise<{ text: string; mtimeMs: number } | undefined> {
  const found = await findProjectFile(project, file);
  if (!found) return undefined;
  const absolute = path.join(project.root, found);
  const stats = await statOrNothing(absolute);
  if (!stats || stats.size > largestBytes) return undefined;
  const text = await fs.readFile(absolute, 'utf8').catch(() => undefined);
  return text === undefined ? undefined : { text, mtimeMs: stats.mtimeMs };
}

/** The URL in a generated file's closing comment. The same words inside its code do not count. */
function mapUrl(text: string): string | undefined {
  const start = text.lastIndexOf(marker);
  if (start < 0 || (start > 0 && !/[\s;})]/.test(text.charAt(start - 1)))) return undefined;
  const [url = '', ...rest] = text.slice(start + marker.length).split('\n', 5);
  const isLast = rest.every((line) => line.trim() === '' || line.startsWith('//'));
  return isLast && /^[^\s'"`]+$/.test(url.trim()) ? url.trim() : undefined;
}

/** Compilers and bundlers write these endings, and never that of TypeScript or JSX. */
export function mayBeBuiltScript(file: string): boolean {
  return /\.[cm]?js$/i.test(file);
}

export async function hasSourceMap(project: Project, file: string): Promise<boolean> {
  if (!mayBeBuiltScript(file)) return false;
  if (await findProjectFile(project, `${file}.map`)) return true;
  return mapUrl((await readGenerated(project, file))?.text ?? '') !== undefined;
}

/** Undefined when there is no usable map inside the project. Maps are never fetched. */
export async function mapPosition({
  project,
  path: file,
  line,
  column,
}: FramePlace): Promise<MappedPosition | undefined> {
  const generated = mayBeBuiltScript(file) ? await readGenerated(project, file) : undefined;
  if (!generated) return undefined;
  try {
    const url = mapUrl(generated.text) ?? encodeURIComponent(`${path.posix.basename(file)}.map`);
    const isInline = url.startsWith('data:');
    const mapFile = isInline ? file : path.posix.join(path.posix.dirname(file), decodeURIComponent(url));
    const stored = isInline ? { ...generated, text: decodeDataUrl(url) } : await readGenerated(project, mapFile);
    if (!stored) return undefined;
    const map = new FlattenMap(JSON.parse(stored.text) as SectionedSourceMapInput);
    const found = nearestOriginal(map, { line, column: Math.max(0, (column ?? 1) - 1) });
    if (found.source === null) return undefined;
    const content: unknown = sourceContentFor(map, found.source);
    return {
      source: found.source,
      folder: path.posix.dirname(mapFile),
      line: found.line,
      column: found.column + 1,
      content: typeof content === 'string' ? content : null,
      builtAtMs: stored.mtimeMs,
    };
  } catch {
    // A damaged map is as good as none.
    return undefined;
  }
}
