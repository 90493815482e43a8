import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { eachMapping, FlattenMap, type SectionedSourceMapInput } from '@jridgewell/trace-mapping';
import { decodeDataUrl } from '../../context/paths/map-lookup';
import { pathWithin } from '../../system/project';

/** A point in a script as V8 ran it, and the line of the project that it came from. */
interface Anchor {
  readonly offset: number;
  readonly file: string;
  readonly line: number;
}

/** Gives the project path of an absolute one, if it is the project's own code. */
export type ToProjectPath = (absolute: string) => string | undefined;

/** Turns offsets in a script, which a compiler or a test runner may have rewritten, into lines of its sources. */
export class ScriptLines {
  private readonly anchors: readonly Anchor[];

  constructor(file: string, source: string, root: string, toProjectPath: ToProjectPath) {
    const starts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)];
    const own = toProjectPath(file);
    const mapped = mappedAnchors(file, source, starts, root, toProjectPath);
    this.anchors = mapped.length > 0 || own === undefined ? mapped : plainAnchors(own, source, starts);
  }

  /** `edges` holds the start and the end of each stretch that ran. */
  visit(edges: readonly number[], onLine: (file: string, line: number) => void): void {
    for (let edge = 0; edge + 1 < edges.length; edge += 2) {
      const end = edges[edge + 1] ?? 0;
      let last: Anchor | undefined;
      for (let index = this.firstFrom(edges[edge] ?? 0); ; index++) {
        const anchor = this.anchors[index];
        if (!anchor || anchor.offset >= end) break;
        if (anchor.line !== last?.line || anchor.file !== last.file) onLine(anchor.file, anchor.line);
        last = anchor;
      }
    }
  }

  private firstFrom(offset: number): number {
    let [low, high] = [0, this.anchors.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.anchors[middle]?.offset ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function plainAnchors(file: string, source: string, starts: readonly number[]): Anchor[] {
  let line = 0;
  return [...source.matchAll(/[\w$]+/g)].map(({ index: offset }) => {
    while ((starts[line] ?? Infinity) <= offset) line++;
    return { offset, file, line };
  });
}

function mappedAnchors(
  file: string,
  source: string,
  starts: readonly number[],
  root: string,
  toProjectPath: ToProjectPath,
): Anchor[] {
  const url = /^\/\/# sourceMappingURL=(\S+)/.exec(source.slice(source.lastIndexOf('//# sourceMappingURL=')))?.[1];
  if (url === undefined) return [];
  const anchors: Anchor[] = [];
  try {
    const isInline = url.startsWith('data:');
    const mapFile = isInline ? file : path.resolve(path.dirname(file), decodeURIComponent(url));
    if (pathWithin(root, mapFile) === undefined) return [];
    const text = isInline ? decodeDataUrl(url) : readFileSync(mapFile, 'utf8');
    const map = new FlattenMap(JSON.parse(text) as SectionedSourceMapInput);
    const homes = new Map(map.resolvedSources.map((name) => [name, findSource(name, mapFile, root, toProjectPath)]));
    eachMapping(map, ({ generatedLine, generatedColumn, source: name, originalLine }) => {
      const [home, start] = [name === null ? undefined : homes.get(name), starts[generatedLine - 1]];
      if (home === undefined || start === undefined || originalLine === null) return;
      anchors.push({ offset: start + generatedColumn, file: home, line: originalLine });
    });
  } catch {
    // A damaged or missing map is as good as none.
    return [];
  }
  return anchors.sort((a, b) => a.offset - b.offset);
}

/** A source is named from its map's folder or, by a bundler or a dev server, from a folder above. */
function findSource(name: string, mapFile: string, root: string, toProjectPath: ToProjectPath): string | undefined {
  const plain = name.startsWith('file:') ? fileURLToPath(name) : name.replace(/^[\w-]+:\/\/[^/]*\//, '');
  for (let folder = path.dirname(mapFile); pathWithin(root, folder) !== undefined; folder = path.dirname(folder)) {
    const found = toProjectPath(path.resolve(folder, plain)) ?? toProjectPath(path.join(folder, plain));
    if (found !== undefined || folder === path.dirname(folder)) return found;
  }
  return undefined;
}
