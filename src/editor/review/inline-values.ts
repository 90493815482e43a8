import * as vscode from 'vscode';
import type { Recording } from '../../failures/recording';
import { lineAfterEdits } from '../lines';
import { uriOf } from '../workspace';
import { describeValues, namedIn } from './value-labels';

interface InlineValue {
  readonly uri: string;
  /** From 1. */
  line: number;
  /** The line as it ran. */
  readonly code: string;
  readonly label: string;
  readonly hover: vscode.MarkdownString;
}

/** Shows the recorded values at the end of each failing line, for as long as that line is the one that ran. */
export class InlineValues implements vscode.Disposable {
  private marks: InlineValue[] = [];
  private readonly decoration = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('editor.inlineValuesForeground'),
      backgroundColor: new vscode.ThemeColor('editor.inlineValuesBackground'),
      margin: '0 0 0 2em',
    },
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.decoration,
    vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
    vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
  );

  constructor(private readonly root: string) {}

  show({ frames, sources }: Recording): void {
    // Of a recursive function's frames, the innermost has the line.
    const byLine = new Map(frames.map((frame) => [`${frame.path}:${frame.line}`, frame]));
    this.marks = [...byLine.values()].flatMap(({ path, line, variables }) => {
      const code = sources[path]?.split(/\r?\n/)[line - 1];
      const named = code ? namedIn(code, variables) : [];
      if (!code || named.length === 0) return [];
      const hover = new vscode.MarkdownString();
      for (const { name, type, preview } of named) hover.appendText(`${name}: ${type} = ${preview}\n`);
      return [{ uri: uriOf(this.root, path).toString(), line, code, label: describeValues(named), hover }];
    });
    this.paint();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const marks = this.marksOf(document);
    for (const mark of marks) mark.line = lineAfterEdits(mark.line, contentChanges);
    if (marks.length > 0) this.paint();
  }

  private marksOf(document: vscode.TextDocument): InlineValue[] {
    return this.marks.filter(({ uri }) => uri === document.uri.toString());
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const options = this.marksOf(document).flatMap(({ line, code, label, hover }) => {
        if (line < 1 || line > document.lineCount || document.lineAt(line - 1).text !== code) return [];
        const { end } = document.lineAt(line - 1).range;
        const renderOptions = { after: { contentText: label } };
        return [{ range: new vscode.Range(end, end), hoverMessage: hover, renderOptions }];
      });
      editor.setDecorations(this.decoration, options);
    }
  }
}
