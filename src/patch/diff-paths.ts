import path from 'node:path';
import type { Project } from '../system/project';
import type { FileDiff } from './parse-diff';
import { exists, normalisePath } from '../files/paths';

type PathReading = (name: string) => string;

// git writes a/ and b/, or with diff.mnemonicPrefix the initial of commit, index, object or work tree.
const gitPrefix = /^[abciow12][\\/]/;

/** The ways to read a diff's names as project paths, likeliest first. */
function readings(root: string, files: readonly FileDiff[], folder: string): PathReading[] {
  const asWritten: PathReading = (name) => name;
  const withoutPrefix: PathReading = (name) => name.replace(/^[^/.][^/]*\//, '');
  const prefixed = files.every(({ from, to }) => gitPrefix.test(from) || gitPrefix.test(to));
  // Equal names on both sides have no prefix: dropping a folder from them could only find the wrong file.
  const twoTrees = files.some(({ from, to }) => from.split('/')[0] !== to.split('/')[0]);
  const unprefixed: PathReading = (name) => name.replace(gitPrefix, '');
  const strips = prefixed ? [unprefixed, asWritten] : twoTrees ? [asWritten, withoutPrefix] : [asWritten];
  // Where the project is a subfolder of its repository, git's names start with the end of the project's own path.
  const rootParts = root.split(path.sep).filter(Boolean);
  const rootEnds = rootParts.map((_, depth) => `${rootParts.slice(depth).join('/')}/`);
  const belowRoot: PathReading = (name) => name.slice(rootEnds.find((end) => name.startsWith(end))?.length ?? 0);
  const inFolder: PathReading = (name) => (/^(?:[\\/]|[a-z]:)/i.test(name) ? name : path.posix.join(folder, name));
  return strips.flatMap((strip) =>
    [inFolder, asWritten, belowRoot].map((place) => (name: string) => place(strip(name))),
  );
}

async function isPresent(project: Project, name: string): Promise<boolean> {
  let file: string;
  try {
    file = normalisePath(project.root, name);
  } catch {
    return false;
  }
  return project.overlay.has(file) ? project.overlay.get(file) !== null : exists(path.join(project.root, file));
}

/** The files with their names read one way, and how many of those that the diff changes are then missing. */
async function readNames(
  project: Project,
  files: readonly FileDiff[],
  reading: PathReading,
  folder: string,
): Promise<{ named: FileDiff[]; missing: number }> {
  const named: FileDiff[] = [];
  const made = new Set<string>();
  const isThere = async (name: string): Promise<boolean> => made.has(name) || isPresent(project, name);
  let missing = 0;
  for (const file of files) {
    const moves = file.kind === 'rename' || file.kind === 'copy';
    let [from, to] = [reading(file.from), reading(file.to)];
    // `diff -u app.py.orig app.py` and `diff -u app.py app.fixed.py` both mean app.py.
    if (!moves && from !== to) {
      const [hasFrom, hasTo] = [await isThere(from), await isThere(to)];
      from = to = hasTo && (!hasFrom || to.length < from.length) ? to : from;
    }
    // A new file proves no reading, except that its name may already start with the working folder.
    if (file.kind === 'create' ? to.startsWith(`${folder}/${folder}/`) : !(await isThere(from))) missing++;
    made.add(to);
    named.push({ ...file, from, to });
  }
  return { named, missing };
}

/** The diff's files with project paths, still unchecked. One reading holds for the whole diff. */
export async function resolveDiffPaths(
  project: Project,
  files: readonly FileDiff[],
  folder: string,
): Promise<FileDiff[]> {
  let best = { named: [...files], missing: Infinity };
  for (const reading of readings(project.root, files, folder)) {
    const candidate = await readNames(project, files, reading, folder);
    if (candidate.missing < best.missing) best = candidate;
    if (best.missing === 0) break;
  }
  return best.named;
}
