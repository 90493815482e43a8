import * as z from 'zod';
import type { SavedInvestigation } from '../../engine/api';
import { headline } from '../../failures';
import type { SavedView } from '../../protocol/views';
import { StoredList, type Storage } from '../stored-list';
import { folderLabel, workspaceRoots } from '../workspace';

const listed = 20;
/** The panel keeps half-typed text under `key`. */
const openSchema = z.object({ id: z.string(), key: z.string() });
type Open = z.infer<typeof openSchema>;

const loadHistory = (): Promise<typeof import('../../engine/api/history')> => import('../../engine/api/history');

/** The workspace's saved investigations, and which of them was open when the window closed. */
export class SavedList {
  views: readonly SavedView[] = [];
  /** Records that are damaged or too new. */
  problems: readonly string[] = [];
  private readonly stored: StoredList<Open>;

  constructor(storage: Storage) {
    this.stored = new StoredList(storage, 'open investigation', openSchema);
  }

  get open(): Open | undefined {
    return this.stored.read()[0];
  }

  async setOpen(open: Open | undefined): Promise<void> {
    if (open || this.open) await this.stored.update(() => (open ? [open] : []));
  }

  /** The command line and other windows write to the same history. */
  async load(): Promise<void> {
    const history = await loadHistory();
    const histories = await Promise.all(workspaceRoots().map((root) => history.listInvestigations(root, listed)));
    const records = histories.flatMap(({ investigations }) => investigations);
    records.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    this.views = await Promise.all(
      records.map(async (record) => savedView({ ...record, standing: await history.standingOf(record) })),
    );
    this.problems = [...new Set(histories.flatMap(({ problems }) => problems))];
  }

  async read(id: string): Promise<SavedInvestigation> {
    return (await loadHistory()).loadInvestigation(id);
  }

  async delete(id: string): Promise<void> {
    await (await loadHistory()).deleteInvestigation(id);
    await this.load();
  }
}

function savedView({ id, root, failure, outcome, standing, isInterrupted, updatedAt }: SavedInvestigation): SavedView {
  return {
    id,
    headline: headline(failure),
    folder: folderLabel(root),
    outcome,
    standing,
    isInterrupted,
    savedAt: updatedAt,
  };
}
