import { PassThrough } from 'node:stream';
import * as vscode from 'vscode';
import { recipeEnvironment } from '../../system/environment';
import { describeError } from '../../system/errors';
import { withBlockingOutput } from '../../system/probe-loading';
import { runCommand } from '../../system/process';
import { describeCommand, type Recipe } from '../../system/recipe';
import { RecordedServer } from '../capture/recorded-server';
import type { TerminalCapture } from '../capture/terminals';
import { commandKeyOf } from '../recipes/command-key';
import { typedRecipe } from '../recipes/typed';
import { readSetting } from '../settings';
import { activeRoot, requireTrust, uriOf } from '../workspace';

let lastLine = '';

/** Runs a command in a terminal of Tracefix's own, which needs no shell integration. */
export async function runWithTracefix(terminals: TerminalCapture): Promise<void> {
  requireTrust();
  const cwd = activeRoot();
  const typed = await vscode.window.showInputBox({
    title: 'Run with Tracefix',
    prompt: `The command to run in ${cwd}`,
    value: lastLine,
    ignoreFocusOut: true,
  });
  const line = typed?.trim();
  if (!line) return;
  lastLine = line;
  runInOwnTerminal(terminals, await typedRecipe(line, cwd));
}

/** The command starts once its terminal is on show. */
export function runInOwnTerminal(terminals: TerminalCapture, recipe: Recipe): RecordedServer {
  const { cwd } = recipe;
  const line = describeCommand(recipe.command);
  const timeoutSeconds = readSetting('runTimeoutSeconds', uriOf(cwd, ''));
  const recorded = new RecordedServer();
  const { recorder } = recorded;
  const env = withBlockingOutput(recipeEnvironment(recipe), recipe.command);
  const screen = new LineTerminal(async () => {
    const exact = (): Recipe => ({ ...recipe, stdin: screen.entered || undefined, isStdinTyped: true });
    const watch = terminals.watch(terminal, {
      label: line,
      commandKey: commandKeyOf(cwd, line),
      muteKey: line,
      cwd,
      command: recipe.command,
      exact,
      recorded,
    });
    const onOutput = (text: string): void => {
      screen.printOutput(text);
      void watch.output.write(text);
    };
    const options = {
      cwd,
      env: { ...env, ...recorder.variablesFor(env, recipe.command) },
      timeoutMs: timeoutSeconds * 1000,
      hasNoTimeLimit: () => recorder.isServing,
      input: screen.input,
      inPlace: true,
      onOutput,
    };
    screen.print(`> ${line}\n`);
    try {
      const { exitCode, timedOut } = await runCommand(recipe.command, options, screen.stopped.signal);
      screen.print(
        timedOut
          ? `\nStopped after ${timeoutSeconds} s, the limit in tracefix.runTimeoutSeconds.\n`
          : `\nExit status ${exitCode ?? 'none'}.\n`,
      );
      await watch.finish(timedOut ? undefined : (exitCode ?? 1));
    } catch (error) {
      screen.print(`\n${screen.stopped.signal.aborted ? 'Stopped.' : describeError(error)}\n`);
      await watch.finish(undefined);
    } finally {
      await recorder.close();
    }
  });
  const terminal = vscode.window.createTerminal({ name: 'Tracefix', pty: screen });
  terminal.show();
  return recorded;
}

/** Shows a program's output and hands it typed lines. Ctrl+C stops it, and Ctrl+D ends its input. */
class LineTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  private line = '';
  /** The program has no terminal on which to turn the echo off, so its prompt is all that tells of a secret. */
  private isSecret = false;
  readonly onDidWrite = this.written.event;
  readonly input = new PassThrough();
  readonly stopped = new AbortController();
  /** Every line handed over so far. */
  entered = '';

  constructor(private readonly run: () => Promise<void>) {}

  open(): void {
    void this.run();
  }

  close(): void {
    this.stopped.abort();
  }

  print(text: string): void {
    this.written.fire(text.replace(/\r?\n/g, '\r\n'));
  }

  printOutput(text: string): void {
    this.isSecret = /(pass(word|phrase|code)|secret|token|\b(key|pin))\b[^\n]*$/i.test(text.slice(-200));
    this.print(text);
  }

  handleInput(keys: string): void {
    for (const key of keys.startsWith('\x1b') ? '' : keys) {
      if (key === '\x03') this.stopped.abort();
      else if (key === '\x04') this.input.end();
      else if (key === '\x7f') this.erase();
      else if (key === '\r') this.enter();
      else {
        this.line += key;
        if (!this.isSecret) this.print(key);
      }
    }
  }

  private erase(): void {
    if (this.line && !this.isSecret) this.print('\b \b');
    this.line = [...this.line].slice(0, -1).join('');
  }

  private enter(): void {
    if (this.input.writable) this.input.write(`${this.line}\n`);
    this.entered += `${this.line}\n`;
    this.line = '';
    this.print('\n');
  }
}
