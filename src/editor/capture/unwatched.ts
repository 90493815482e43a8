import * as z from 'zod';
import { storageKeys } from '../ids';
import { StoredList, type Storage } from '../stored-list';

/** The part of the editor's terminal that tells it again after a reload. */
interface Terminal {
  readonly name: string;
  readonly processId: PromiseLike<number | undefined>;
}

const busySchema = z.object({ processId: z.number() });

/**
 * The editor gives a command's output only to those who were there at its start. So the terminals that are busy are
 * stored, and after a reload they count as unwatched until their next command.
 */
export class UnwatchedTerminals {
  private readonly stored: StoredList<z.infer<typeof busySchema>>;
  private readonly earlier: Set<number | undefined>;
  private readonly busy = new Map<Terminal, number>();
  private readonly unwatched = new Set<Terminal>();
  private readonly listeners = new Set<() => void>();

  constructor(storage: Storage) {
    this.stored = new StoredList(storage, storageKeys.busyTerminals, busySchema);
    this.earlier = new Set(this.stored.read().map(({ processId }) => processId));
    // Those that are still there are stored again when they open.
    void this.save();
  }

  get names(): string[] {
    return [...this.unwatched].map(({ name }) => name);
  }

  has(terminal: Terminal): boolean {
    return this.unwatched.has(terminal);
  }

  onChange(listener: () => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  }

  /** Call for every terminal, since the editor brings them back some time after the reload. */
  async opened(terminal: Terminal): Promise<void> {
    const id = await terminal.processId;
    if (id === undefined || !this.earlier.delete(id)) return;
    this.busy.set(terminal, id);
    this.unwatched.add(terminal);
    this.changed();
    await this.save();
  }

  /** Call when a command starts or ends, and when the terminal closes. */
  async setBusy(terminal: Terminal, isBusy: boolean): Promise<void> {
    const id = await terminal.processId;
    this.earlier.delete(id);
    if (isBusy && id !== undefined) this.busy.set(terminal, id);
    else this.busy.delete(terminal);
    if (this.unwatched.delete(terminal)) this.changed();
    await this.save();
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  private save(): Promise<void> {
    const items = [...this.busy.values()].map((processId) => ({ processId }));
    return this.stored.update(() => items).catch(() => undefined);
  }
}
