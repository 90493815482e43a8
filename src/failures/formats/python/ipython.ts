import type { FrameParts } from '../../make-failure';
import type { Format, Lines } from '../format';
import { parseExceptionLine, readChain, readException, type Link } from './chain';
import { notebookCell } from './traceback';

const header = /^\S+ +Traceback \(most recent call last\)$/;
const cellFrame = /^(?:Cell|Input) In ?\[(\d*)\](?:, line (\d+))?(?:, in ([^(]+))?/;
const fileFrame = /^File ([^"].*?):(\d+)(?:, in ([^(]+).*)?$/;
// VS Code names a cell by its notebook and its position.
const editorCellFrame = /^(\S.*\.ipynb Cell \d+)'?(?: line (\d+)| in (?:\d+|([^(]+).*))?$/;
// Before IPython 8 the line number was only in the excerpt.
const oldFrame = /^(\S.*\.pyx?|<ipython-input-\S+>) in ([^(]+)/;
const pointedLine = /^-*> *(\d+)(.*)/;
const excerptLine = /^(?:$|\d|\(\.\.\.|\[\.\.\. skipping|[~^]+$)/;

/** IPython's and Jupyter's tracebacks. A cell is a file of the user's, named `Cell In[3]`. */
export const ipythonTraceback: Format = {
  starts: /(?:In \[\d+\]: +|\.\.\.: +){0,20}(?:Cell|Input) In ?\[|File [^"].*:\d+(?:, in |$)/,
  contains: / Traceback \(most recent call last\)$|\.ipynb Cell \d/,
  read: (lines) => readChain(lines, 0, readLink),
};

function readLink(lines: Lines, from: number): Link | undefined {
  const hasHeader = header.test(lines.at(from) ?? '');
  const frames: FrameParts[] = [];
  let strayLines = 0;
  for (let index = hasHeader ? from + 1 : from; strayLines < 6; index++) {
    const line = lines.at(index)?.replace(/^(?:In \[\d+\]: +|\.\.\.: +)+/, '');
    if (line === undefined || header.test(line)) break;
    const [frame, last] = [parseFrame(line), frames.at(-1)];
    const [, number, source] = pointedLine.exec(line) ?? [];
    if (frame) {
      frames.push(frame);
      strayLines = 0;
    } else if (!last) {
      if (line !== '') break;
    } else if (number) {
      frames[frames.length - 1] = { ...last, line: Number(number), source: source?.trim() };
    } else if (isException(line, lines.at(index - 1), hasHeader)) {
      const link = readException(lines, index);
      return link && { ...link, frames: frames.filter((each) => each.line > 0) };
    } else if (/^\^+$/.test(lines.at(index + 1) ?? '')) {
      frames[frames.length - 1] = { ...last, source: line };
    } else if (!excerptLine.test(line)) strayLines++;
  }
  return undefined;
}

function isException(line: string, lineBefore: string | undefined, hasHeader: boolean): boolean {
  const exception = parseExceptionLine(line);
  return exception !== undefined && (exception.isCertain || (hasHeader && lineBefore === '' && line.includes(':')));
}

function parseFrame(line: string): FrameParts | undefined {
  const cell = cellFrame.exec(line);
  if (cell) return { file: `Cell In[${cell[1]}]`, line: Number(cell[2] ?? 0), function: cell[3] };
  const [, file, number = 0, name] = fileFrame.exec(line) ?? editorCellFrame.exec(line) ?? [];
  if (file) return { file: notebookCell(file) ?? file, line: Number(number), function: name };
  const [, oldFile, oldName] = (excerptLine.test(line) || pointedLine.test(line) ? null : oldFrame.exec(line)) ?? [];
  return oldFile ? { file: notebookCell(oldFile) ?? oldFile, line: 0, function: oldName } : undefined;
}
