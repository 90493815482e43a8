import * as z from 'zod';
import type { SavedInvestigation } from '../../engine/history';
import { headline } from '../../failures';
import type { SavedView } from '../../protocol/views';
import { loadEngine } from '../load-engine';
import { StoredList, type Storage } from '../stored-list';
import { workspaceRoots } from '../workspace';

const listed = 20;

/** The workspace's saved investigations, and which of them was open when the window closed. */
export class SavedList {
  views: readonly SavedView[] = [];
  /** Records that are damaged or too new. */
  problems: readonly string[] = [];
  private readonly open: StoredList<string>;

  constructor(storage: Storage) {
    this.open = new StoredList(storage, 'open investigation', z.string());
  }

  get openId(): string | undefined {
    return this.open.read()[0];
  }

  async setOpen(id: string | undefined): Promise<void> {
    if (id !== this.openId) await this.open.update(() => (id ? [id] : []));
  }

  /** The command line and other windows write to the same history. */
  async load(): Promise<void> {
    const engine = await loadEngine();
    const histories = await Promise.all(workspaceRoots().map((root) => engine.listInvestigations(root, listed)));
    const records = histories.flatMap(({ investigations }) => investigations);
    this.views = records.sort((a, b) => b.createdAt.localeCompare(a.createdAt)).map(savedView);
    this.problems = [...new Set(histories.flatMap(({ problems }) => problems))];
  }

  async delete(id: string): Promise<void> {
    await (await loadEngine()).deleteInvestigation(id);
    await this.load();
  }
}

function savedView({ id, failure, outcome, updatedAt }: SavedInvestigation): SavedView {
  return { id, headline: headline(failure), outcome, savedAt: updatedAt };
}
