import * as z from 'zod';
import { TracefixError } from '../system/errors';

/** The part of the editor's Memento that storage needs. */
export interface Storage {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

const formatVersion = 1;
const newerSchema = z.object({ version: z.number().gt(formatVersion) });
const storedSchema = z.object({ version: z.number(), items: z.array(z.unknown()) });

/** A list kept as `{ version, items }`. What this release cannot read is ignored, and is never written over. */
export class StoredList<Item> {
  constructor(
    private readonly storage: Storage,
    private readonly key: string,
    private readonly itemSchema: z.ZodType<Item>,
  ) {}

  read(): Item[] {
    return this.split().known;
  }

  async update(change: (items: Item[]) => Item[]): Promise<void> {
    const { known, unknown, newer } = this.split();
    if (newer) {
      throw new TracefixError(
        'newer-format',
        `A newer Tracefix saved this workspace's ${this.key}.`,
        'Update Tracefix to change them.',
      );
    }
    await this.storage.update(this.key, { version: formatVersion, items: [...unknown, ...change(known)] });
  }

  private split(): { known: Item[]; unknown: unknown[]; newer: boolean } {
    const value = this.storage.get(this.key);
    const newer = newerSchema.safeParse(value).success;
    const known: Item[] = [];
    const unknown: unknown[] = [];
    for (const item of newer ? [] : (storedSchema.safeParse(value).data?.items ?? [])) {
      const parsed = this.itemSchema.safeParse(item);
      if (parsed.success) known.push(parsed.data);
      else unknown.push(item);
    }
    return { known, unknown, newer };
  }
}
