import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import type { BreakpointPlan, Point, Trigger } from '../backend';
import { nodeCondition } from './conditions';
import type { Send } from './protocol';
import { holdsFile, isLibraryUrl, toGenerated, type Scripts } from './scripts';

const placedSchema = z.object({ breakpointId: z.string(), locations: z.array(z.unknown()) });

export function pointsOf({ lines, functions }: BreakpointPlan): (Point & { trigger: Trigger })[] {
  return [...lines, ...functions.flatMap(({ sites, trigger }) => sites.map((site) => ({ ...site, trigger })))];
}

/** Keeps one process's breakpoints equal to a plan, as its scripts arrive. Calls must not overlap. */
export class NodeBreakpoints {
  /** By the text of the request that set each. */
  private readonly placed = new Map<string, { breakpointId: string; triggers: Trigger[]; isBound: boolean }>();

  constructor(
    private readonly send: Send,
    private readonly scripts: Scripts,
  ) {}

  async set(plan: BreakpointPlan): Promise<void> {
    const byPlace = new Map<string, Trigger[]>();
    for (const point of pointsOf(plan)) {
      for (const place of this.placesOf(point).map((each) => JSON.stringify(each)))
        byPlace.set(place, [...new Set([...(byPlace.get(place) ?? []), point.trigger])]);
    }
    const wanted = new Map(
      [...byPlace].map(([place, triggers]) => {
        const request = { ...(JSON.parse(place) as object), condition: nodeCondition(triggers) };
        return [JSON.stringify(request), { request, triggers }];
      }),
    );
    for (const [key, { breakpointId }] of this.placed) {
      if (wanted.has(key)) continue;
      this.placed.delete(key);
      await this.send('Debugger.removeBreakpoint', { breakpointId });
    }
    for (const [key, { request, triggers }] of wanted) {
      if (this.placed.has(key)) continue;
      const { breakpointId, locations } = placedSchema.parse(await this.send('Debugger.setBreakpointByUrl', request));
      this.placed.set(key, { breakpointId, triggers, isBound: locations.length > 0 || 'url' in request });
    }
  }

  idsOf(hitBreakpoints: readonly string[]): string[] {
    const hit = [...this.placed.values()].filter(({ breakpointId }) => hitBreakpoints.includes(breakpointId));
    return [...new Set(hit.flatMap(({ triggers }) => triggers.filter(({ log }) => !log).map(({ id }) => id)))];
  }

  /** Undefined while the file has not been loaded. */
  isBound({ file, trigger }: Point & { trigger: Trigger }): boolean | undefined {
    if (
      [...this.placed.values()].some(({ triggers, isBound }) => isBound && triggers.some(({ id }) => id === trigger.id))
    )
      return true;
    const { name, ext } = path.parse(file);
    const isUnmappedBuild = (built: string): boolean => ext.includes('ts') && path.basename(built) === `${name}.js`;
    const isLoaded = this.scripts.own.some(
      (script) => holdsFile(script, file) || (!script.map && isUnmappedBuild(script.file)),
    );
    return isLoaded ? false : undefined;
  }

  private placesOf(point: Point): object[] {
    // The process does not wait before a library's script, so such a breakpoint must be there first.
    if (isLibraryUrl(point.file)) return [{ url: pathToFileURL(point.file).href, lineNumber: point.line - 1 }];
    // By hash, because a test runner gives transformed code the URL of its source.
    return this.scripts.own.flatMap((script) => {
      const place = holdsFile(script, point.file) && toGenerated(script, point);
      return place ? [{ scriptHash: script.hash, ...place }] : [];
    });
  }
}
