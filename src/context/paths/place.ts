import type { Frame } from '../../failures/failure';
import type { Project } from '../../system/project';
import { findQuotedLine } from './quoted-line';

/** A frame's position in today's text of a project file. */
export interface FramePlace {
  readonly project: Project;
  readonly path: string;
  readonly line: number;
  readonly column?: number;
  readonly notes: readonly string[];
}

/** Puts a frame into a file, following its quoted line if that has moved. */
export function placeFrame(
  project: Project,
  path: string,
  lines: readonly string[] | undefined,
  frame: Pick<Frame, 'line' | 'column' | 'source'>,
): FramePlace {
  const place = { project, path, line: Math.max(1, frame.line), column: frame.column, notes: [] };
  if (!lines) return place;
  const fit = findQuotedLine(lines, frame.line, frame.source);
  if (fit.kind === 'moved') {
    return { ...place, line: fit.line, notes: [`Line ${frame.line} of ${path} has moved to line ${fit.line}.`] };
  }
  // Syntax errors at the end of input point one past the last line.
  if (fit.kind !== 'gone' && frame.line <= lines.length + 1) return place;
  const note =
    fit.kind === 'gone'
      ? `The line that the failure quotes is gone from ${path} (it was line ${frame.line}). The code has changed since, and the bug may already be fixed.`
      : `The failure names line ${frame.line} of ${path}, which now has ${lines.length} lines. The code has changed since.`;
  return { project, path, line: Math.min(place.line, lines.length), notes: [note] };
}

/** `Cart.total`, `main.(*Cart).Total` and `async Object.total [as sum]` without their qualifiers. */
export function plainFunctionName(printed: string | undefined): string | undefined {
  const name = printed?.slice(0, 500).replace(/ \[as .*|\(\)$|\([^()]*\)$/, '');
  return name?.includes('<') ? undefined : /[\p{L}_$][\p{L}\p{N}_$]*$/u.exec(name ?? '')?.[0];
}
