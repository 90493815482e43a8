import type { Failure } from './failure';
import { dedentedText, type Format, type PrintedReport } from './formats/format';
import { formatsOpenedBy } from './formats/openers';
import { fingerprint, sameMessage } from './identity';
import { LineWindow, type Line } from './line-window';
import { isOversized, makeFailure } from './make-failure';

export interface FoundFailure {
  readonly failure: Failure;
  /** The number of its first line in the input. */
  readonly order: number;
  /** A size limit left some of it out. */
  readonly isCut: boolean;
}

/** `flowing`: more may come. `quiet`: more may come, but not soon. `ended`: nothing belongs to these lines any more. */
export type InputState = 'flowing' | 'quiet' | 'ended';

// V8 prints this many frames by default.
const fullStack = 10;
const longSearch = 40;
const linesBehind = 300;
const rememberedForRecaps = 2_000;

/** Finds the reports in one writer's cleaned lines. */
export class ReportReader {
  private buffer: Line[] = [];
  /** The first line that no format has been offered. */
  private next = 0;
  /** The first line that no report has claimed. */
  private unclaimed = 0;
  private retryAt = 0;
  private section = '';
  /** What was reported during a pause from the lines still waiting at `next`. */
  private early: Failure | undefined;
  /** Fingerprints that a summary may yet repeat. */
  private readonly printed = new Set<string>();

  /** A format that searched far and found nothing is not offered the same lines again, which would be quadratic. */
  private readonly mutedUntil = new Map<Format, number>();

  constructor(private readonly onFound: (each: FoundFailure) => void) {}

  add(line: Line): void {
    if (!line.opens && this.next === this.buffer.length) this.next++;
    this.buffer.push(line);
    if (this.buffer.length % 1_024 === 0) this.read('flowing');
  }

  read(flow: InputState): void {
    if (flow === 'flowing' && this.buffer.length < this.retryAt) return;
    this.retryAt = 0;
    for (let line = this.buffer[this.next]; line; line = this.buffer[this.next]) {
      if (!line.opens) this.next++;
      else if (!this.readReport(line, flow)) {
        // A long report is parsed again only once it has grown by a share, which keeps the cost linear.
        this.retryAt = this.buffer.length + Math.floor((this.buffer.length - this.next) / 32);
        break;
      }
    }
    this.forgetOldLines();
  }

  /** False if the answer depends on lines that haven't come yet. */
  private readReport(line: Line, flow: InputState): boolean {
    const earliest = Math.max(this.unclaimed, this.next - linesBehind);
    const window = new LineWindow(this.buffer, this.next, earliest, this.section);
    const { report, searchedInVain } = this.offerToFormats(line, window);

    // Looking at the report's last line makes sure that it has come.
    if (report) window.at(report.end - 1);

    if (window.isStarved && flow !== 'ended') {
      if (flow === 'quiet' && report && !report.unfinished && !this.lacksUserFrame(report))
        this.early = this.emit(report, window);
      return false;
    }
    for (const [format, offset] of searchedInVain) this.mutedUntil.set(format, offset);
    if (report) this.emit(report, window);
    this.early = undefined;
    this.section = report?.section ?? this.section;
    this.next = Math.min(this.next + Math.max(report?.end ?? 1, 1), this.buffer.length);
    if (report && !report.keepsEarlierLines) this.unclaimed = this.next;
    return true;
  }

  private offerToFormats(
    line: Line,
    window: LineWindow,
  ): { report?: PrintedReport; searchedInVain: [Format, number][] } {
    const searchedInVain: [Format, number][] = [];
    for (const format of formatsOpenedBy(line.text)) {
      if (line.offset < (this.mutedUntil.get(format) ?? 0)) continue;
      window.furthest = 0;
      const report = format.read(window, line.text);
      if (report) return { report, searchedInVain };
      const far = window.furthest > longSearch ? this.buffer[this.next + window.furthest - longSearch / 2] : undefined;
      if (far) searchedInVain.push([format, far.offset]);
    }
    return { searchedInVain };
  }

  /** Most stacks start in a library, so a short one that stops there has probably not reached the user's code yet. */
  private lacksUserFrame({ failure }: PrintedReport): boolean {
    if (!failure || !/^(?:at|from) .*[^}]$/.test(this.buffer.at(-1)?.text ?? '')) return false;
    const { location, frames } = makeFailure(failure);
    return location === null && frames.length < fullStack;
  }

  private emit(report: PrintedReport, window: LineWindow): Failure | undefined {
    if (!report.failure) return undefined;
    const start = report.start ?? 0;
    const parts = { ...report.failure, text: dedentedText(window, start, report.end) };
    const failure = makeFailure(parts);
    const { early } = this;
    if (early && early.type === failure.type && (early.message === '' || sameMessage(early, failure))) return early;
    if (report.recap && this.printed.delete(fingerprint(failure))) return failure;
    if (report.recap === false) {
      if (this.printed.size >= rememberedForRecaps) this.printed.clear();
      this.printed.add(fingerprint(failure));
    }
    const order = this.buffer[this.next + start]?.order ?? 0;
    const hasCutLine = this.buffer.slice(this.next + start, this.next + report.end).some((line) => line.isCut);
    const isCut = window.isCut || hasCutLine || isOversized(parts);
    this.onFound({ failure, order, isCut });
    for (const test of report.alsoFailing ?? []) this.onFound({ failure: { ...failure, test }, order, isCut });
    return failure;
  }

  private forgetOldLines(): void {
    const count = Math.max(this.unclaimed, this.next - linesBehind);
    if (count < linesBehind) return;
    this.buffer = this.buffer.slice(count);
    this.next -= count;
    this.unclaimed = 0;
    this.retryAt -= count;
  }
}
