import { existsSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, TestRunner } from 'vitest';
import { startCodeServer } from '../../../scripts/code-server';
import { repositoryRoot } from '../../../scripts/commands';
import { codeServerMissing, findCodeServer } from '../../../scripts/tools/code-server';
import { vsixPath } from '../../../scripts/vsix';
import { openBrowser } from './browser';
import { listenForDriver } from './driver';
import { makeProfile } from './profile';
import { pickFile, runCommand } from './quick-input';
import { terminalActions } from './terminal';
import { waitFor } from './waiting';

export interface EditorOptions {
  folder: string;
  /** User settings. The provider is `none` unless they name another. */
  settings?: Record<string, unknown>;
  /** Added to the environment of the extension host and of terminals. */
  env?: NodeJS.ProcessEnv;
  /** False opens the folder in Restricted Mode. */
  trusted?: boolean;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

/**
 * A real workbench with the packaged extension installed and active. Opened inside a test, it closes with that test,
 * leaving a screenshot if the test failed. Opened in `beforeAll`, it needs `close()` in `afterAll`.
 */
export async function openEditor({ folder, settings, env, trusted = true }: EditorOptions) {
  const vsix = path.resolve(process.env.TRACEFIX_VSIX ?? vsixPath);
  if (!existsSync(vsix)) throw new Error(`${vsix} does not exist. Run "npm run package" first.`);
  const command = findCodeServer();
  if (!command) throw codeServerMissing();

  const cleanups: (() => unknown)[] = [];
  async function close() {
    const cleanup = cleanups.pop();
    if (!cleanup) return;
    try {
      await cleanup();
    } finally {
      await close();
    }
  }
  const test = TestRunner.getCurrentTest();
  if (test) onTestFinished(close);

  try {
    const profile = makeProfile(['driver', 'debugpy', 'notebook'], settings);
    cleanups.push(profile.remove);
    const socketPath = path.join(profile.folder, 'driver');
    const driver = await listenForDriver(socketPath);
    cleanups.push(driver.close);
    const server = await startCodeServer({
      command,
      profile: profile.folder,
      env: { ...process.env, ...profile.env, TRACEFIX_TEST_DRIVER: socketPath, ...env },
      vsix,
      trusted,
    });
    cleanups.push(() => server.stop());
    const { page, close: closeBrowser } = await openBrowser();
    cleanups.push(closeBrowser);

    /** Saves the window as .test-output/NAME.png, and gives that path. */
    async function screenshot(name: string) {
      const file = path.join(repositoryRoot, '.test-output', `${name.replace(/[^\w.-]+/g, '-').slice(0, 120)}.png`);
      await page.screenshot({ path: file });
      return file;
    }
    if (test) {
      onTestFinished(async ({ task }) => {
        if (task.result?.state === 'fail' && !page.isClosed()) await screenshot(`failed-${task.name}`);
      });
    }
    await driver.waitForNewHost(() => page.goto(server.urlFor(folder).href));

    return {
      page,
      /** The page inside Tracefix's webview, once the view is shown. */
      panel: page
        .frameLocator('iframe.webview.ready[src*="extensionId=tracefix.tracefix"]')
        .frameLocator('#active-frame'),
      ...terminalActions(page, driver),
      runCommand: (title: string) => runCommand(page, title),
      /** `name` is relative to the folder. */
      async openFile(name: string) {
        const file = path.resolve(folder, name);
        await pickFile(page, file);
        await waitFor(`${name} to open`, async () => (await driver.ask('activeFile')) === file);
        await page.locator('.editor-group-container.active .editor-instance:focus-within').waitFor();
      },
      /** Resolves once the extension sees them. `null` removes a setting, and an unknown name is an error. */
      setSettings: (values: Record<string, unknown>) => driver.ask<void>('setSettings', values),
      reload: () => driver.waitForNewHost(() => runCommand(page, 'Developer: Reload Window')),
      screenshot,
      close,
    };
  } catch (error) {
    if (!test) await close();
    throw error;
  }
}
