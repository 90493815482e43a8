import { byteOrderMark, encodeText } from '../files/encoding';
import type { FileState } from '../files/source';
import { sourcePath, stateAfter, stateBefore } from './changes';
import { blobId, formatDelta, formatLiteral } from './git-binary';
import { lineChanges, splitLines, type LineChange } from './lines';
import type { FileChange, Patch } from './patch';

const contextLines = 3;

/** The lines, counted from 0, that a diff must not quote. */
export type HiddenLines = Readonly<Record<'before' | 'after', ReadonlySet<number>>>;

function holdsAny(hidden: ReadonlySet<number>, start: number, end: number): boolean {
  for (let line = start; line < end; line++) if (hidden.has(line)) return true;
  return false;
}

/** How many lines, from `line` on and going by `step`, may serve as context. */
function reach(hidden: ReadonlySet<number>, line: number, step: 1 | -1): number {
  let count = 0;
  while (count < contextLines && !hidden.has(line + count * step)) count++;
  return count;
}

function quotePath(path: string): string {
  return /["\\]/.test(path) ? `"${path.replace(/["\\]/g, '\\$&')}"` : path;
}

function gitMode(mode = 0): string {
  return mode & 0o100 ? '100755' : '100644';
}

function formatHunks(before: string, after: string, hidden: ReadonlySet<number>): string {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const groups: LineChange[][] = [];
  for (const change of lineChanges(oldLines, newLines)) {
    const group = groups.at(-1);
    const end = group?.at(-1)?.end ?? 0;
    if (group && change.start - end <= 2 * contextLines && !holdsAny(hidden, end, change.start)) group.push(change);
    else groups.push([change]);
  }
  const marked = (sign: string, lines: string[]): string =>
    lines.map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n')).join('');
  const range = (start: number, count: number): string =>
    count === 1 ? `${start + 1}` : `${count === 0 ? start : start + 1},${count}`;
  let shift = 0;
  const hunks = groups.map((group) => {
    const first = group[0]?.start ?? 0;
    const below = reach(hidden, group.at(-1)?.end ?? 0, 1);
    // `patch` takes a hunk with less context below than above for one at the file's end.
    const start = Math.max(0, first - Math.min(reach(hidden, first - 1, -1), Math.max(below, 1)));
    const newStart = start + shift;
    let body = '';
    let next = start;
    for (const change of group) {
      body += marked(' ', oldLines.slice(next, change.start));
      body += marked('-', oldLines.slice(change.start, change.end));
      body += marked('+', newLines.slice(change.newStart, change.newEnd));
      next = change.end;
      shift = change.newEnd - change.end;
    }
    const end = Math.min(oldLines.length, next + below);
    body += marked(' ', oldLines.slice(next, end));
    return `@@ -${range(start, end - start)} +${range(newStart, end + shift - newStart)} @@\n${body}`;
  });
  return hunks.join('');
}

function formatHeader(change: FileChange): string {
  const [from, to] = [sourcePath(change), change.path];
  const [oldMode, newMode] = [gitMode(change.mode), gitMode(change.newMode ?? change.mode)];
  let header = `diff --git ${quotePath(`a/${from}`)} ${quotePath(`b/${to}`)}\n`;
  if (change.before === null) header += `new file mode ${newMode}\n`;
  else if (change.after === null) header += `deleted file mode ${oldMode}\n`;
  else if (oldMode !== newMode) header += `old mode ${oldMode}\nnew mode ${newMode}\n`;
  if (from !== to) header += `rename from ${quotePath(from)}\nrename to ${quotePath(to)}\n`;
  return header;
}

function withFileNames(change: FileChange, hunks: string): string {
  // The tab tells other tools where a name with spaces ends.
  const name = (path: string): string => quotePath(path) + (path.includes(' ') ? '\t' : '');
  const from = change.before === null ? '/dev/null' : name(`a/${sourcePath(change)}`);
  const to = change.after === null ? '/dev/null' : name(`b/${change.path}`);
  return hunks && `--- ${from}\n+++ ${to}\n${hunks}`;
}

/** Git wants a line of context below each change that does not end the file, and at least one old line in a hunk. */
function needsHiddenLine({ before, after }: FileChange, hidden: HiddenLines): boolean {
  const oldLines = splitLines(before ?? '');
  return lineChanges(oldLines, splitLines(after ?? '')).some(
    ({ start, end, newStart, newEnd }) =>
      holdsAny(hidden.before, Math.min(start, oldLines.length - 1), end + 1) ||
      holdsAny(hidden.after, newStart, newEnd),
  );
}

function formatBinary(before: Buffer | null, after: Buffer | null, hasSecrets: boolean): string {
  const hunks =
    hasSecrets && before && after?.length
      ? [formatDelta(before, after)]
      : (hasSecrets ? [after] : [after, before]).map((bytes) => formatLiteral(bytes ?? Buffer.alloc(0)));
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n${hunks.join('')}`;
}

function formatContent(change: FileChange, hidden: HiddenLines): string {
  const states = [stateBefore(change), stateAfter(change)];
  if (change.before === change.after && !change.newEncoding) return '';
  const [before = null, after = null] = states.map(
    (state) => state && encodeText(change.path, state.text, state.encoding),
  );
  const hasSecrets = hidden.before.size + hidden.after.size > 0;
  if (hasSecrets && needsHiddenLine(change, hidden)) return formatBinary(before, after, true);
  const isUtf8 = (state: FileState | null): boolean => !state || state.encoding.startsWith('utf8');
  if (states.every(isUtf8)) {
    const [from = '', to = ''] = states.map(
      (state) => (state?.encoding === 'utf8-bom' ? byteOrderMark : '') + (state?.text ?? ''),
    );
    return withFileNames(change, formatHunks(from, to, hidden.before));
  }
  const hunks = formatHunks(before?.toString('latin1') ?? '', after?.toString('latin1') ?? '', hidden.before);
  if (!/[\x80-\xff]/.test(hunks) && !hunks.includes('\0')) return withFileNames(change, hunks);
  // Other bytes would not survive in a string, so they travel in git's binary form.
  return formatBinary(before, after, hasSecrets);
}

/** A diff that, saved as UTF-8, `git apply` accepts against the file's real bytes. */
export function formatChange(change: FileChange, hidden: HiddenLines): string {
  return formatHeader(change) + formatContent(change, hidden);
}

/** `hidden` lines are left out of the context. */
export function formatReadableChange(change: FileChange, hidden: ReadonlySet<number>): string {
  return formatHeader(change) + withFileNames(change, formatHunks(change.before ?? '', change.after ?? '', hidden));
}

/** A diff of the decoded texts, for people and models. It never holds a binary patch or a BOM. */
export function formatReadableDiff(patch: Patch): string {
  return patch.changes.map((change) => formatReadableChange(change, new Set())).join('');
}
