import { decodedMappings } from '@jridgewell/trace-mapping';
import * as z from 'zod';
import { positionSchema, type Position, type Send } from './protocol';
import type { Scripts } from './scripts';

const locationsSchema = z.object({ locations: z.array(positionSchema) });
const placedSchema = z.object({ breakpointId: z.string() });
const mostFunctions = 40;
const placesPerFunction = 5;

/** Passing breakpoints that stop a process at the first statement of the user's that it runs. */
export class EntryBreakpoints {
  private readonly ids = new Set<string>();

  constructor(
    private readonly send: Send,
    private readonly scripts: Scripts,
  ) {}

  /** V8 lists the places of one function at a time, and a file may open with functions before its first statement. */
  async arm(scriptId: string): Promise<void> {
    const script = this.scripts.get(scriptId);
    if (!script || script.library) return;
    const lines = script.map ? decodedMappings(script.map.trace) : [];
    const isMapped = (segment: readonly number[]): boolean => segment.length > 1;
    const lineNumber = Math.max(
      0,
      lines.findIndex((segments) => segments.some(isMapped)),
    );
    let start: Position = { scriptId, lineNumber, columnNumber: lines[lineNumber]?.find(isMapped)?.[0] ?? 0 };
    for (let count = 0; count < mostFunctions; count++) {
      const reply = await this.send('Debugger.getPossibleBreakpoints', { start, restrictToFunction: true }).catch(
        () => ({ locations: [] }),
      );
      const { locations } = locationsSchema.parse(reply);
      const own = locations.filter((location) => this.scripts.toSource(location).own);
      await Promise.all(own.slice(0, placesPerFunction).map((location) => this.place(script.hash, location)));
      const last = locations.at(-1);
      if (!last || (last.lineNumber === start.lineNumber && last.columnNumber < start.columnNumber)) return;
      start = { ...last, columnNumber: last.columnNumber + 2 };
    }
  }

  isHit(hitBreakpoints: readonly string[]): boolean {
    return hitBreakpoints.some((id) => this.ids.has(id));
  }

  async clear(): Promise<void> {
    const ids = [...this.ids];
    this.ids.clear();
    await Promise.all(ids.map((breakpointId) => this.send('Debugger.removeBreakpoint', { breakpointId })));
  }

  private async place(scriptHash: string, { lineNumber, columnNumber }: Position): Promise<void> {
    // V8 refuses a second breakpoint at the same place.
    const request = this.send('Debugger.setBreakpointByUrl', { scriptHash, lineNumber, columnNumber });
    const placed = placedSchema.safeParse(await request.catch(() => undefined)).data;
    if (placed) this.ids.add(placed.breakpointId);
  }
}
