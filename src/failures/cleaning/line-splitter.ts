import { limits } from '../../system/limits';
import { PlainLineFinder } from './terminal-codes';

/** Turns chunks into lines, wherever the chunks end. A line past the limit loses its tail. */
export class LineSplitter {
  /** The start of a line whose end hasn't come yet. */
  unfinished = '';
  hasCutLine = false;

  /** `isPlain`: the line is known to hold no terminal codes. */
  constructor(private readonly onLine: (line: string, isPlain: boolean) => void) {}

  push(chunk: string): void {
    const finder = new PlainLineFinder(chunk);
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      if (start > 0 && end - start <= limits.lineBytes) {
        this.onLine(chunk.slice(start, end), finder.isPlain(start, end));
      } else {
        this.append(chunk.slice(start, end));
        this.finishLine();
      }
      start = end + 1;
    }
    this.append(chunk.slice(start));
  }

  end(): void {
    if (this.unfinished !== '') this.finishLine();
  }

  private append(text: string): void {
    const room = limits.lineBytes - this.unfinished.length;
    if (text.length > room) this.hasCutLine = true;
    this.unfinished += text.length > room ? text.slice(0, room) : text;
  }

  private finishLine(): void {
    const line = this.unfinished;
    this.unfinished = '';
    this.onLine(line, false);
  }
}
