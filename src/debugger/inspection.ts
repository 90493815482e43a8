import { TracefixError } from '../system/errors';
import { remember } from '../system/remember';
import type { Pause, RawFrame, RawValue, RawVariable, PausedScope } from './backend';
import type { PausedProgram, StackFrame, DebugValue, Variable } from './port';

export const evaluationMs = 5000;
/** In one list, and in one answer however deep. */
export const mostMembers = 100;
const mostVariables = 400;
const longestListedValue = 500;
const longestValue = 10_000;

// Shared, so that an id of one pause or session never means something in another.
let lastObjectId = 0;

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}… (${text.length} characters)` : text;
}

function describeFrame({ file, line, column, function: name, library }: RawFrame, index: number): StackFrame {
  return { index, function: name, file, line, column, library };
}

/** Reads the pause that `currentPause` gives, which throws when there is none. */
export class Inspection implements PausedProgram {
  private readonly states = new WeakMap<Pause, { frame: number; objects: Map<string, () => Promise<RawVariable[]>> }>();

  constructor(
    readonly language: string,
    private readonly currentPause: () => Pause | Promise<Pause>,
  ) {}

  async stack(): Promise<StackFrame[]> {
    return (await this.currentPause()).frames.map(describeFrame);
  }

  async selectFrame(index: number): Promise<StackFrame> {
    const pause = await this.currentPause();
    const frame = pause.frames[index];
    if (!frame) {
      const { length } = pause.frames;
      const nextStep = length > 0 ? `Use an index from 0 to ${length - 1}.` : 'None of its code is on the stack.';
      throw new TracefixError('unknown-frame', `There is no frame ${index}.`, nextStep);
    }
    this.stateOf(pause).frame = index;
    return describeFrame(frame, index);
  }

  selectedFrame(pause: Pause): RawFrame | undefined {
    return pause.frames[this.stateOf(pause).frame];
  }

  async locals(): Promise<Variable[]> {
    const pause = await this.currentPause();
    return this.list(pause, await this.scopeOf(pause).locals());
  }

  async globals(): Promise<Variable[]> {
    const pause = await this.currentPause();
    return this.list(pause, await this.scopeOf(pause).globals());
  }

  async members(objectId: string, depth = 1): Promise<Variable[]> {
    const pause = await this.currentPause();
    const top: { objectId?: string; members?: Variable[] } = { objectId };
    let count = 0;
    // Level by level, so that the limit cuts the deepest members first.
    const queue = [{ owner: top, level: 1 }];
    for (const { owner, level } of queue) {
      const read = this.stateOf(pause).objects.get(owner.objectId ?? '');
      if (!read) {
        const nextStep = 'An id is valid only until the program resumes: evaluate the expression again.';
        throw new TracefixError('unknown-object', `The object "${objectId}" was not found.`, nextStep);
      }
      const members = this.list(pause, await read());
      owner.members = members;
      count += members.length;
      if (count >= mostVariables) break;
      for (const member of level < depth ? members : [])
        if (member.objectId) queue.push({ owner: member as typeof top, level: level + 1 });
    }
    return top.members ?? [];
  }

  async evaluate(expression: string, timeoutMs = evaluationMs): Promise<DebugValue> {
    const pause = await this.currentPause();
    return this.publish(pause, await this.scopeOf(pause).evaluate(expression, timeoutMs), longestValue);
  }

  private stateOf(pause: Pause): NonNullable<ReturnType<typeof this.states.get>> {
    return remember(this.states, pause, () => ({ frame: 0, objects: new Map() }));
  }

  private scopeOf(pause: Pause): PausedScope {
    const scope = this.selectedFrame(pause) ?? pause.idleScope;
    if (scope) return scope;
    throw new TracefixError(
      'unknown-frame',
      "None of the program's code is on the stack.",
      'Set a breakpoint and continue.',
    );
  }

  private list(pause: Pause, variables: readonly RawVariable[]): Variable[] {
    const listed = variables
      .slice(0, mostMembers)
      .map((raw) => ({ name: cut(raw.name, 200), ...this.publish(pause, raw, longestListedValue) }));
    const more = { name: '…', value: `Only the first ${mostMembers} are listed.`, type: 'note' };
    return variables.length > mostMembers ? [...listed, more] : listed;
  }

  private publish(pause: Pause, { value, type, members }: RawValue, length: number): DebugValue {
    if (!members) return { value: cut(value, length), type };
    const objectId = `object-${++lastObjectId}`;
    this.stateOf(pause).objects.set(objectId, members);
    return { value: cut(value, length), type, objectId };
  }
}
