// Old commits run with today's packages, so no run can show that an upgrade is the cause. The lock files' history can.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { PackageLookup } from '../../languages/support';
import { decode } from '../../system/decode';
import { commitsOf, committedFiles, readCommitted, type Commit } from '../../system/git';

export interface VersionChange {
  readonly from: string;
  readonly to: string;
  /** The project path of the file that names them. */
  readonly file: string;
  /** Null for work that is not committed. */
  readonly commit: Commit | null;
}

const mostFiles = 6;
const mostCommits = 20;
/** An upgrade further back than this many commits is no news. */
const recentCommits = 100;

/** The latest change of a package's version, in the files at or above `near`. It throws outside a repository. */
export async function findVersionChange(
  root: string,
  { versionFiles, pinnedVersion }: PackageLookup,
  name: string,
  near: string,
): Promise<VersionChange | undefined> {
  const isAbove = (file: string): boolean =>
    `./${near}`.startsWith(`${path.posix.dirname(`./${file.replace(/requirements\/(?=[^/]+$)/, '')}`)}/`);
  const committed = [...(await committedFiles(root)).keys()];
  const files = new Set(versionFiles.flatMap((kind) => committed.filter((file) => kind.test(file) && isAbove(file))));
  for (const file of [...files].slice(0, mostFiles)) {
    const to = await pinnedVersion(file, await readFile(path.join(root, file)).then(decode, () => ''), name);
    let newer: Commit | null = null;
    for (const commit of to ? await commitsOf(root, [file], mostCommits) : []) {
      const from = await pinnedVersion(file, decode(await readCommitted(root, commit.hash, file)), name);
      if (!from || !to) break;
      if (from !== to) return (await isRecent(root, newer)) ? { from, to, file, commit: newer } : undefined;
      newer = commit;
    }
  }
  return undefined;
}

async function isRecent(root: string, commit: Commit | null): Promise<boolean> {
  return !commit || (await commitsOf(root, ['.'], recentCommits)).some(({ hash }) => hash === commit.hash);
}
