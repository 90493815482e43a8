import type { Motion } from '../port';
import type { CallFrame } from './protocol';
import type { Scripts } from './scripts';

export const commands: Record<Motion, string> = {
  continue: 'Debugger.resume',
  over: 'Debugger.stepOver',
  into: 'Debugger.stepInto',
  out: 'Debugger.stepOut',
};

/** One step by the user's lines. V8 steps by expressions of the code that runs, so this takes several of its steps. */
export class LineStep {
  private readonly visited = new Set<string>();
  private readonly start: { file: string; line: number } | undefined;
  private readonly depth: number;

  constructor(
    readonly motion: Exclude<Motion, 'continue'>,
    private readonly scripts: Scripts,
    callFrames: readonly CallFrame[] = [],
  ) {
    const first = callFrames.findIndex(scripts.isOwn);
    const location = callFrames[first]?.location;
    this.start = location && scripts.toSource(location);
    this.depth = callFrames.length - first;
    this.visited.add(JSON.stringify(location));
  }

  /** How to go on from a pause, or undefined when the step has arrived. */
  next(callFrames: readonly CallFrame[]): Motion | undefined {
    const { motion, start, depth } = this;
    const location = callFrames[0]?.location;
    if (!location) return 'continue';
    const { own, file, line } = this.scripts.toSource(location);
    const deepest = motion === 'out' ? depth - 1 : depth;
    const isBelowStart = callFrames
      .slice(1)
      .some((frame) => this.scripts.toSource(frame.location).file === start?.file);
    if (start && motion !== 'into' && callFrames.length > deepest && isBelowStart) return 'out';
    // V8 cannot be made to skip the part of Node that comes from its start-up snapshot.
    if (file.startsWith('node:')) return callFrames.some(this.scripts.isOwn) ? 'out' : 'continue';
    if (!own) return 'into';
    const key = JSON.stringify(location);
    // A place seen before means that a loop on one line has gone round.
    if (callFrames.length !== depth || file !== start?.file || line !== start.line || this.visited.has(key))
      return undefined;
    this.visited.add(key);
    return motion;
  }
}
