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
    return inTime(
      widget
        .locator('.quick-input-box input')
        .fill(query, { timeout: 5000 })
        .then(() => row.click({ timeout: 5000 })),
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
