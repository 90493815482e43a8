import type { BreakpointPlan, FunctionSite, Trigger } from './backend';
import {
  badBreakpoint,
  checkExpression,
  checkHitCondition,
  checkLine,
  compileFilter,
  splitLogMessage,
} from './breakpoint-checks';
import { unknownId } from './errors';
import { findFunctionSites } from './function-sites';
import type { Breakpoint, BreakpointRequest, DebugLanguage, HitCondition, Thrown } from './port';

const mostBreakpoints = 500;

interface KeptBreakpoint {
  readonly id: string;
  request: BreakpointRequest;
  readonly sites: readonly FunctionSite[];
  enabled: boolean;
  hits: number;
}

/** A session's breakpoints, checked and numbered. It knows nothing of the program's state. */
export class Breakpoints {
  private readonly entries = new Map<string, KeptBreakpoint>();
  private lastId = 0;

  constructor(
    private readonly language: DebugLanguage,
    private readonly folders: { readonly cwd: string; readonly root: string },
  ) {}

  /** `knownFiles` are searched for a function besides the project, whose listing leaves out ignored files. */
  async add(given: BreakpointRequest, knownFiles: readonly string[]): Promise<string> {
    const { cwd, root } = this.folders;
    if (this.entries.size >= mostBreakpoints)
      throw badBreakpoint(`A session can have ${mostBreakpoints} breakpoints.`, 'Remove one first.');
    let request = given;
    let sites: FunctionSite[] = [];
    if (given.kind === 'exception') {
      compileFilter(given.filter ?? '');
      if (!given.caught && !given.uncaught)
        throw badBreakpoint(
          'This breakpoint would stop at nothing.',
          'Choose caught exceptions, uncaught ones or both.',
        );
    } else {
      checkHitCondition(given.hitCondition);
      if (given.condition?.trim()) await checkExpression(given.condition, this.language);
    }
    if (given.kind === 'line') {
      request = { ...given, file: await checkLine(given.file, given.line, [cwd, root], this.language) };
      for (const [place, part] of splitLogMessage(given.logMessage ?? '').entries())
        if (place % 2 === 1) await checkExpression(part, this.language);
    } else if (given.kind === 'function') {
      sites = await findFunctionSites(given.name, this.language, root, knownFiles);
      if (sites.length === 0)
        throw badBreakpoint(
          `No function "${given.name}" was found in ${root}.`,
          'Give a name such as total or Cart.total.',
        );
    }
    const id = `bp-${++this.lastId}`;
    this.entries.set(id, { id, request, sites, enabled: true, hits: 0 });
    return id;
  }

  change(id: string, { enabled, hitCondition }: { enabled?: boolean; hitCondition?: HitCondition }): void {
    const entry = this.entry(id);
    if (hitCondition) {
      checkHitCondition(hitCondition);
      if (entry.request.kind === 'exception')
        throw badBreakpoint(`${id} stops at exceptions, whose hits are not counted.`, 'Use a filter instead.');
      entry.request = { ...entry.request, hitCondition };
    }
    entry.enabled = enabled ?? entry.enabled;
  }

  remove(id: string): void {
    this.entries.delete(this.entry(id).id);
  }

  countHit(id: string): void {
    const entry = this.entries.get(id);
    if (entry) entry.hits++;
  }

  ids(): string[] {
    return [...this.entries.keys()];
  }

  describe(id: string, verified: boolean): Breakpoint {
    const { request, enabled, hits } = this.entry(id);
    return { id, ...request, enabled, verified, hits };
  }

  wanting({ type, message }: Thrown, isUncaught: boolean): string[] {
    const text = `${type}: ${message}`.slice(0, 2000);
    const wants = ({ request }: KeptBreakpoint): boolean =>
      request.kind === 'exception' &&
      (isUncaught ? request.uncaught : request.caught) &&
      compileFilter(request.filter ?? '').test(text);
    return this.enabled()
      .filter(wants)
      .map(({ id }) => id);
  }

  plan(): BreakpointPlan {
    const lines: BreakpointPlan['lines'][number][] = [];
    const functions: BreakpointPlan['functions'][number][] = [];
    let caught = false;
    let uncaught = false;
    for (const { id, request, sites } of this.enabled()) {
      if (request.kind === 'exception') {
        caught ||= request.caught;
        uncaught ||= request.uncaught;
        continue;
      }
      const trigger: Trigger = { id, condition: request.condition?.trim(), hitCondition: request.hitCondition };
      if (request.kind === 'function') functions.push({ sites, trigger });
      else {
        const log = request.logMessage === undefined ? undefined : splitLogMessage(request.logMessage);
        lines.push({ file: request.file, line: request.line, trigger: { ...trigger, log } });
      }
    }
    return { lines, functions, caught, uncaught };
  }

  private enabled(): KeptBreakpoint[] {
    return [...this.entries.values()].filter(({ enabled }) => enabled);
  }

  private entry(id: string): KeptBreakpoint {
    const entry = this.entries.get(id);
    if (!entry) throw unknownId('breakpoint', id, this.entries.keys());
    return entry;
  }
}
