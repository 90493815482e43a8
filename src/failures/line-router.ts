import { Unwrapper } from './cleaning/hard-wraps';
import { carriedOutput, embeddedTexts, isRecord, withStackListJoined } from './cleaning/json-logs';
import { isRoutineRecord } from './cleaning/log-lines';
import { stripPrefixes } from './cleaning/prefixes';
import { QuoteStripper } from './cleaning/quotes';
import { cleanLine } from './cleaning/terminal-codes';
import { opensFailure } from './formats/openers';
import { fingerprint } from './identity';
import { cutMiddle } from './make-failure';
import type { InputState, FoundFailure } from './report-reader';
import { WriterOutput } from './writer-output';

const mostWriters = 64;
// Parsers see only the ends of a long line, so cleaning all of it would hold the caller for nothing.
const longestCleaned = 32_768;
const deepestRecord = 3;
// A writer that stays silent for this many lines of the others has finished its report.
const longestSilence = 1_024;

/** The shared cleaning step: takes the decoration off each raw line and hands it to the writer that it came from. */
export class LineRouter {
  private readonly unwrapper = new Unwrapper(opensFailure, (line) => this.route(line));
  private readonly quotes = new QuoteStripper();
  private readonly writers = new Map<string, WriterOutput>();
  private order = 0;
  private previous = { writer: '', text: '' };
  /** The lines labelled `bare` come from `tagged`, which adds its tag to the first line of a stack only. */
  private alias = { bare: '', tagged: '' };

  constructor(
    private readonly onFound: (each: FoundFailure) => void,
    private readonly recordDepth = 0,
  ) {}

  /** `isPlain`: the line is known to hold no terminal codes. */
  add(rawLine: string, isPlain = false): void {
    if (isPlain) return this.unwrapper.push(rawLine);
    const isCostly =
      rawLine.length > longestCleaned && (rawLine.includes('\x1b') || /[\r\b]/.test(rawLine.slice(0, -1)));
    const line = cleanLine(isCostly ? cutMiddle(rawLine, longestCleaned) : rawLine);
    if (line === rawLine || !line.includes('\n')) this.unwrapper.push(line);
    else for (const row of line.split('\n')) this.unwrapper.push(row);
  }

  read(flow: InputState): void {
    if (flow !== 'flowing') this.unwrapper.release();
    for (const output of this.writers.values()) output.read(flow);
  }

  private route(line: string, carrier = '', depth = this.recordDepth): void {
    if (++this.order % longestSilence === 0) this.closeSilentWriters();
    if (carrier === '' && isRoutineRecord(line) && this.outputOf(this.writerOf('')).skipRecord(this.order)) return;

    const stripped = stripPrefixes(carrier === '' ? this.quotes.strip(line) : line);
    const { text } = stripped;
    if (stripped.writer !== '' && isRoutineRecord(text)) {
      if (this.outputOf(carrier + this.writerOf(stripped.writer)).skipRecord(this.order)) return;
    }

    if (depth < deepestRecord && isRecord(text)) {
      const record = withStackListJoined(text);
      const output = carriedOutput(record);
      if (output !== undefined) {
        const rows = output.includes('\n') ? output.split('\n') : [output];
        for (const row of rows) this.route(cleanLine(row), `${stripped.writer}{}`, depth + 1);
        return;
      }
      if (this.readRecord(record, depth) || text.startsWith('{"')) return;
    }
    this.noticeDroppedTag(stripped.writer, text);
    this.previous = stripped;
    this.outputOf(carrier + this.writerOf(stripped.writer)).add(text, this.order, text.length < line.length);
  }

  private noticeDroppedTag(bare: string, text: string): void {
    const tagged = this.previous.writer;
    if (tagged.length <= bare.length || !/^\s+(?:at |File ")/.test(text)) return;
    const isInnerTag = bare === '' || tagged.startsWith(`${bare} `);
    if (isInnerTag && /Error|Exception|Traceback/.test(this.previous.text)) this.alias = { bare, tagged };
  }

  private writerOf(label: string): string {
    return label === this.alias.bare ? this.alias.tagged : label;
  }

  /** Reads each text in a record on its own. A record often holds the same stack in two fields. */
  private readRecord(record: string, depth: number): boolean {
    const found = new Map<string, FoundFailure>();
    for (const text of embeddedTexts(record)) {
      const router = new LineRouter((each) => found.set(fingerprint(each.failure), each), depth + 1);
      // Its first line is no cut head: a bare list of frames in a field is not a failure.
      router.order = 1;
      for (const line of text.split('\n')) router.add(line);
      router.read('ended');
    }
    for (const each of found.values()) this.onFound({ ...each, order: this.order });
    return found.size > 0;
  }

  private outputOf(writer: string): WriterOutput {
    let output = this.writers.get(writer);
    if (!output) {
      if (this.writers.size === mostWriters) this.closeSilentWriters(mostWriters / 2);
      output = new WriterOutput(this.onFound);
      this.writers.set(writer, output);
    }
    return output;
  }

  private closeSilentWriters(silence = longestSilence): void {
    for (const [writer, output] of this.writers) {
      if (this.order - output.order < silence) continue;
      output.read('ended');
      this.writers.delete(writer);
    }
  }
}
