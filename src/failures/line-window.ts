import { limits } from '../system/limits';
import type { Lines } from './formats/format';

export interface Line {
  readonly text: string;
  readonly indent: number;
  readonly opens: boolean;
  readonly isCut: boolean;
  readonly followsLogRecord: boolean;
  /** Its number in the whole input, from 1. */
  readonly order: number;
  /** Characters before it from the same writer. */
  readonly offset: number;
}

const longestReport = { lines: 10_000, characters: limits.terminalBytes } as const;

/** The buffered lines as one parser sees them. It notes when the parser wanted more than there is. */
export class LineWindow implements Lines {
  isStarved = false;
  isCut = false;
  /** The last line that was asked for. */
  furthest = 0;
  private readonly lastOffset: number;

  constructor(
    private readonly buffer: readonly Line[],
    private readonly origin: number,
    private readonly earliest: number,
    readonly section: string,
  ) {
    this.lastOffset = (buffer[origin]?.offset ?? 0) + longestReport.characters;
  }

  at(index: number): string | undefined {
    return this.line(index)?.text;
  }

  indent(index: number): number {
    return this.line(index)?.indent ?? 0;
  }

  opens(index: number): boolean {
    return this.line(index)?.opens ?? false;
  }

  followsLogRecord(index: number): boolean {
    return this.line(index)?.followsLogRecord ?? false;
  }

  isFirst(index: number): boolean {
    return this.line(index)?.order === 1;
  }

  private line(index: number): Line | undefined {
    if (this.origin + index < this.earliest) return undefined;
    const line = this.buffer[this.origin + index];
    if (index >= longestReport.lines || (line && line.offset > this.lastOffset)) {
      this.isCut = true;
      return undefined;
    }
    if (!line) this.isStarved = true;
    if (index > this.furthest) this.furthest = index;
    return line;
  }
}
