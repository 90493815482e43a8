import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { causeKey, errorLineMatches } from '../../failures';
import type { Notice } from '../../protocol/views';
import { describeUnwatched } from '../../protocol/wording';
import { TracefixError } from '../../system/errors';
import type { TerminalCapture } from '../capture/terminals';
import { entryPointTitle } from '../ids';
import type { Capture } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';

/** The failures that belong to a terminal. A debugger's terminal is known only by its name. */
export function failuresIn(terminal: vscode.Terminal, terminals: TerminalCapture, inbox: Inbox): readonly Capture[] {
  const listed = inbox.entries.map(({ capture }) => capture);
  const isItsDebugger = ({ source, label }: Capture): boolean =>
    source === 'debugger' && (/Debug/.test(terminal.name) || label === `Debug: ${terminal.name}`);
  const debugged = listed.find(isItsDebugger);
  const printed = terminals.failuresOf(terminal);
  const isLatest = ({ failure }: Capture): boolean =>
    printed.length === 0 || printed.some((other) => causeKey(other.failure) === causeKey(failure));
  return debugged && isLatest(debugged) ? [debugged] : printed;
}

export function nothingInTerminal(terminal: vscode.Terminal | undefined, terminals: TerminalCapture): Notice {
  if (terminal && terminals.unwatched.has(terminal))
    return { message: describeUnwatched([terminal.name]), actions: ['paste'] };
  if (!terminal || terminals.canSee(terminal)) {
    return {
      message: 'Tracefix has seen no failure in this terminal. Run the failing command again, or paste its output.',
      actions: ['paste'],
    };
  }
  return {
    message:
      'Tracefix cannot see this terminal, because it has no shell integration. Paste the output, or run the command with Tracefix.',
    actions: ['paste', 'runWithTracefix'],
  };
}

/** The stable API does not give a terminal's selection, so it travels by the clipboard, which is then put back. */
export async function readTerminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const saved = await clipboard.readText();
  const sentinel = randomUUID();
  try {
    await clipboard.writeText(sentinel);
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    const selected = await clipboard.readText();
    if (selected !== sentinel) return selected;
  } finally {
    await clipboard.writeText(saved);
  }
  throw new TracefixError(
    'no-selection',
    'No text is selected in the terminal.',
    'Select the traceback, then try again.',
  );
}

interface FailureLink extends vscode.TerminalLink {
  readonly capture: Capture;
}

/** Links the error line alone: a link over a frame would replace the editor's own link to its file. */
export function linkErrorLines(
  terminals: TerminalCapture,
  inbox: Inbox,
  debug: (capture: Capture) => Promise<void>,
): vscode.Disposable {
  return vscode.window.registerTerminalLinkProvider({
    provideTerminalLinks({ terminal, line }): FailureLink[] {
      const known = [...failuresIn(terminal, terminals, inbox), ...inbox.entries.map((entry) => entry.capture)];
      const capture = known.find(({ failure, origin }) => origin !== 'exit' && errorLineMatches(line, failure));
      if (!capture) return [];
      // A compiler starts its error line with the file, and that part stays the editor's.
      const startIndex = /^\s*(?:\S+[:(]\d+\S*\s+)?/.exec(line)?.[0].length ?? 0;
      return [{ startIndex, length: line.trimEnd().length - startIndex, tooltip: entryPointTitle, capture }];
    },
    handleTerminalLink: (link: FailureLink) => debug(link.capture),
  });
}
