import type { Failure, Frame } from '../../failures/failure';
import { pathWithin } from '../../system/project';
import type { ChangedFile } from './changed-file';
import type { Node } from './syntax/node';
import { isStatement } from './syntax/kinds';
import { lastWord } from './words';

/** A place in a changed file through which a failure passed, in the text before the patch. */
export interface Site {
  readonly file: ChangedFile;
  readonly line: number;
  /** Absent in a language with no grammar. */
  readonly statement: Node | undefined;
  /** No frame of the user's code lies deeper. */
  readonly innermost: boolean;
  /** The function that this frame was calling, where the next frame names one. */
  readonly callee: string | undefined;
}

/** The user's frames of each traceback that a failure holds, with the frame that follows each. */
export function userCalls(failure: Failure): { frame: Frame; next: Frame | undefined; innermost: boolean }[] {
  const located = failure.frames.length === 0 && failure.location ? [{ ...failure.location, library: false }] : [];
  return [failure.frames, located, ...failure.causes.map((cause) => cause.frames)].flatMap((frames) => {
    const last = frames.findLastIndex((frame) => !frame.library);
    return frames.flatMap((frame, index) =>
      frame.library ? [] : [{ frame, next: frames[index + 1], innermost: index === last }],
    );
  });
}

/** Whether a path as printed, perhaps on another machine or from another folder, can be this project path. */
function mayNameFile(root: string, printed: string, file: string): boolean {
  const posix = printed.replaceAll('\\', '/').replace(/^(\.\.?\/)+/, '');
  const exact = printed.startsWith(root) ? pathWithin(root, printed) : undefined;
  if (exact !== undefined) return exact === file;
  const tail = (text: string): string => text.split('/').slice(-2).join('/');
  return `/${posix}`.endsWith(`/${file}`) || file.endsWith(`/${posix}`) || tail(posix) === tail(file);
}

function lineOf(file: ChangedFile, frame: Frame, later: boolean): number {
  const { lines } = file.before;
  const source = frame.source?.trim();
  if (source && lines[frame.line - 1]?.trim() === source) return frame.line;
  const quoted = lines.flatMap((line, index) => (source && line.trim() === source ? [index + 1] : []));
  const nearest = quoted.sort((a, b) => Math.abs(a - frame.line) - Math.abs(b - frame.line))[0];
  if (nearest !== undefined || !later) return nearest ?? frame.line;
  // A later failure was printed by partly patched code, whose lines had already moved.
  const hunk = file.hunks.findLast(
    (candidate) => candidate.newEnd < frame.line && candidate.newEnd > candidate.newStart,
  );
  return hunk ? frame.line - hunk.newEnd + hunk.end : frame.line;
}

function statementAt(file: ChangedFile, line: number, column: number | undefined): Node | undefined {
  const spanning = file.before.nodes.filter((node) => node.line <= line && line <= node.endLine && isStatement(node));
  const lineStart = file.before.lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const offset = lineStart + (column ?? 0) - 1;
  const atColumn = spanning.findLast((node) => column !== undefined && node.start <= offset && offset < node.end);
  return atColumn && atColumn.endLine - atColumn.line <= (spanning.at(-1)?.endLine ?? 0) - (spanning.at(-1)?.line ?? 0)
    ? atColumn
    : spanning.at(-1);
}

/** `failures[0]` ran on the unpatched code and the rest on partly patched code. */
export function findSites(
  root: string,
  files: readonly ChangedFile[],
  failures: readonly Failure[],
  firstIsLater: boolean,
): Site[] {
  const seen = new Set<string>();
  return failures.flatMap((failure, index) =>
    userCalls(failure).flatMap(({ frame, next, innermost }) =>
      files.flatMap((file) => {
        const key = [file.path, frame.file, frame.line, frame.column, innermost, index].join();
        if (seen.has(key) || !mayNameFile(root, frame.file, file.oldPath)) return [];
        seen.add(key);
        const line = lineOf(file, frame, firstIsLater || index > 0);
        if (line > file.before.lines.length) return [];
        const callee = next?.function && !next.function.includes('<') ? lastWord(next.function) : undefined;
        return [{ file, line, statement: statementAt(file, line, frame.column), innermost, callee }];
      }),
    ),
  );
}
