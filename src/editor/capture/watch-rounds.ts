import { cleanText } from '../../failures';

/** What a tool prints between its rounds. A command without it has one round, however many suites it runs. */
const watcherLine =
  /\b(?:wait|watch)ing for (?:file )?changes|\bWatch Usage\b|^(?:Completed|Failed) running |^\[(?:Finished running|Running|Command )|^Change detected|^Current runner args|^\[nodemon\] restarting|\[watch\] |\bcompiled (?:successfully|with \d)/im;
const passedLine =
  /\b[1-9]\d* pass(?:ed|ing)\b|^[#ℹ] fail 0$|^OK\b|\btest result: ok\b|\bFound 0 errors\b|\bcompiled successfully\b|\bclean exit\b|^Completed running |\bExit status: 0\]|^\[Command was successful/im;
const failedLine =
  /\b[1-9]\d* (?:fail(?:ed|ing|ures?)|errors?)\b|^[#ℹ] fail [1-9]|^ ?FAIL(?:ED)?\b|\bTests failed\b|\bapp crashed\b|^Failed running |\bExit status: [1-9]/im;

const readLength = 2000;

/** Tells when a command in watch mode has finished a round, from what it printed last before it went quiet. */
export class WatchRounds {
  private isWatcher = false;
  private tail = '';
  private failures = 0;

  printed(chunk: string): void {
    this.tail = (this.tail + chunk.slice(-readLength)).slice(-readLength);
    this.isWatcher ||= chunk.length < readLength && watcherLine.test(cleanText(chunk));
  }

  /** `failures` is how many the run has shown so far. True when the earlier rounds' failures no longer count. */
  wentQuiet(failures: number): boolean {
    const text = cleanText(this.tail);
    this.tail = '';
    this.isWatcher ||= watcherLine.test(text);
    // A round that failed in a way which no parser knows says nothing about the known failures.
    const hasEnded = failedLine.test(text) ? failures > this.failures : passedLine.test(text);
    if (hasEnded) this.failures = failures;
    return hasEnded && this.isWatcher;
  }
}
