import { sourcePath, stateAfter, stateBefore } from './changes';
import { byteOrderMark, encodeText } from './encoding';
import { blobId, formatLiteral } from './git-binary';
import { lineChanges, splitLines, type LineChange } from './lines';
import type { FileChange, Patch } from './patch';
import type { FileState } from './source';

const contextLines = 3;

function quotePath(path: string): string {
  return /["\\]/.test(path) ? `"${path.replace(/["\\]/g, '\\$&')}"` : path;
}

function gitMode(mode = 0): string {
  return mode & 0o100 ? '100755' : '100644';
}

function formatHunks(before: string, after: string): string {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const groups: LineChange[][] = [];
  for (const change of lineChanges(oldLines, newLines)) {
    const group = groups.at(-1);
    if (group && change.start - (group.at(-1)?.end ?? 0) <= 2 * contextLines) group.push(change);
    else groups.push([change]);
  }
  const marked = (sign: string, lines: string[]): string =>
    lines.map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n')).join('');
  const range = (start: number, count: number): string =>
    count === 1 ? `${start + 1}` : `${count === 0 ? start : start + 1},${count}`;
  let shift = 0;
  const hunks = groups.map((group) => {
    const start = Math.max(0, (group[0]?.start ?? 0) - contextLines);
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
    const end = Math.min(oldLines.length, next + contextLines);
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

function formatContent(change: FileChange): string {
  const states = [stateBefore(change), stateAfter(change)];
  if (change.before === change.after && !change.newEncoding) return '';
  const [before = null, after = null] = states.map(
    (state) => state && encodeText(change.path, state.text, state.encoding),
  );
  const isUtf8 = (state: FileState | null): boolean => !state || state.encoding.startsWith('utf8');
  if (states.every(isUtf8)) {
    const [from = '', to = ''] = states.map(
      (state) => (state?.encoding === 'utf8-bom' ? byteOrderMark : '') + (state?.text ?? ''),
    );
    return withFileNames(change, formatHunks(from, to));
  }
  const hunks = formatHunks(before?.toString('latin1') ?? '', after?.toString('latin1') ?? '');
  if (!/[\x80-\xff]/.test(hunks) && !hunks.includes('\0')) return withFileNames(change, hunks);
  // Other bytes would not survive in a string, so they travel in git's binary form.
  const literals = [after, before].map((bytes) => formatLiteral(bytes ?? Buffer.alloc(0))).join('');
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n${literals}`;
}

/** A diff that, saved as UTF-8, `git apply` accepts against the files' real bytes. */
export function formatDiff(patch: Patch): string {
  return patch.changes.map((change) => formatHeader(change) + formatContent(change)).join('');
}

/** A diff of the decoded texts, for people and models. It never holds a binary patch or a BOM. */
export function formatReadableDiff(patch: Patch): string {
  return patch.changes
    .map((change) => formatHeader(change) + withFileNames(change, formatHunks(change.before ?? '', change.after ?? '')))
    .join('');
}
