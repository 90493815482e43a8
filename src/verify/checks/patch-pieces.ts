import { lineChanges, splitLines } from '../../patch/lines';
import type { FileChange, Patch } from '../../patch/patch';
import { wordsOf } from '../masking/words';

/** A part of a patch that can be applied without the rest. A new, deleted or renamed file is one piece. */
export interface PatchPiece {
  readonly change: FileChange;
  /** The lines that it replaces, as a zero-based, half-open range. */
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

const isWhole = ({ before, after, renamedFrom }: FileChange): boolean =>
  before === null || after === null || renamedFrom !== undefined;

/** Whether a line was corrected where it stands: the same depth, and most of its words. */
function isCorrected(old = '', fresh = ''): boolean {
  const [oldWords, freshWords] = [wordsOf(old), new Set(wordsOf(fresh))];
  const kept = oldWords.filter((word) => freshWords.has(word)).length;
  return old.search(/\S/) === fresh.search(/\S/) && kept > 0 && kept * 2 >= Math.max(oldWords.length, freshWords.size);
}

export function splitPatch(patch: Patch): PatchPiece[] {
  return patch.changes.flatMap((change) => {
    const [old, fresh] = [splitLines(change.before ?? ''), splitLines(change.after ?? '')];
    if (isWhole(change)) return [{ change, from: 0, to: old.length, lines: fresh }];
    return lineChanges(old, fresh).flatMap(({ start: from, end: to, newStart, newEnd }) => {
      // Two fixes may stand on neighbouring lines.
      const pieces: PatchPiece[] = [];
      while (from < to && newStart < newEnd && isCorrected(old[from], fresh[newStart])) {
        pieces.push({ change, from, to: ++from, lines: fresh.slice(newStart, ++newStart) });
      }
      const lines = fresh.slice(newStart, newEnd);
      return from < to || lines.length > 0 ? [...pieces, { change, from, to, lines }] : pieces;
    });
  });
}

/** The patch that makes only these pieces. */
export function patchOf(pieces: readonly PatchPiece[]): Patch {
  const changes = [...new Set(pieces.map(({ change }) => change))].map((change) => {
    if (isWhole(change)) return change;
    let lines = splitLines(change.before ?? '');
    for (const piece of pieces.filter((own) => own.change === change).sort((a, b) => b.from - a.from)) {
      lines = lines.slice(0, piece.from).concat(piece.lines, lines.slice(piece.to));
    }
    return { ...change, after: lines.join('') };
  });
  return { changes };
}
