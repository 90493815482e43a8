import { parsePatch, structuredPatch, type StructuredPatch } from 'diff';
import type { FileChange, Patch } from '../../patch/patch';
import { startsDeclaration } from '../../protocol/declarations';
import type { DiffLine, FileView, HunkView } from '../../protocol/views';

/** The native diff editor shows the rest. */
const shownLines = 5000;
const diffTimeoutMs = 1000;
const longestLead = 200;

export function describeFiles(patch: Patch, editedTests: readonly string[] = []): FileView[] {
  return patch.changes.map((change) => ({
    path: change.path,
    status: statusOf(change),
    editedTest: editedTests.includes(change.path),
    ...hunksOf(change),
  }));
}

/** For a saved diff that no longer applies, and so has no patch. */
export function describeDiff(diff: string): FileView[] {
  return parsePatch(diff).map((file) => {
    const name = file.newFileName === '/dev/null' ? file.oldFileName : file.newFileName;
    return { path: name?.replace(/^[ab]\//, '') ?? '', status: null, editedTest: false, ...numberHunks(file, []) };
  });
}

function statusOf({ before, after, renamedFrom }: FileChange): string | null {
  if (renamedFrom) return `renamed from ${renamedFrom}`;
  return before === null ? 'new' : after === null ? 'deleted' : null;
}

function hunksOf(change: FileChange): Pick<FileView, 'hunks' | 'cut'> {
  const options = { context: 3, timeout: diffTimeoutMs };
  const diff = structuredPatch('', '', change.before ?? '', change.after ?? '', '', '', options);
  return diff ? numberHunks(diff, (change.before ?? '').split(/\r?\n/)) : { hunks: [], cut: true };
}

function numberHunks(diff: StructuredPatch, source: readonly string[]): Pick<FileView, 'hunks' | 'cut'> {
  const hunks: HunkView[] = [];
  let room = shownLines;
  for (const hunk of diff.hunks) {
    let { oldStart: before, newStart: after } = hunk;
    const lines: DiffLine[] = [];
    for (const line of hunk.lines) {
      if (line.startsWith('\\')) continue;
      const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'context';
      lines.push({ kind, before, after, text: line.slice(1).replace(/\r$/, '') });
      if (kind !== 'added') before++;
      if (kind !== 'removed') after++;
    }
    hunks.push({ lead: leadOf(source, hunk.oldStart - 1), lines: lines.slice(0, room) });
    room -= lines.length;
    if (room <= 0) return { hunks, cut: room < 0 || hunks.length < diff.hunks.length };
  }
  return { hunks, cut: false };
}

/** Without a declaration or the file's start in reach, the lines above would mislead as often as help. */
function leadOf(source: readonly string[], start: number): string {
  const above = source.slice(Math.max(0, start - longestLead), start);
  const from = above.findLastIndex(startsDeclaration);
  return from < 0 && start > longestLead ? '' : above.slice(Math.max(0, from)).join('\n');
}
