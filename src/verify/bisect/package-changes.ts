// Old commits run with today's packages, so no run can show that an upgrade is the cause. The lock files' history can.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { decode } from '../../system/decode';
import { commitsOf, committedFiles, readCommitted, type Commit } from '../../system/git';
import { escapeRegExp } from '../../system/text';

export interface VersionChange {
  readonly from: string;
  readonly to: string;
  /** The project path of the file that names them. */
  readonly file: string;
  /** Null for work that is not committed. */
  readonly commit: Commit | null;
}

const lockFile =
  /(?:^|\/)(?:(?:poetry|uv|pdm|Pipfile|yarn|bun)\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|pylock\.toml)$/;
const manifest =
  /(?:^|\/)(?:(?:requirements|constraints)[^/]*(?:\/[^/]+)?\.(?:txt|in)|pyproject\.toml|Pipfile|setup\.(?:py|cfg)|package\.json)$/;
const mostFiles = 6;
const mostCommits = 20;
/** An upgrade further back than this many commits is no news. */
const recentCommits = 100;

/** The version that a lock file or a manifest gives a package, or the bound of its range. */
export function pinnedVersion(text: string, name: string): string | undefined {
  // Python takes these three characters for one.
  const own = name
    .split(/[-_.]+/)
    .map(escapeRegExp)
    .join('[-_.]+');
  const version = String.raw`(\d[\w.+!-]{0,40})`;
  const forms = [
    String.raw`^name = "${own}"\r?\nversion = "${version}`,
    String.raw`^\s*"node_modules/${own}": \{[^{}]{0,300}?"version": "${version}`,
    String.raw`^\s*"${own}": \{[^{}]{0,20000}?"version": "=*${version}`,
    String.raw`^"?${own}@.*:\r?\n\s+version:? "?${version}`,
    String.raw`(?:^\s+['"]?/?|\[")${own}@${version}`,
    String.raw`^\s*"?${own}"?\s*[:=]\s*(?:\{[^{}\n]*version = )?"[\^~>=]*${version}`,
    String.raw`(?:^\s*|["'])${own}(?:\[[^\]\n]*\])?\s*\(?(?:===?|~=|>=)\s*${version}`,
  ];
  return forms.map((form) => new RegExp(form, 'im').exec(text)?.[1]).find(Boolean);
}

/** The latest change of a package's version, in the files at or above `near`. It throws outside a repository. */
export async function findVersionChange(root: string, name: string, near: string): Promise<VersionChange | undefined> {
  const isAbove = (file: string): boolean =>
    `./${near}`.startsWith(`${path.posix.dirname(`./${file.replace(/requirements\/(?=[^/]+$)/, '')}`)}/`);
  const committed = [...(await committedFiles(root)).keys()];
  const files = [lockFile, manifest].flatMap((kind) => committed.filter((file) => kind.test(file) && isAbove(file)));
  for (const file of files.slice(0, mostFiles)) {
    const to = pinnedVersion(await readFile(path.join(root, file)).then(decode, () => ''), name);
    let newer: Commit | null = null;
    for (const commit of to ? await commitsOf(root, [file], mostCommits) : []) {
      const from = pinnedVersion(decode(await readCommitted(root, commit.hash, file)), name);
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
