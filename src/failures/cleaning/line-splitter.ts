import { limits } from '../../system/limits';

/** Turns chunks into lines, wherever the chunks end. A line past the limit loses its tail. */
export class LineSplitter {
  /** The start of a line whose end hasn't come yet. */
  unfinished = '';
  hasCutLine = false;

  constructor(private readonly onLine: (line: string) => void) {}

  push(chunk: string): void {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      this.append(chunk.slice(start, end));
      this.finishLine();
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
    this.onLine(line);
  }
}
