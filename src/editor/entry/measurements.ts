import path from 'node:path';
import * as vscode from 'vscode';
import { makeFailure } from '../../failures';
import { describeCommand } from '../../system/recipe';
import type { TerminalCapture } from '../capture/terminals';
import type { Capture } from '../inbox/capture';
import { commandKeyOf, isChore } from '../recipes/command-key';
import { terminalRerun, type TerminalRun } from '../recipes/terminal';
import { typedRecipe } from '../recipes/typed';
import type { Measure } from '../review/measure';
import { activeRoot, projectPathOf, requireTrust, rootHolding } from '../workspace';

const titles: Readonly<Record<Measure, { command: string; result: string }>> = {
  hang: { command: 'Find a Hang', result: 'Where it is stuck' },
  cpu: { command: 'Profile CPU', result: 'CPU profile' },
  memory: { command: 'Profile Memory', result: 'Memory profile' },
};
const launchers: Readonly<Record<string, string>> = { '.py': 'python', '.js': 'node', '.mjs': 'node', '.cjs': 'node' };

interface CommandItem extends vscode.QuickPickItem {
  readonly line: string;
  readonly ran?: { readonly run: TerminalRun; readonly terminal: vscode.Terminal };
}

/** Asks which command to measure. Undefined when the user declines. */
export async function captureToMeasure(kind: Measure, terminals: TerminalCapture): Promise<Capture | undefined> {
  requireTrust();
  const root = activeRoot();
  const picked = await pickOrType(titles[kind].command, candidates(root, terminals));
  if (!picked) return undefined;
  const { line, ran } = picked;
  const cwd = ran?.run.cwd ?? root;
  const language = /\bpy(?:thon|test)?[\d.]*\b/.test(line) ? 'python' : 'unknown';
  const failure = makeFailure({ language, type: null, message: titles[kind].result });
  const rerun: Capture['rerun'] = async () => {
    if (terminals.isRunning(commandKeyOf(cwd, line))) {
      const reason = 'That command is still running, and Tracefix never starts a second copy. Stop it with Ctrl+C.';
      return { recipe: null, reason };
    }
    return ran
      ? terminalRerun({ ...ran.run, interrupted: false }, failure, false)
      : { recipe: await typedRecipe(line, cwd) };
  };
  return { failure, source: ran ? 'terminal' : 'text', label: line, cwd, terminal: ran?.terminal, rerun };
}

function candidates(root: string, terminals: TerminalCapture): CommandItem[] {
  const recent = terminals.recent
    .filter(({ run }) => run.cwd && rootHolding(run.cwd) && !isChore(run.label))
    .map((ran) => ({
      label: ran.run.label,
      line: ran.run.label,
      description: path.relative(root, ran.run.cwd ?? ''),
      ran,
    }));
  const uri = vscode.window.activeTextEditor?.document.uri;
  const file = uri && projectPathOf(root, uri);
  const launcher = file && launchers[path.extname(file)];
  const line = launcher && describeCommand({ kind: 'argv', argv: [launcher, file] });
  if (!line || recent.some((known) => known.line === line)) return recent;
  return [...recent, { label: line, line, description: 'the open file' }];
}

function pickOrType(title: string, offered: readonly CommandItem[]): Promise<CommandItem | undefined> {
  const pick = vscode.window.createQuickPick<CommandItem>();
  Object.assign(pick, { title, items: offered, ignoreFocusOut: true });
  pick.placeholder = 'Pick or type the command. It runs once in your project, as from a terminal.';
  pick.onDidChangeValue((value) => {
    const line = value.trim();
    const isNew = line !== '' && offered.every((known) => known.line !== line);
    pick.items = isNew ? [{ label: line, line, alwaysShow: true }, ...offered] : offered;
  });
  return new Promise<CommandItem | undefined>((resolve) => {
    pick.onDidAccept(() => {
      // Enter can come before the list has caught up with the typing.
      const line = pick.value.trim();
      const [selected] = pick.selectedItems;
      const isCurrent = selected && offered.includes(selected) && selected.line.includes(line);
      resolve(isCurrent ? selected : line ? { label: line, line } : undefined);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}
