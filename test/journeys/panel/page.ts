import path from 'node:path';
import type { Page } from 'playwright-core';
import { repositoryRoot } from '../../../scripts/commands';
import type { ViewMessage } from '../../../src/protocol/messages';
import type { PanelState } from '../../../src/protocol/views';
import variables from './theme-variables.json';

/** The body classes of the editor's four default themes, in the order of the columns of theme-variables.json. */
export const themes = {
  dark: 'vscode-dark',
  light: 'vscode-light',
  contrast: 'vscode-high-contrast',
  'contrast-light': 'vscode-high-contrast-light vscode-high-contrast',
};
export type Theme = keyof typeof themes;

// No request leaves the browser: the page's route answers them all.
const origin = 'https://panel.invalid';
/** With the rules of the editor's own webview style sheet that reach the panel. */
const html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Tracefix</title>
<style>
body { margin: 0; font: var(--vscode-font-size) var(--vscode-font-family); }
code { color: var(--vscode-textPreformat-foreground); border-radius: 4px; }
</style><link rel="stylesheet" href="main.css"></head><body><main id="app"></main>
<script>
window.sent = [];
window.acquireVsCodeApi = () => ({
  postMessage: (message) => sent.push(message),
  getState: () => JSON.parse(sessionStorage.state ?? 'null'),
  setState: (state) => (sessionStorage.state = JSON.stringify(state)),
});
</script><script src="main.js"></script></body></html>`;

/** The built webview in a plain page, with the test in the host's place. */
export async function openPanel(page: Page) {
  await page.route(`${origin}/*`, (route) => {
    const name = new URL(route.request().url()).pathname.slice(1);
    if (name) return route.fulfill({ path: path.join(repositoryRoot, 'dist/webview', name) });
    return route.fulfill({ contentType: 'text/html', body: html });
  });
  const painted = 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))';
  const panel = {
    /** With `keep`, what the page had stored is still there, as after a reload of the window. */
    async load({ keep = false } = {}) {
      if (!keep && page.url().startsWith(origin)) await page.evaluate('sessionStorage.clear()');
      await page.goto(origin);
      await panel.setTheme('dark');
    },
    async setTheme(theme: Theme) {
      const column = Object.keys(themes).indexOf(theme);
      const style = Object.entries(variables)
        .flatMap(([name, values]) => (values[column] ? [`${name}: ${values[column]}`] : []))
        .join(';');
      await page.evaluate(`document.documentElement.style = ${JSON.stringify(style)}`);
      await page.evaluate(`document.body.className = '${themes[theme]}'`);
    },
    async show(state: PanelState) {
      const message = `new MessageEvent('message', { origin, data: ${JSON.stringify({ kind: 'state', state })} })`;
      await page.evaluate(`dispatchEvent(${message}); document.fonts.ready.then(() => ${painted})`);
    },
    lastSent: () => page.evaluate<ViewMessage>('sent.at(-1)'),
    /** What axe-core rates serious or critical, of all its rules or only of `rules`. */
    async violations(rules?: string[]) {
      if (!(await page.evaluate('"axe" in window')))
        await page.addScriptTag({ path: require.resolve('axe-core/axe.min.js') });
      const options = JSON.stringify({ runOnly: rules, resultTypes: ['violations'] });
      type Violation = { id: string; impact: string; nodes: { html: string; failureSummary: string }[] };
      const found = await page.evaluate<Violation[]>(`axe.run(${options}).then((result) => result.violations)`);
      return found
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    },
  };
  return panel;
}
