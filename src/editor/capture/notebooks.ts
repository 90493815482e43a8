import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { primaryFailure } from '../../failures/primary-failure';
import { cleanText, isInterrupt, makeFailure, parseFailures, type Failure } from '../../failures';
import type { Frame, Language } from '../../failures/failure';
import { parseJson } from '../../system/json';
import { limits } from '../../system/limits';
import { noRerun, type Capture, type Run } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { realPath } from '../real-path';
import { rootHolding, workspaceRoots } from '../workspace';

const errorMime = 'application/vnd.code.notebook.error';
const errorSchema = z.object({
  name: z.string().optional(),
  message: z.string().default(''),
  stack: z.string().optional(),
});
const cellKinds: Readonly<Record<string, { extension: string; language: Language }>> = {
  python: { extension: 'py', language: 'python' },
  javascript: { extension: 'js', language: 'javascript' },
  typescript: { extension: 'ts', language: 'javascript' },
};
const kernelState =
  "A cell depends on its kernel's state, which Tracefix leaves alone, so the patch was not run. Run the cell again to check it.";

/** Lists the error of each cell that fails, and clears it when the cell next gets past it. */
export function cellEnded(inbox: Inbox, cell: vscode.NotebookCell, success: boolean): void {
  const run = { commandKey: cell.document.uri.toString(), muteKey: cell.notebook.uri.toString(), endedAt: Date.now() };
  const capture = success ? undefined : captureCell(cell, run);
  if (capture) inbox.add(capture);
  if (success || (capture && !isInterrupt(capture.failure))) inbox.runSettled(run);
}

function readError(cell: vscode.NotebookCell): z.infer<typeof errorSchema> | undefined {
  const item = cell.outputs.flatMap((output) => output.items).find(({ mime }) => mime === errorMime);
  if (!item || item.data.length > limits.pasteBytes) return undefined;
  return errorSchema.safeParse(parseJson(Buffer.from(item.data).toString())).data;
}

function captureCell(cell: vscode.NotebookCell, run: Run): Capture | undefined {
  const error = readError(cell);
  const { notebook } = cell;
  const name = path.basename(notebook.uri.path);
  const onDisk = notebook.uri.scheme === 'file' && rootHolding(notebook.uri.fsPath) !== undefined;
  const folder = onDisk ? realPath(path.dirname(notebook.uri.fsPath)) : workspaceRoots()[0];
  if (!error || !folder) return undefined;

  // Each code cell stands in the project as a file of its own, which exists only in the overlay.
  const fileOf = (other: vscode.NotebookCell): string =>
    path.join(folder, `${name}.cell-${other.index + 1}.${cellKinds[other.document.languageId]?.extension ?? 'txt'}`);
  const codeCells = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
  const inCell = (frame: Frame): Frame => {
    const order = /^(?:Cell In ?\[|<ipython-input-)(\d+)/.exec(frame.file)?.[1];
    const owner = [cell, ...codeCells].find((other) => String(other.executionSummary?.executionOrder) === order);
    return owner && order ? { ...frame, file: fileOf(owner), library: false } : frame;
  };

  const stack = cleanText(error.stack ?? '');
  const language = cellKinds[cell.document.languageId]?.language ?? 'unknown';
  const printed: Failure =
    primaryFailure(parseFailures(stack)) ??
    makeFailure({ language, type: error.name || null, message: error.message, text: stack || undefined });
  const frames = printed.frames.map(inCell);
  const failure = makeFailure({
    ...printed,
    frames: frames.some((frame) => !frame.library)
      ? frames
      : [{ file: fileOf(cell), line: 1, library: false }, ...frames],
    causes: printed.causes.map((cause) => ({ ...cause, frames: cause.frames.map(inCell) })),
  });
  return {
    failure,
    source: 'notebook',
    label: `${name}, cell ${cell.index + 1}`,
    run,
    cwd: folder,
    cells: new Map(codeCells.map((other) => [fileOf(other), other.document])),
    rerun: noRerun(kernelState),
  };
}
