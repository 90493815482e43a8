import { FailureScanner, type Failure } from '../../failures';
import { limits } from '../../system/limits';
import { shareThread } from '../../system/share-thread';
import { Queue } from '../../system/waiting';
import { WatchRounds } from './watch-rounds';

const sliceLength = 4 * 1024;
const quietMs = 300;
const tailLength = limits.terminalBytes / 2;

/** Finds failures in a program's output as it arrives, without holding up the extension host. */
export class OutputWatcher {
  private scanner = new FailureScanner();
  private rounds = new WatchRounds();
  private readonly work = new Queue();
  private quietTimer: NodeJS.Timeout | undefined;
  private recent = '';
  /** How many failures have been reported. */
  found = 0;
  /** When the last of them was. */
  foundAt: number | undefined;

  /** `onRoundEnd` is called when a command in watch mode has finished a round. */
  constructor(
    private readonly onFailure: (failure: Failure) => void,
    private readonly onRoundEnd?: () => void,
  ) {}

  /** Chunks are scanned in order, whether or not the caller waits. */
  write(chunk: string): Promise<void> {
    clearTimeout(this.quietTimer);
    // A server prints a traceback and then nothing, so silence has to complete it.
    this.quietTimer = setTimeout(() => void this.work.run(() => this.wentQuiet()), quietMs);
    this.recent += chunk;
    if (this.recent.length > limits.terminalBytes) this.recent = this.recent.slice(-tailLength);
    return this.work.run(async () => {
      this.rounds.printed(chunk);
      for (let start = 0; start < chunk.length; start += sliceLength) {
        await shareThread();
        this.report(this.scanner.push(chunk.slice(start, start + sliceLength)));
      }
    });
  }

  /** The end of the output so far, as printed. */
  last(length: number): string {
    return this.recent.slice(-length);
  }

  /** Gives the end of the output, as printed, and forgets it: a listed failure keeps its run's watcher alive. */
  async end(): Promise<string> {
    clearTimeout(this.quietTimer);
    const tail = this.recent.slice(-tailLength);
    this.recent = '';
    await this.work.run(() => {
      this.report(this.scanner.end());
      this.scanner = new FailureScanner();
      this.rounds = new WatchRounds();
    });
    return tail;
  }

  private wentQuiet(): void {
    this.report(this.scanner.flush());
    if (this.rounds.wentQuiet(this.found)) this.onRoundEnd?.();
  }

  private report(failures: readonly Failure[]): void {
    this.found += failures.length;
    if (failures.length > 0) this.foundAt = Date.now();
    // A slice of a string keeps all of that string in memory, and a copy does not.
    for (const failure of failures) this.onFailure(structuredClone(failure));
  }
}
