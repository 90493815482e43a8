// A pause costs as much as a hundred throws, so a program that throws often is looked at less and less: first its
// noisy functions are muted, then only uncaught exceptions pause, and at last none does.
'use strict';

/** @typedef {import('node:inspector').Debugger.CallFrame} CallFrame */

const { cpuUsage } = process;
const shares = { ofOnePlace: 0.05, ofAll: 0.15 };
const leastPauses = { atOnePlace: 3, inAll: 20 };
/** What V8 spends on a pause before the probe hears of it. */
const unseenMsPerFrame = 0.1;
const thoroughMs = 10_000;
const lastColumn = 2 ** 30;

/** @type {() => number} Processor time, so that a busy machine does not use up the budget. */
function nowMs() {
  const { user, system } = cpuUsage();
  return (user + system) / 1000;
}

class Budget {
  /** @type {Map<string, { pauses: number, spentMs: number, isMuted: boolean }>} */
  #places = new Map();
  /** @type {Map<string, [number, number][]>} Muted stretches of each script, as line * lastColumn + column. */
  #muted = new Map();
  #states = ['uncaught', 'none'];
  #pauses = 0;
  #spentMs = 0;

  /**
   * @param {import('./values-frames.cjs').Ask} ask
   * @param {boolean} isThorough Looks at every exception, for as long as is bearable.
   * @param {(thrower?: string) => void} onSkip Told which function's exceptions may be missed from now on, or that any may.
   */
  constructor(ask, isThorough, onSkip) {
    this.ask = ask;
    this.isThorough = isThorough;
    this.onSkip = onSkip;
  }

  /** @type {(frames: CallFrame[], place: string, elapsedMs: number) => void} */
  charge(frames, place, elapsedMs) {
    const costMs = elapsedMs + frames.length * unseenMsPerFrame;
    const seen = this.#places.get(place) ?? { pauses: 0, spentMs: 0, isMuted: false };
    this.#places.set(place, seen);
    seen.pauses += 1;
    seen.spentMs += costMs;
    this.#pauses += 1;
    this.#spentMs += costMs;
    if (this.isThorough) return this.#spentMs > thoroughMs ? this.#stepDown() : undefined;
    if (this.#pauses >= leastPauses.inAll && this.#spentMs > shares.ofAll * nowMs()) return this.#stepDown();
    if (seen.pauses < leastPauses.atOnePlace || seen.spentMs < shares.ofOnePlace * nowMs() || !frames[0]) return;
    // Muting does not stop a rejection that is handled later, nor, in a newer V8, what another function catches.
    if (seen.isMuted) this.#stepDown();
    else this.#mute(frames[0]);
    Object.assign(seen, { pauses: 0, isMuted: true });
  }

  #stepDown() {
    this.ask('Debugger.setPauseOnExceptions', { state: this.#states.shift() ?? 'none' });
    this.#pauses = 0;
    this.onSkip();
  }

  /** @param {CallFrame} frame V8 still pauses in a blackboxed function for an exception that nothing will catch. */
  #mute(frame) {
    const { scriptId } = frame.location;
    const { startLocation, endLocation } = frame.scopeChain.find(({ type }) => /^(local|module)$/.test(type)) ?? {};
    if (!startLocation || !endLocation) return;
    /** @type {(location: import('node:inspector').Debugger.Location) => number} */
    const offset = ({ lineNumber, columnNumber = 0 }) => lineNumber * lastColumn + columnNumber;
    // V8 wants the function strictly inside.
    let [start, end] = [Math.max(0, offset(frame.functionLocation ?? startLocation) - 1), offset(endLocation) + 1];
    const apart = (this.#muted.get(scriptId) ?? []).filter(([from, to]) => {
      if (to < start || from > end) return true;
      [start, end] = [Math.min(start, from), Math.max(end, to)];
      return false;
    });
    apart.push([start, end]);
    this.#muted.set(scriptId, apart);
    const edges = apart.flat().sort((a, b) => a - b);
    const positions = edges.map((edge) => ({
      lineNumber: Math.floor(edge / lastColumn),
      columnNumber: edge % lastColumn,
    }));
    this.ask('Debugger.setBlackboxedRanges', { scriptId, positions });
    this.onSkip(throwerOf(frame));
  }
}

/** @type {(frame: CallFrame | undefined) => string} Names the function that threw, within this thread. */
function throwerOf(frame) {
  const { scriptId, lineNumber, columnNumber } = frame?.functionLocation ?? {};
  return `${scriptId}:${lineNumber}:${columnNumber}`;
}

module.exports = { Budget, nowMs, throwerOf };
