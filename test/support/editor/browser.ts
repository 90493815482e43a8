import { chromium } from 'playwright-core';
import { findChromium } from '../../../scripts/tools/chromium';
import { stepTimeoutMs } from './waiting';

/** Headless Chromium, able to reach only loopback. It ends with this process at the latest. */
export async function openBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found. "npm test" installs it, or set TRACEFIX_CHROMIUM.');
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1'],
  });
  try {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(stepTimeoutMs);
    return { page: await context.newPage(), close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
