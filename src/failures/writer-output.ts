import { Unwrapper } from './cleaning/hard-wraps';
import { withoutLinks } from './cleaning/links';
import { logHeadLength, mayMatter } from './cleaning/log-lines';
import { opensFailure } from './formats/openers';
import { cutMiddle } from './make-failure';
import { ReportReader, type InputState, type FoundFailure } from './report-reader';

/** Parsers see this much of a line, which bounds the cost of every pattern. */
const longestParsedLine = 4_096;
// After this many log records in a row, a report that was waiting for more lines is over.
const longestInterruption = 50;
const longestLoggedReport = 400;
const toolLine =
  /^ERROR in \S.*\.\w+(?:[ :]\d+:[\d:-]+)?$|^ERROR:? [\w/\\.-]+(?: \(|\.py\b)|^\[ERROR\] (?:Failed to execute|-> \[Help| +(?:symbol|location)|.*(?:<<< [A-Z]+!$|\.java:\[))|^\[WARNING\] .*\.java:\[/;
// AWS Lambda states an exception of any name this way, above its traceback.
const lambdaError = /^\[ERROR\] [A-Z][a-z]\w*: /;
const namesError = /(?:Error|Exception)(?::| \[|$)/;

/** The output of one program, container or service, with the log records between a report's lines taken out. */
export class WriterOutput {
  /** The input's number for this writer's latest line. */
  order = 0;
  private readonly reader: ReportReader;
  private readonly unwrapper = new Unwrapper(opensFailure, (line) => this.sort(line));
  private offset = 0;
  private droppedRecords = 0;
  /** Set while a report may be coming through a logger, one record for each line. */
  private logger: { readonly head: string; linesLeft: number } | undefined;

  constructor(onFound: (each: FoundFailure) => void) {
    this.reader = new ReportReader(onFound);
  }

  /** `hadPrefix`: the line may have been wrapped before the prefix was added, which hid the width until now. */
  add(line: string, order: number, hadPrefix: boolean): void {
    this.order = order;
    if (hadPrefix) return this.unwrapper.push(line);
    this.unwrapper.release();
    this.sort(line);
  }

  /** Drops a routine log record unread, unless it may carry a line of a report. Says whether it did. */
  skipRecord(order: number): boolean {
    if (this.logger) return false;
    this.order = order;
    this.unwrapper.release();
    this.countRecord();
    return true;
  }

  read(flow: InputState): void {
    if (flow !== 'flowing') this.unwrapper.release();
    this.reader.read(flow);
  }

  private sort(whole: string): void {
    // The copy lets go of the megabyte that a slice would keep alive.
    const line = whole.length > longestParsedLine ? structuredClone(cutMiddle(whole, longestParsedLine)) : whole;
    const headLength = logHeadLength(line);
    if (headLength === 0) {
      this.logger = undefined;
      return this.keep(line);
    }
    // unittest, pytest and webpack start some of their own lines with a level, and Maven all of them.
    if ((line[0] === 'E' || line[0] === '[') && toolLine.test(line)) return this.keep(line);

    const body = line.slice(headLength);
    if (mayMatter.test(body) && (namesError.test(body) || opensFailure(body.trim()))) {
      this.logger = { head: withoutDigits(line.slice(0, headLength)), linesLeft: longestLoggedReport };
      return this.keep(body);
    }
    if (this.logger && this.logger.linesLeft-- > 0 && withoutDigits(line.slice(0, headLength)) === this.logger.head) {
      return this.keep(body);
    }
    if (line[0] === '[' && lambdaError.test(line)) return this.keep(line);
    this.countRecord();
  }

  private countRecord(): void {
    if (++this.droppedRecords === longestInterruption) this.reader.read('ended');
  }

  private keep(line: string): void {
    const unindented = line.trimStart();
    const text = withoutLinks(unindented.trimEnd());
    let indent = line.length - unindented.length;
    for (let index = indent - 1; index >= 0; index--) if (line[index] === '\t') indent += 3;
    const { order, offset } = this;
    this.reader.add({
      text,
      indent,
      order,
      offset,
      opens: opensFailure(text),
      isCut: line.length > longestParsedLine / 2 && line.includes(' … '),
      followsLogRecord: this.droppedRecords > 0,
    });
    this.offset += line.length + 1;
    this.droppedRecords = 0;
  }
}

function withoutDigits(text: string): string {
  return text.replace(/\d+/g, '');
}
