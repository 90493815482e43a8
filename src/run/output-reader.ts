import { cleanText, FailureScanner, fingerprint, parseFailures } from '../failures';
import type { Failure } from '../failures/failure';
import { limits } from '../system/limits';
import type { PathMap } from './path-map';
import { ProbeFilter } from './probe-filter';

const mostFailures = 1000;

interface Stream {
  readonly scanner: FailureScanner;
  unfinishedLine: string;
  readonly filter: ProbeFilter;
}

/** Turns a run's output into what the user would have seen in their own folder, and finds the failures in all of it. */
export class OutputReader {
  private output = '';
  private readonly failures = new Map<string, Failure>();
  private readonly streams = new Map<string, Stream>();

  constructor(private readonly paths: PathMap) {}

  /** Each stream is read by itself, so that one cannot break up a traceback in the other. */
  push(chunk: string, name: string): void {
    const stream = this.streams.get(name) ?? {
      scanner: new FailureScanner(),
      unfinishedLine: '',
      filter: new ProbeFilter(),
    };
    this.streams.set(name, stream);
    const isTooLong = stream.unfinishedLine.length > limits.lineBytes;
    const end = isTooLong ? chunk.length : chunk.lastIndexOf('\n') + 1;
    if (end > 0) this.take(stream, stream.unfinishedLine + chunk.slice(0, end));
    stream.unfinishedLine = (end > 0 ? '' : stream.unfinishedLine) + chunk.slice(end);
  }

  /** Failures are in order of their last occurrence, standard error after standard output. */
  end(): { output: string; failures: Failure[] } {
    for (const name of ['stdout', 'stderr']) {
      const stream = this.streams.get(name);
      if (!stream) continue;
      this.take(stream, stream.unfinishedLine);
      this.collect(stream.scanner.end());
    }
    const output = this.output.slice(-limits.terminalBytes);
    return { output, failures: [...failuresInWarnings(output), ...this.failures.values()] };
  }

  private take(stream: Stream, lines: string): void {
    const text = this.paths.toOriginal(stream.filter.apply(lines));
    this.output += text;
    if (this.output.length > 2 * limits.terminalBytes) this.output = this.output.slice(-limits.terminalBytes);
    this.collect(stream.scanner.push(text));
  }

  private collect(found: readonly Failure[]): void {
    for (const failure of found) {
      const key = `${fingerprint(failure)}\0${failure.test ?? ''}\0${failure.location?.line ?? ''}`;
      const earlier = this.failures.get(key);
      // Past the limit the oldest gives way: the last failure is the one that stopped the program.
      this.failures.delete(
        earlier || this.failures.size < mostFailures ? key : (this.failures.keys().next().value ?? key),
      );
      this.failures.set(key, { ...failure, count: failure.count + (earlier?.count ?? 0) });
    }
  }
}

/** pytest files a thread's crash under warnings, which the scanner passes over. A patch must not hide a failure there. */
function failuresInWarnings(output: string): Failure[] {
  if (!output.includes('ExceptionWarning')) return [];
  const warnings = cleanText(output)
    .split(/Pytest(?:UnhandledThread|Unraisable)ExceptionWarning: /)
    .slice(1);
  return warnings.flatMap((warning) => parseFailures(warning.split(/\n\S/, 1).join().replaceAll(/^ {2}/gm, '')));
}
