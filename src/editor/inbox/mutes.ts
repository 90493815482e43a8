import { createHash } from 'node:crypto';
import * as z from 'zod';
import { causeKey } from '../../failures';
import { StoredList, type Storage } from '../stored-list';
import type { Capture } from './capture';

const muteSchema = z.object({ by: z.enum(['error', 'command']), hash: z.string(), label: z.string() });
export type Mute = z.infer<typeof muteSchema>;

// Messages and command lines can hold secrets, so only their hashes are stored.
function hashOf(by: Mute['by'], { failure, run }: Capture): string | undefined {
  const key = by === 'error' ? causeKey(failure) : run?.muteKey;
  return key === undefined ? undefined : createHash('sha256').update(key).digest('hex');
}

/** The errors and commands that stay out of this workspace's list. */
export class Mutes {
  private readonly stored: StoredList<Mute>;

  constructor(storage: Storage) {
    this.stored = new StoredList(storage, 'mutes', muteSchema);
  }

  list(): readonly Mute[] {
    return this.stored.read();
  }

  covers(capture: Capture): boolean {
    return this.list().some((mute) => mute.hash === hashOf(mute.by, capture));
  }

  /** `label` is stored as it is, so it must hold no secret. */
  async add(by: Mute['by'], capture: Capture, label: string): Promise<void> {
    const hash = hashOf(by, capture);
    if (hash) await this.stored.update((mutes) => [...mutes.filter((mute) => mute.hash !== hash), { by, hash, label }]);
  }

  remove(removed: readonly Mute[]): Promise<void> {
    return this.stored.update((mutes) => mutes.filter((mute) => !removed.some(({ hash }) => hash === mute.hash)));
  }
}
