import * as z from 'zod';
import type { BreakpointPlan, RawFrame, Trigger } from '../backend';
import type { DapReader } from '../dap/frames';

const placedSchema = z.object({
  breakpoints: z.array(z.object({ verified: z.boolean(), line: z.number().nullish() })),
});

/** debugpy knows a function by its bare name, so the probe tells namesakes apart. */
type FunctionTrigger = Trigger & { readonly files: readonly string[]; readonly owner?: string };

export function pythonCondition(triggers: readonly Trigger[]): string {
  return `__import__("tracefix_debug").breakpoints.check(${JSON.stringify(JSON.stringify(triggers))}, globals(), locals())`;
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  lists.set(key, [...(lists.get(key) ?? []), item]);
}

/** Keeps debugpy's breakpoints equal to a plan. */
export class PythonBreakpoints {
  readonly unverified = new Set<string>();
  /** By file, with the line that debugpy moved each to. */
  private placed = new Map<string, { line: number; trigger: Trigger }[]>();
  private functions = new Map<string, FunctionTrigger[]>();

  constructor(private readonly request: DapReader['request']) {}

  async set(plan: BreakpointPlan): Promise<void> {
    const placed: typeof this.placed = new Map();
    for (const file of new Set([...this.placed.keys(), ...plan.lines.map(({ file }) => file)])) {
      const byLine = new Map<number, Trigger[]>();
      for (const point of plan.lines) if (point.file === file) append(byLine, point.line, point.trigger);
      const breakpoints = [...byLine].map(([line, triggers]) => ({ line, condition: pythonCondition(triggers) }));
      const reply = placedSchema.parse(await this.request('setBreakpoints', { source: { path: file }, breakpoints }));
      for (const [index, [line, triggers]] of [...byLine].entries()) {
        const answer = reply.breakpoints[index];
        for (const trigger of triggers) {
          if (!answer?.verified) this.unverified.add(trigger.id);
          append(placed, file, { line: answer?.line ?? line, trigger });
        }
      }
    }
    this.placed = placed;

    this.functions = new Map();
    for (const { sites, trigger } of plan.functions) {
      const files = sites.map(({ file }) => file);
      if (sites[0]) append(this.functions, sites[0].name, { ...trigger, files, owner: sites[0].owner });
    }
    const breakpoints = [...this.functions].map(([name, triggers]) => ({ name, condition: pythonCondition(triggers) }));
    await this.request('setFunctionBreakpoints', { breakpoints });
    const filters = [...(plan.caught ? ['raised'] : []), ...(plan.uncaught ? ['uncaught'] : [])];
    await this.request('setExceptionBreakpoints', { filters });
  }

  /** The breakpoints that can have caused a stop in this frame. */
  idsAt(frame: RawFrame, isFunction: boolean): string[] {
    const here = (this.placed.get(frame.file) ?? []).filter(({ line }) => line === frame.line);
    const triggers = isFunction ? (this.functions.get(frame.function) ?? []) : here.map(({ trigger }) => trigger);
    return triggers.filter(({ log }) => !log).map(({ id }) => id);
  }
}
