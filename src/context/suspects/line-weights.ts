/** A number for each of some lines of some files. Any other line has 0. */
export class LineWeights extends Map<string, Map<number, number>> {
  at(path: string, line: number): number {
    return this.get(path)?.get(line) ?? 0;
  }

  hasAny(path: string, lines: readonly number[]): boolean {
    return lines.some((line) => this.at(path, line) > 0);
  }

  put(path: string, line: number, weight: number): void {
    const lines = this.get(path) ?? new Map<number, number>();
    this.set(path, lines.set(line, weight));
  }

  /** Keeps the greater of the old weight and the new. */
  raise(path: string, line: number, weight: number): void {
    if (weight > this.at(path, line)) this.put(path, line, weight);
  }

  peakOf(path: string): number {
    return [...(this.get(path)?.values() ?? [])].reduce((most, weight) => Math.max(most, weight), 0);
  }

  /** The files, those with the heaviest line first. */
  heaviestFiles(): string[] {
    const peaks = [...this.keys()].map((path) => ({ path, peak: this.peakOf(path) }));
    return peaks.sort((a, b) => b.peak - a.peak).map(({ path }) => path);
  }
}
