import { isUtf8 } from 'node:buffer';
import {
  byteOrderMark,
  canEncode,
  encodeText,
  settleEncoding,
  unknownEncoding,
  unknownEncodingError,
  type DecodedText,
} from '../files/encoding';
import { decodeFile, type FileState } from '../files/source';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { applyHunks, mismatchError } from './apply-hunks';
import { resolveDiffPaths } from './diff-paths';
import { Draft, existingFileError, missingFileError } from './draft';
import { applyBinaryHunk, blobId } from './git-binary';
import { splitLines } from './lines';
import { parseDiff, type FileDiff } from './parse-diff';
import { malformedDiffError } from './parse-hunk';
import type { Patch } from './patch';

const outdatedError = (path: string): TracefixError =>
  mismatchError(`${path} is not the file that the diff was made from.`);

/** For a binary patch, or hunks that are not UTF-8 and so must be in the file's own encoding. */
function patchBytes({ to, binary, oldBlobId = '', hunks, converted }: FileDiff, bytes: Buffer): Buffer {
  if (!binary) return Buffer.from(applyHunks(to, bytes.toString('latin1'), hunks, converted), 'latin1');
  const actualId = blobId(bytes, oldBlobId.length > 40 ? 'sha256' : 'sha1');
  if (/[^0]/.test(oldBlobId) && !actualId.startsWith(oldBlobId)) throw outdatedError(to);
  try {
    return applyBinaryHunk(bytes, binary);
  } catch {
    throw malformedDiffError(`The binary patch of ${to} is damaged, or larger than a source file may be.`);
  }
}

function patchContentAsBytes(file: FileDiff, state: FileState): DecodedText {
  const bytes = patchBytes(file, encodeText(file.to, state.text, state.encoding));
  const content = settleEncoding(decodeFile(file.to, bytes), state.encoding);
  const spoilsUtf8 = state.encoding.startsWith('utf8') && content.encoding === unknownEncoding;
  if (file.binary || state.text === '' || !spoilsUtf8) return content;
  throw new TracefixError(
    'patch-encoding',
    `${file.to} is UTF-8, but the diff holds text in another encoding, which it does not name.`,
    'Save the diff as UTF-8.',
  );
}

/** In a file of unknown encoding only ASCII can be compared, so a diff's line stands for the one line that shares that. */
function lineFinder(path: string, text: string): (line: string) => string {
  const asciiOf = (line: string): string => line.trimEnd().replace(/\P{ASCII}+/gu, '\0');
  const lines = splitLines(text);
  return (line) => {
    if (canEncode(line, unknownEncoding)) return line;
    const ascii = asciiOf(line);
    const [found, other] = new Set(lines.filter((each) => asciiOf(each) === ascii));
    if (found !== undefined && other === undefined) return found;
    throw unknownEncodingError(path, "the diff's lines with other characters cannot be found in it");
  };
}

function patchContent(file: FileDiff, state: FileState): DecodedText {
  const isText = file.hunks.every(({ lines }) => lines.every(({ text }) => isUtf8(Buffer.from(text, 'latin1'))));
  if (file.binary || !isText) return patchContentAsBytes(file, state);
  const findLine = state.encoding === unknownEncoding ? lineFinder(file.to, state.text) : undefined;
  const hunks = file.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map(({ sign, text: bytes }) => {
      const text = Buffer.from(bytes, 'latin1').toString();
      return { sign, text: findLine && sign !== '+' ? findLine(text) : text };
    }),
  }));
  // git quotes a BOM as part of the first line, and may add or remove it. Other authors leave it out.
  const quotesMark = hunks[0]?.lines.find(({ sign }) => sign !== '+')?.text.startsWith(byteOrderMark) ?? false;
  const text = applyHunks(file.to, (quotesMark ? byteOrderMark : '') + state.text, hunks, file.converted);
  const hasMark = text.startsWith(byteOrderMark);
  const setsMark = hasMark !== quotesMark && state.encoding.startsWith('utf8');
  return { text: text.slice(hasMark ? 1 : 0), encoding: setsMark ? (hasMark ? 'utf8-bom' : 'utf8') : state.encoding };
}

/** git knows only whether a file is executable. The other bits stay as they are. */
function patchMode({ newMode }: FileDiff, mode: number | undefined): number | undefined {
  if (newMode === undefined) return mode;
  if (!(parseInt(newMode, 8) & 0o100)) return mode === undefined ? undefined : mode & ~0o111;
  return mode === undefined ? 0o755 : mode | ((mode & 0o444) >> 2);
}

/** Without git's headers, a new file shows only by this. */
function hasNoOldLines({ kind, hunks }: FileDiff): boolean {
  const onlyAdds = hunks.length > 0 && hunks.every(({ lines }) => lines.every(({ sign }) => sign === '+'));
  return kind === 'edit' && onlyAdds && !hunks[0]?.start;
}

async function applyFileDiff(draft: Draft, file: FileDiff): Promise<void> {
  const source = await draft.open(file.from);
  const isNew = file.kind === 'create' || (!source.after && hasNoOldLines(file));
  if (isNew && source.after) throw existingFileError(file.to);
  // git describes a copy against the source as it was before the diff.
  const state = file.kind === 'copy' ? (source.before ?? source.after) : source.after;
  if (!isNew && !state) throw missingFileError(file.from);
  const content = patchContent(file, state ?? { text: '', encoding: 'utf8' });
  if (file.kind === 'delete') {
    // `git diff --irreversible-delete` gives no lines to compare.
    if (content.text !== '' && file.hunks.length > 0) throw outdatedError(file.from);
    await draft.remove(file.from);
    return;
  }
  const target = file.kind === 'rename' ? await draft.rename(file.from, file.to) : await draft.open(file.to);
  if (file.kind === 'copy' && target.after) throw existingFileError(file.to);
  target.after = { ...content, mode: patchMode(file, state?.mode) };
}

/**
 * A patch from anyone's unified diff. Its paths are tried first from `folder`, a project path, and then from the root.
 * Its syntax is not judged: running it does that.
 */
export async function patchFromDiff(
  project: Project,
  diff: string | Uint8Array,
  options: { readonly folder?: string } = {},
): Promise<Patch> {
  const draft = new Draft(project);
  for (const file of await resolveDiffPaths(project, parseDiff(diff), options.folder ?? '')) {
    await applyFileDiff(draft, file);
  }
  return draft.toPatch();
}
