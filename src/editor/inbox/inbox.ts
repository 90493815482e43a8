import path from 'node:path';
import { causeKey, isInterrupt } from '../../failures';
import type { Patch } from '../../patch/patch';
import { limits } from '../../system/limits';
import type { Capture, Run } from './capture';
import type { Mutes } from './mutes';

export interface InboxEntry {
  readonly id: string;
  /** The newest occurrence. */
  capture: Capture;
  count: number;
  /** The failing tests of the newest run that share this cause. */
  tests: string[];
  /** A verified fix has been accepted, and the failure has not come again. */
  isFixed: boolean;
}

/** How long after one listener's run has ended the other's report is still taken for the same crash. */
const echoWindowMs = 3000;
const keptPassedCaptures = 20;
const keptTestNames = 1000;

/** The list of failures: one entry for each cause, newest first. */
export class Inbox {
  private readonly byCause = new Map<string, InboxEntry>();
  private readonly listeners = new Set<(added?: InboxEntry) => void>();
  private readonly fixes = new WeakMap<InboxEntry, Patch>();
  /** Those that a run in watch mode printed before its current round. */
  private readonly fromEarlierRound = new WeakSet<InboxEntry>();
  private passed: Capture[] = [];
  private nextId = 1;

  constructor(readonly mutes: Mutes) {}

  get entries(): InboxEntry[] {
    return [...this.byCause.values()].reverse();
  }

  /** With the failures that their command has stopped showing. The user's own fix can still be verified against them. */
  get listedAndCleared(): readonly Capture[] {
    return [...this.entries.map(({ capture }) => capture), ...this.passed];
  }

  find(id: unknown): InboxEntry | undefined {
    return this.entries.find((entry) => entry.id === id);
  }

  /** The listener gets the entry when a new one caused the change. */
  onChange(listener: (added?: InboxEntry) => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  }

  add(capture: Capture): void {
    const { failure } = capture;
    if (isInterrupt(failure) || this.mutes.covers(capture)) return;
    const key = keyOf(capture);
    const known = this.byCause.get(key);
    const entry = known ?? { id: String(this.nextId++), capture, count: 0, tests: [], isFixed: false };
    if (known && isEcho(known.capture, capture)) entry.capture = mergeEcho(known.capture, capture);
    else {
      const isSameRun = known !== undefined && capture.run !== undefined && known.capture.run === capture.run;
      countRepeat(entry, capture, isSameRun && !this.fromEarlierRound.has(entry));
    }
    entry.isFixed = false;
    this.fixes.delete(entry);
    this.fromEarlierRound.delete(entry);
    this.byCause.delete(key);
    this.byCause.set(key, entry);
    const [oldest] = this.byCause.keys();
    if (this.byCause.size > limits.inboxFailures && oldest !== undefined) this.byCause.delete(oldest);
    this.changed(known ? undefined : entry);
  }

  /** Puts entries from before a reload, newest first, behind those that have come since. */
  restore(older: readonly Omit<InboxEntry, 'id'>[]): void {
    const newer = [...this.byCause];
    this.byCause.clear();
    for (const entry of older.slice(0, limits.inboxFailures - newer.length).toReversed()) {
      if (this.mutes.covers(entry.capture)) continue;
      this.byCause.set(keyOf(entry.capture), { ...entry, id: String(this.nextId++) });
    }
    for (const [key, entry] of newer) {
      this.byCause.delete(key);
      this.byCause.set(key, entry);
    }
    this.changed();
  }

  /** Call when a run ends, which changes how its failures can be run again. */
  runEnded(run: Run): void {
    if (this.entries.some(({ capture }) => capture.run === run)) this.changed();
  }

  /** Call when a run has ended by itself, or finished a round in watch mode. What it did not show again is gone. */
  runSettled(run: Run): void {
    const gone = this.remove(
      (entry) =>
        entry.capture.run?.commandKey === run.commandKey &&
        (entry.capture.run !== run || this.fromEarlierRound.has(entry)),
    );
    this.passed = [...gone.map((entry) => entry.capture), ...this.passed].slice(0, keptPassedCaptures);
    if (run.endedAt !== undefined) return;
    for (const entry of this.entries) if (entry.capture.run === run) this.fromEarlierRound.add(entry);
  }

  /** A fixed failure loses its marker, and stays listed until its command gets past it. */
  setFix(capture: Capture, fix: Patch | null): void {
    const entry = this.byCause.get(keyOf(capture));
    if (!entry) return;
    if (fix) this.fixes.set(entry, fix);
    entry.isFixed = fix !== null;
    this.changed();
  }

  /** Follows Ctrl+Z and Ctrl+Y over an accepted fix, whose review may be closed by then. */
  fileEdited(file: string, text: () => string): void {
    for (const entry of this.byCause.values()) {
      const change = this.fixes.get(entry)?.changes.find((each) => file.endsWith(`/${each.path}`));
      if (!change || text() !== (entry.isFixed ? change.before : change.after)) continue;
      entry.isFixed = !entry.isFixed;
      this.changed();
    }
  }

  remove(matches: (entry: InboxEntry) => boolean): InboxEntry[] {
    const gone = [...this.byCause].filter(([, entry]) => matches(entry));
    for (const [key] of gone) this.byCause.delete(key);
    if (gone.length > 0) this.changed();
    return gone.map(([, entry]) => entry).reverse();
  }

  /** Call after the mutes change. */
  applyMutes(): void {
    this.remove((entry) => this.mutes.covers(entry.capture));
    this.changed();
  }

  private changed(added?: InboxEntry): void {
    for (const listener of this.listeners) listener(added);
  }
}

/** A relative path means another file in another folder. */
function keyOf({ failure, cwd }: Capture): string {
  const file = failure.location?.file;
  return causeKey(failure) + (file && !path.win32.isAbsolute(file) ? (cwd ?? '') : '');
}

function countRepeat(entry: InboxEntry, capture: Capture, isSameRun: boolean): void {
  const { test, count } = capture.failure;
  const tests = isSameRun ? entry.tests : [];
  if (test && !tests.includes(test) && tests.length < keptTestNames) tests.push(test);
  // A group stays with its first test, so that it does not shift while the report is printed.
  if (!(isSameRun && test)) entry.capture = capture;
  entry.tests = tests;
  entry.count += count;
}

/** The debugger knows the values and the exact launch; the terminal only knows itself. */
function mergeEcho(first: Capture, second: Capture): Capture {
  const [debugged, printed] = second.source === 'debugger' ? [second, first] : [first, second];
  const rerun: Capture['rerun'] = async () => {
    // A JavaScript Debug Terminal has no launch configuration, and the command is the terminal's.
    const launched = await debugged.rerun();
    return launched.recipe || !launched.unknownLaunch ? launched : printed.rerun();
  };
  return { ...debugged, terminal: printed.terminal, rerun };
}

/** One crash, reported once by the terminal and once by the debugger. */
function isEcho(first: Capture, second: Capture): boolean {
  const sources = new Set([first.source, second.source]);
  if (!sources.has('terminal') || !sources.has('debugger') || !first.run) return false;
  return first.run.endedAt === undefined || Date.now() - first.run.endedAt < echoWindowMs;
}
