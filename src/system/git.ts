import { execFile } from 'node:child_process';
import { advice } from './advice';
import { systemErrorCode, TracefixError } from './errors';
import { limits } from './limits';

export interface CommittedFile {
  readonly blobId: string;
  readonly size: number;
  readonly isRegular: boolean;
  readonly isExecutable: boolean;
}

export interface Commit {
  /** In full. */
  readonly hash: string;
  readonly subject: string;
}

const mostOutputBytes = 256 * 2 ** 20;

function gitError(error: Error, stderr: string): TracefixError {
  const otherWay = advice('orVerifyDiff');
  if (systemErrorCode(error) === 'ENOENT') {
    return new TracefixError('git-missing', 'Git is not installed, or not on PATH.', `Install it.${otherWay}`);
  }
  if (/not a git repository/i.test(stderr)) {
    const message = 'The project is not in a Git repository, so it has no uncommitted changes.';
    return new TracefixError('git-no-repository', message, `Commit the failing version first.${otherWay}`);
  }
  const message = `Git failed: ${stderr.trim().split('\n')[0] || error.message}.`;
  return new TracefixError('git-failed', message, 'Check that "git status" works in the project.', { cause: error });
}

/** With this git takes no lock, fetches nothing, and reads the repository of the folder that it is given. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    LC_ALL: 'C',
    // Windows would otherwise prefer a git.exe in the project.
    NoDefaultCurrentDirectoryInExePath: '1',
  };
  // A Git hook sets these for its own repository.
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete env[name];
  return env;
}

/** Runs a git command that only reads. Status 1 is how git answers "nothing found". */
function git(root: string, args: readonly string[], input = ''): Promise<Buffer> {
  const env = gitEnvironment();
  const options = { env, encoding: 'buffer', maxBuffer: mostOutputBytes, timeout: limits.runMs } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['-C', root, '-c', 'core.fsmonitor=', ...args], options, (error, stdout, stderr) => {
      if (error && error.code !== 1) reject(gitError(error, stderr.toString()));
      else resolve(stdout);
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

async function gitRecords(root: string, args: readonly string[], input?: string): Promise<string[]> {
  return (await git(root, args, input)).toString().split('\0').slice(0, -1);
}

/** The full hash of the commit that `revision` names. */
export async function resolveCommit(root: string, revision: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`];
  const hash = revision.startsWith('-') ? '' : (await git(root, args)).toString().trim();
  if (/^[\da-f]{40,}$/.test(hash)) return hash;
  if (revision === 'HEAD') {
    const message = 'The repository has no commit to compare the changes with.';
    throw new TracefixError('git-no-commit', message, 'Commit the failing version, then make your change.');
  }
  const nextStep = 'Give one branch, tag or hash. In a shallow clone, fetch it first.';
  throw new TracefixError('git-unknown-revision', `The repository has no commit "${revision}".`, nextStep);
}

/** The files of a commit below `root`, by project path. */
export async function committedFiles(root: string, revision = 'HEAD'): Promise<Map<string, CommittedFile>> {
  const files = new Map<string, CommittedFile>();
  for (const record of await gitRecords(root, ['ls-tree', '-r', '-l', '-z', await resolveCommit(root, revision)])) {
    const tab = record.indexOf('\t');
    const [mode = '', , blobId = '', size] = record.slice(0, tab).split(/ +/);
    const kind = { isRegular: mode.startsWith('100'), isExecutable: mode === '100755' };
    files.set(record.slice(tab + 1), { blobId, size: Number(size), ...kind });
  }
  return files;
}

/** The project paths in which a commit differs from HEAD. */
export function pathsChangedSince(root: string, hash: string): Promise<string[]> {
  const form = ['-r', '-z', '--name-only', '--no-renames', '--relative', '--ignore-submodules=all'];
  return gitRecords(root, ['diff-tree', ...form, hash, 'HEAD']);
}

/** The project paths that are staged, modified, deleted, or untracked and not ignored. */
export async function changedPaths(root: string): Promise<string[]> {
  const prefix = (await git(root, ['rev-parse', '--show-prefix'])).toString().replace(/\n$/, '');
  // Comparing a file runs its filter, and those of Git LFS write into .git.
  const filters = await gitRecords(root, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']);
  const status = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=all'];
  const records = await gitRecords(root, [...filters.flatMap((name) => ['-c', `${name}=`]), ...status, '--', '.']);
  return records.map((record) => record.slice('XY '.length + prefix.length));
}

export async function readBlobs(root: string, files: readonly CommittedFile[]): Promise<Map<string, Buffer>> {
  const output = await git(root, ['cat-file', '--batch'], files.map(({ blobId }) => `${blobId}\n`).join(''));
  let end = -1;
  return new Map(
    files.map(({ blobId, size }) => {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      return [blobId, output.subarray(start, end)];
    }),
  );
}

/** The paths whose line endings Git converts on commit, and those whose content goes through a filter. */
export async function conversions(
  root: string,
  paths: readonly string[],
): Promise<{ endings: Set<string>; filtered: Set<string> }> {
  const autocrlf = /^(?:true|input|yes|on|1)$/im.test((await git(root, ['config', 'core.autocrlf'])).toString());
  const names = ['text', 'eol', 'filter'];
  const input = paths.map((path) => `${path}\0`).join('');
  const fields = await gitRecords(root, ['check-attr', '-z', '--stdin', ...names], input);
  const [endings, filtered] = [new Set<string>(), new Set<string>()];
  for (const [index, path] of paths.entries()) {
    const [text, eol, filter] = names.map((_, place) => fields[(index * names.length + place) * 3 + 2]);
    if (text !== 'unset' && (autocrlf || text !== 'unspecified' || eol !== 'unspecified')) endings.add(path);
    if (filter !== 'unspecified' && filter !== 'unset') filtered.add(path);
  }
  return { endings, filtered };
}

// A repository's config can name programs that show a diff or a signature.
const log = ['--literal-pathspecs', 'log', '--no-show-signature', '--no-ext-diff', '--no-textconv', '--no-color'];

function readCommit(line: string): Commit {
  const space = line.indexOf(' ');
  return { hash: line.slice(0, space), subject: line.slice(space + 1, space + 201) };
}

/** The commits of the current branch that changed these paths, newest first. A merge stands for what it brought in. */
export async function commitsOf(root: string, paths: readonly string[], most: number): Promise<Commit[]> {
  const which = ['--first-parent', '--no-follow', `--max-count=${most}`, await resolveCommit(root, 'HEAD')];
  return (await gitRecords(root, [...log, '-z', '--format=%H %s', ...which, '--', ...paths])).map(readCommit);
}

/** The commits after `from` up to `to`, on any branch, each with the lines that it added to these paths or removed. */
export async function changesBetween(
  root: string,
  [from, to]: readonly [string, string],
  paths: readonly string[],
): Promise<{ commit: Commit; lines: string[] }[]> {
  const form = ['--format=%x00%H %s', '--patch', '--unified=0', '--no-renames', '--no-follow', '--no-merges'];
  const output = await git(root, [...log, ...form, '--max-count=200', `${from}..${to}`, '--', ...paths]);
  return output
    .toString()
    .split('\0')
    .slice(1)
    .map((text) => {
      const [head = '', ...rows] = text.split('\n');
      return { commit: readCommit(head), lines: rows.filter((row) => /^[+-]/.test(row)) };
    });
}

/** A file as a commit has it, however large. Empty if it is not there. */
export async function readCommitted(root: string, revision: string, file: string): Promise<Buffer> {
  const output = await git(root, ['cat-file', '--batch'], `${revision}:./${file}\n`);
  return output.subarray(output.indexOf('\n') + 1);
}
