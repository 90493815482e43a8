import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import type { Failure } from '../../failures';
import { TracefixError } from '../../system/errors';
import type { Recipe } from '../../system/recipe';
import type { TerminalCapture } from '../capture/terminals';
import type { Capture, Rerun } from '../inbox/capture';
import type { SeenRequest } from '../recipes/server';
import { terminalRerun } from '../recipes/terminal';
import { readTerminalEnvironment } from '../recipes/terminal-environment';
import { runInOwnTerminal } from './run-with-tracefix';

const stopMs = 15_000;

export interface Restarted {
  readonly recipe: Recipe;
  readonly latestRequest: () => SeenRequest | undefined;
}

/** The user's own servers, in the editor's terminals. */
export class TerminalServers {
  constructor(private readonly terminals: TerminalCapture) {}

  /** How to start the server that has printed this page's port. */
  async serving(page: string, failure: Failure): Promise<Rerun | undefined> {
    const port = URL.canParse(page) && new URL(page).port;
    const run = port ? this.terminals.runOnPort(Number(port)) : undefined;
    return run && terminalRerun({ ...run, interrupted: false }, failure, false);
  }

  /** Stops the capture's server as Ctrl+C does, and starts it again with the probes and that terminal's environment. */
  async restart({ run, terminal }: Capture, given: Recipe): Promise<Restarted> {
    const holder = run && this.terminals.terminalRunning(run.commandKey);
    holder?.sendText('\x03', false);
    for (const endsAt = Date.now() + stopMs; holder && this.terminals.isBusy(holder); await sleep(100)) {
      if (Date.now() > endsAt)
        throw new TracefixError(
          'server-not-stopped',
          'The server did not stop at Ctrl+C.',
          'Stop it, then start it with Run with Tracefix.',
        );
    }
    const env = await this.environmentOf(holder ?? terminal);
    const recipe = env ? { ...given, env, interpreter: undefined } : given;
    const server = runInOwnTerminal(this.terminals, recipe);
    return { recipe, latestRequest: () => server.requestAt() };
  }

  private async environmentOf(terminal: vscode.Terminal | undefined): Promise<Recipe['env'] | undefined> {
    return terminal && readTerminalEnvironment(terminal, this.terminals.isBusy(terminal)).catch(() => undefined);
  }
}
