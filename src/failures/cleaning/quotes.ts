const markers = /^(?:> ?){1,8}/;

/** Takes off Markdown and e-mail quoting. */
export class QuoteStripper {
  private depth = 0;
  private previous = '';

  strip(line: string): string {
    this.previous = this.unquoted(line);
    return this.previous;
  }

  private unquoted(line: string): string {
    const quoting = line.startsWith('>') ? markers.exec(line)?.[0] : undefined;
    const depthBefore = this.depth;
    this.depth = quoting ? quoting.replaceAll(' ', '').length : 0;
    if (!quoting) return line;
    const text = line.slice(quoting.length);
    // pytest points at the failing line with the same character.
    const isInSource = this.previous.startsWith('    ') || text.startsWith('      ');
    const isPointer =
      this.depth > depthBefore && isInSource && /^ {2}(?! *(?:File "|at |Traceback |\+ Exception))/.test(text);
    return isPointer ? `> ${text}` : text;
  }
}
