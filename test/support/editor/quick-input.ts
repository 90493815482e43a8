import type { Page } from 'playwright-core';
import { errors } from 'playwright-core';
import { waitFor } from './waiting';

function escapeRegExp(text: string) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Whether a wait on the page ended in time. */
function inTime(wait: Promise<unknown>) {
  return wait.then(
    () => true,
    (error: unknown) => {
      if (error instanceof errors.TimeoutError) return false;
      throw error;
    },
  );
}

/** Types `query` into Quick Open, and clicks the first row with this label. */
async function pick(page: Page, query: string, label: RegExp) {
  const widget = page.locator('.quick-input-widget');
  const row = widget.locator('.monaco-list-row', { has: page.locator('.label-name', { hasText: label }) }).first();
  // The list closes when something else takes the focus, and does not show what was registered after it opened.
  await waitFor(`"${query}" to be offered`, async () => {
    await page.keyboard.press('F1');
    const input = widget.locator('.quick-input-box input');
    const isOffered = await inTime(input.fill(query, { timeout: 5000 }).then(() => row.waitFor({ timeout: 5000 })));
    // One step with no time limit. A click that timed out may still have run its command, and must not be repeated.
    return (
      isOffered &&
      row.evaluateAll(([shown]: { offsetParent: unknown; click(): void }[]) => {
        if (!shown?.offsetParent) return false;
        shown.click();
        return true;
      })
    );
  });
}

/** Runs a command from the palette. `title` is the whole title, with or without its category. */
export async function runCommand(page: Page, title: string) {
  await pick(page, `>${title}`, new RegExp(`^([^:]+: )?${escapeRegExp(title)}$`));
}

/** Opens a file by its absolute path, which needs no search. */
export async function pickFile(page: Page, file: string) {
  await pick(page, file, new RegExp(`^${escapeRegExp(file.slice(file.lastIndexOf('/') + 1))}$`));
}
