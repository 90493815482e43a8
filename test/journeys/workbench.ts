import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from 'vitest';
import { openEditor, type Editor, type EditorOptions } from '../support/editor';
import { stepTimeoutMs } from '../support/editor/waiting';
import { writeFiles, type Files } from '../support/folders';
import { startScriptedModel, type ScriptedModel } from '../support/scripted-model';

interface Setup extends Omit<EditorOptions, 'folder'> {
  files: Files;
  /** Connects the scripted model. Without it the provider is `none`. */
  provider?: 'ollama' | 'openai';
  prepare?: (folder: string, model: ScriptedModel) => void;
}

/** One editor for all the journeys of a file, with the steps that they share. */
export function useWorkbench({ files, provider, prepare, settings, ...options }: Setup) {
  const parent = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-journey-'));
  const folder = path.join(parent, 'shop');
  const bench = {
    folder,
    editor: undefined as unknown as Editor,
    model: undefined as unknown as ScriptedModel,
    read: (name: string) => readFileSync(path.join(folder, name), 'utf8'),
    write: (more: Files) => writeFiles(folder, more),
    /** For files that would change or slow down the other journeys' runs. */
    writeForThisJourney(more: Files) {
      writeFiles(folder, more);
      onTestFinished(() => Object.keys(more).forEach((name) => rmSync(path.join(folder, name))));
    },
    textOf: (selector: string) => async () =>
      (await bench.editor.page.locator(selector).allInnerTexts()).join('\n').replaceAll('\u00a0', ' '),
    button: (name: string | RegExp) => bench.editor.panel.getByRole('button', { name, exact: true }),
    click: (name: string | RegExp) => bench.button(name).first().click(),
    panelText: () => bench.editor.panel.locator('#app').innerText(),
    sees: (text: string | RegExp) => expect.poll(bench.panelText).toMatch(text),
    statusItem: () => bench.editor.page.locator('.statusbar-item[id="tracefix.tracefix.tracefix.failures"]'),
    captured: (count: number) =>
      expect.poll(() => bench.statusItem().allInnerTexts()).toEqual([expect.stringContaining(`${count} failure`)]),
    showPanel: () => bench.editor.runCommand('Focus on Tracefix View'),
    /** Waits until the work has ended, and gives the verdict's text. */
    async verdict() {
      // On a slow machine, the verifier spends up to 45 s on repeats if any file of the project uses chance or threads.
      const timeout = stepTimeoutMs + 45_000;
      const verdict = bench.editor.panel.getByRole('status', { name: 'Verdict' });
      await verdict.waitFor({ timeout });
      await bench.editor.panel.getByRole('region', { name: 'Progress' }).waitFor({ state: 'detached', timeout });
      return verdict.innerText();
    },
    async debugLatest() {
      await bench.editor.runCommand('Tracefix: Debug with AI');
      await bench.editor.panel.getByRole('article', { name: 'Investigation' }).waitFor();
    },
    async chooseFromMenu(name: string) {
      const item = bench.editor.page.getByRole('menuitem', { name, exact: true });
      await item.hover();
      // A menu ignores clicks for a moment after it opens.
      await bench.editor.page.waitForTimeout(400);
      await item.click();
    },
    async rightClickTerminal(name: string) {
      await bench.editor.page.locator('.terminal-wrapper.active .xterm-screen').first().click({ button: 'right' });
      await bench.chooseFromMenu(name);
    },
    pick: (text: string | RegExp) =>
      bench.editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click(),
    async answer(prompt: string | RegExp, text: string) {
      const box = bench.editor.page
        .locator('.quick-input-widget', { hasText: prompt })
        .locator('.quick-input-box input');
      await box.fill(text);
      await box.press('Enter');
    },
  };

  beforeAll(async () => {
    mkdirSync(folder);
    writeFiles(folder, files);
    bench.model = await startScriptedModel();
    prepare?.(folder, bench.model);
    const connection = provider && {
      'tracefix.provider': provider,
      'tracefix.baseUrl': bench.model.url,
      'tracefix.model': 'scripted',
    };
    // The test runner sets NODE_ENV, under which Express prints no errors, and VITEST, under which no request is recorded.
    const env = { NODE_ENV: undefined, VITEST: undefined };
    bench.editor = await openEditor({ folder, settings: { ...connection, ...settings }, env, ...options });
    await bench.showPanel();
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') {
      await bench.editor.screenshot(`failed-${task.name}`);
      // A server that it left running would fail the next journey too.
      await bench.editor.runCommand('Terminal: Kill All Terminals');
    }
    const clear = bench.editor.page.locator('.sidebar').getByRole('button', { name: 'Clear Failures' });
    if (!(await clear.isVisible())) await bench.showPanel();
    await clear.click();
    await bench.statusItem().filter({ hasText: 'failure' }).waitFor({ state: 'hidden' });
    for (const name of [/Failures \(\d+\)/, 'Dismiss this notice', 'Cancel']) {
      if (await bench.button(name).isVisible()) {
        await bench.click(name);
        await bench.button(name).waitFor({ state: 'detached' });
      }
    }
    bench.model.reset();
  });
  afterAll(async () => {
    await bench.editor?.close();
    await bench.model?.close();
    rmSync(parent, { recursive: true, force: true });
  });
  return bench;
}
