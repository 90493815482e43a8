const mostLines = 20_000;

/** Tells output that says something new from output that repeats itself. */
export class OutputPulse {
  /** When a line last came that had not come before, or a line grew, as a row of dots does. */
  lastNewsAt = 0;
  private readonly seen = new Set<string>();

  push(text: string): void {
    if (this.seen.size > mostLines) this.seen.clear();
    const before = this.seen.size;
    const lines = text.slice(-4000).split(/[\r\n]+/);
    // A chunk that was cut may start and end in the middle of a line.
    const whole = text.length > 4000 ? lines.slice(1, -1) : lines;
    for (const line of whole) this.seen.add(line);
    if (this.seen.size > before || /^\.+$/.test(text)) this.lastNewsAt = Date.now();
  }
}
