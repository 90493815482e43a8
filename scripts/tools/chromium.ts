import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { TracefixError } from '../../src/system/errors';
import { findProgram, run } from '../commands';
import { installSystemPackages } from './system-packages';

/** The browser in TRACEFIX_CHROMIUM, else an installed Chromium or Chrome, else Playwright's download. */
export function findChromium(): string | undefined {
  const chosen = process.env.TRACEFIX_CHROMIUM;
  if (!chosen) {
    const macChrome = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
    return findProgram('chromium', 'chromium-browser', 'google-chrome', macChrome, chromium.executablePath());
  }
  if (existsSync(chosen)) return chosen;
  throw new TracefixError(
    'tool-missing',
    `TRACEFIX_CHROMIUM is "${chosen}", which does not exist.`,
    'Correct or unset it.',
  );
}

export async function installChromium(): Promise<void> {
  if (findChromium()) return;
  try {
    await installSystemPackages(['chromium', 'fonts-dejavu-core'], 'The tests need Chromium.');
  } catch (error) {
    console.log("Chromium is not to be had from the system's packages. Trying Playwright's download.");
    await run('playwright-core', ['install', '--no-shell', 'chromium']).catch(() => {
      throw error;
    });
  }
}
