import { structuredPatch } from 'diff';
import type { FileChange, Patch } from '../../patch/patch';
import type { DiffLine, FileView } from '../../protocol/messages';

/** The native diff editor shows the rest. */
const shownLines = 400;
const diffTimeoutMs = 500;

export function describeFiles(patch: Patch, editedTests: readonly string[]): FileView[] {
  return patch.changes.map((change) => ({
    path: change.path,
    status: statusOf(change),
    editedTest: editedTests.includes(change.path),
    lines: diffLines(change),
  }));
}

function statusOf({ before, after, renamedFrom }: FileChange): string | null {
  if (renamedFrom) return `renamed from ${renamedFrom}`;
  return before === null ? 'new' : after === null ? 'deleted' : null;
}

function diffLines({ before, after }: FileChange): DiffLine[] {
  const tooLong: DiffLine = { kind: 'gap', number: null, text: 'Open the diff editor to see the rest.' };
  const diff = structuredPatch('', '', before ?? '', after ?? '', '', '', { context: 3, timeout: diffTimeoutMs });
  if (!diff) return [tooLong];
  const lines: DiffLine[] = [];
  for (const hunk of diff.hunks) {
    if (lines.length > 0) lines.push({ kind: 'gap', number: null, text: '⋯' });
    let { oldStart: oldNumber, newStart: newNumber } = hunk;
    for (const line of hunk.lines) {
      const text = line.slice(1).replace(/\r$/, '');
      if (line.startsWith('+')) lines.push({ kind: 'added', number: newNumber++, text });
      else if (line.startsWith('-')) lines.push({ kind: 'removed', number: oldNumber++, text });
      else if (line.startsWith(' ')) {
        lines.push({ kind: 'context', number: newNumber++, text });
        oldNumber++;
      }
    }
  }
  return lines.length > shownLines ? [...lines.slice(0, shownLines), tooLong] : lines;
}
