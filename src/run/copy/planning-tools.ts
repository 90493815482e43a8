import type { FolderItem } from '../../system/files';
import type { Slices } from '../../system/slices';
import type { Entry, FolderEntry } from './entries';

/** What the planner lends to the code that plans a special folder. */
export interface PlanningTools {
  readonly root: string;
  readonly slices: Slices;
  folder(source: string): Promise<FolderEntry>;
  file(source: string): Entry | undefined;
  link(source: string): Promise<Entry | undefined>;
  share(folder: string): Promise<Entry | undefined>;
  neighbour(source: string, item: FolderItem): Promise<Entry | undefined>;
}
