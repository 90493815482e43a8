import type { Page } from 'playwright-core';
import type { Driver, TerminalState } from './driver';
import { runCommand } from './quick-input';
import { waitFor } from './waiting';

/** Drives the active terminal with the keyboard. */
export function terminalActions(page: Page, driver: Driver) {
  const terminal = page.locator('.terminal-wrapper.active');

  function waitForTerminal(what: string, holds: (state: TerminalState) => boolean) {
    return waitFor(what, async () => {
      const state = await driver.activeTerminal();
      return state && holds(state) ? state : undefined;
    }).catch(async (error: Error) => {
      throw new Error(`${error.message} The terminal shows:\n${await terminalText()}`);
    });
  }

  /** The rows on screen. A wrapped line is several rows, and what has scrolled away is left out. */
  async function terminalText() {
    const rows = await terminal.locator('.xterm-rows > div').allTextContents();
    return rows
      .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
      .join('\n')
      .trimEnd();
  }

  /** Opens a terminal with the default profile and waits for its prompt, with or without shell integration. */
  async function newTerminal() {
    const previous = await driver.activeTerminal();
    await runCommand(page, 'Terminal: Create New Terminal');
    await waitForTerminal('a new terminal', ({ id }) => id !== previous?.id);
    await waitFor('a prompt', terminalText);
  }

  /** Types a line and Enter into the terminal as it is, for a shell with no integration or a program's prompt. */
  async function typeInTerminal(line: string) {
    await driver.ask('focusTerminal');
    await terminal.locator('.xterm.focus').waitFor();
    // The terminal drops inserted text while it thinks that a key is down, as after F1 took its focus away.
    await page.keyboard.press('Shift');
    await page.keyboard.insertText(line);
    await page.keyboard.press('Enter');
  }

  /** Starts a command, such as a server, and does not wait for its end. Opens a terminal if there is none. */
  async function startInTerminal(line: string) {
    if (!(await driver.activeTerminal())) await newTerminal();
    const idle = await waitForTerminal(
      'an idle shell with integration',
      (state) => state.integrated && state.started === state.exitCodes.length,
    );
    await typeInTerminal(line);
    await waitForTerminal(`"${line}" to start`, ({ started }) => started > idle.started);
    return idle.started;
  }

  /** Runs a command to its end and gives its exit status. Opens a terminal if there is none. */
  async function runInTerminal(line: string) {
    const index = await startInTerminal(line);
    const { exitCodes } = await waitForTerminal(`"${line}" to end`, (state) => state.exitCodes.length > index);
    // The page draws a frame after the extension host hears of the end.
    await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
    return exitCodes[index];
  }

  return { newTerminal, runInTerminal, startInTerminal, typeInTerminal, terminalText };
}
