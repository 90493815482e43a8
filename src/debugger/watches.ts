import { TracefixError } from '../system/errors';
import { unknownId } from './errors';
import type { PausedProgram, WatchExpression } from './port';

const mostWatches = 50;
const watchMs = 2000;

/** The expressions that are evaluated at every pause. */
export class Watches {
  private readonly watches = new Map<string, WatchExpression>();
  /** A pause where the expression is out of scope does not wipe what it last was. */
  private readonly lastValues = new Map<string, string>();
  private readonly endless = new Set<string>();
  private lastId = 0;

  constructor(private readonly program: PausedProgram) {}

  async add(expression: string): Promise<WatchExpression> {
    if (this.watches.size >= mostWatches)
      throw new TracefixError('limit', `A session can have ${mostWatches} watches.`, 'Remove one first.');
    const watch = { id: `watch-${++this.lastId}`, expression, value: null, type: null, changed: false };
    this.watches.set(watch.id, watch);
    return this.evaluate(watch);
  }

  /** By its id, or by its expression. */
  remove(id: string): void {
    const named = this.list().find(({ expression }) => expression === id);
    if (!this.watches.delete(id) && !this.watches.delete(named?.id ?? ''))
      throw unknownId('watch', id, this.watches.keys());
  }

  list(): WatchExpression[] {
    return [...this.watches.values()];
  }

  async refresh(): Promise<void> {
    for (const watch of this.list()) if (!this.endless.has(watch.id)) await this.evaluate(watch);
  }

  private async evaluate({ id, expression }: WatchExpression): Promise<WatchExpression> {
    let watch: WatchExpression;
    try {
      const { value, type } = await this.program.evaluate(expression, watchMs);
      const oldValue = this.lastValues.get(id);
      const changed = oldValue !== undefined && oldValue !== value;
      this.lastValues.set(id, value);
      watch = { id, expression, value, type, changed, ...(changed && { oldValue }) };
    } catch (error) {
      if (!(error instanceof TracefixError)) throw error;
      if (error.code === 'evaluation-timed-out') this.endless.add(id);
      watch = { id, expression, value: null, type: null, changed: false, error: error.message };
    }
    if (this.watches.has(id)) this.watches.set(id, watch);
    return watch;
  }
}
