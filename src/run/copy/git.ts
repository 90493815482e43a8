import path from 'node:path';
import { textOrEmpty } from '../../files/read';
import { listFolder } from '../../system/files';
import { folderEntry, type CopyEntry } from './entries';
import type { Planner } from './planner';

/**
 * A repository of the copy's own, for programs that ask Git for a version or a file list. It borrows the original's
 * objects to read, and has no hooks or remotes. The `.git` file of a submodule or worktree leads to the user's
 * repository, so it is left out.
 */
export async function planGit(planner: Planner, source: string): Promise<CopyEntry | undefined> {
  const listing = listFolder(source);
  if (!listing.some(({ name }) => name === 'objects')) return undefined;
  const config = await textOrEmpty(path.join(source, 'config'));
  const format = /^\s*objectformat\s*=\s*sha256/im.test(config)
    ? '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n'
    : '';
  const alternates: CopyEntry = { kind: 'text', text: `${path.join(source, 'objects')}\n` };
  const planned = folderEntry([
    ['config', { kind: 'text', text: format }],
    ['objects', folderEntry([['info', folderEntry([['alternates', alternates]])]])],
    ['refs', await planner.folder(path.join(source, 'refs'))],
  ]);
  for (const { name } of listing) {
    const entry =
      /^(HEAD|index|packed-refs|shallow|sharedindex\..*)$/.test(name) && planner.file(path.join(source, name));
    if (entry) planned.children.set(name, entry);
  }
  return planned;
}
