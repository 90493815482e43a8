import { Unwrapper } from './cleaning/hard-wraps';
import { carriedOutput, embeddedTexts, isRecord } from './cleaning/json-logs';
import { isRoutineRecord } from './cleaning/log-lines';
import { stripPrefixes } from './cleaning/prefixes';
import { QuoteStripper } from './cleaning/quotes';
import { cleanLine } from './cleaning/terminal-codes';
import { opensFailure } from './formats/openers';
import { fingerprint } from './identity';
import { cutMiddle } from './make-failure';
import type { Flow, Sighting } from './report-reader';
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
  /** Who writes the lines that have no label. */
  private unlabelled = '';

  constructor(
    private readonly onSighting: (sighting: Sighting) => void,
    private readonly recordDepth = 0,
  ) {}

  add(rawLine: string): void {
    const isCostly =
      rawLine.length > longestCleaned && (rawLine.includes('\x1b') || /[\r\b]/.test(rawLine.slice(0, -1)));
    const line = cleanLine(isCostly ? cutMiddle(rawLine, longestCleaned) : rawLine);
    if (line === rawLine || !line.includes('\n')) this.unwrapper.push(line);
    else for (const row of line.split('\n')) this.unwrapper.push(row);
  }

  read(flow: Flow): void {
    if (flow !== 'flowing') this.unwrapper.release();
    for (const output of this.writers.values()) output.read(flow);
  }

  private route(line: string, carrier = '', depth = this.recordDepth): void {
    if (++this.order % longestSilence === 0) this.closeSilentWriters();
    if (carrier === '' && isRoutineRecord(line) && this.outputOf(this.unlabelled).skipRecord(this.order)) return;

    const stripped = stripPrefixes(carrier === '' ? this.quotes.strip(line) : line);
    const { text } = stripped;

    if (depth < deepestRecord && isRecord(text)) {
      const output = carriedOutput(text);
      if (output !== undefined) {
        for (const row of output.split('\n')) this.route(cleanLine(row), `${stripped.writer}{}`, depth + 1);
        return;
      }
      if (this.readRecord(text, depth) || text.startsWith('{"')) return;
    }
    // A logger's tag is on the first line of a stack only.
    if (stripped.writer === '' && this.previous.writer !== '' && /^\s+(?:at |File ")/.test(text)) {
      if (/Error|Exception|Traceback/.test(this.previous.text)) this.unlabelled = this.previous.writer;
    }
    this.previous = stripped;
    this.outputOf(carrier + (stripped.writer || this.unlabelled)).add(text, this.order, text.length < line.length);
  }

  /** Reads each text in a record on its own. A record often holds the same stack in two fields. */
  private readRecord(record: string, depth: number): boolean {
    const found = new Map<string, Sighting>();
    for (const text of embeddedTexts(record)) {
      const router = new LineRouter((sighting) => found.set(fingerprint(sighting.failure), sighting), depth + 1);
      // Its first line is no cut head: a bare list of frames in a field is not a failure.
      router.order = 1;
      for (const line of text.split('\n')) router.add(line);
      router.read('ended');
    }
    for (const sighting of found.values()) this.onSighting({ ...sighting, order: this.order });
    return found.size > 0;
  }

  private outputOf(writer: string): WriterOutput {
    let output = this.writers.get(writer);
    if (!output) {
      if (this.writers.size === mostWriters) this.closeSilentWriters(mostWriters / 2);
      output = new WriterOutput(this.onSighting);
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
