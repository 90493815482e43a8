import { createPatch } from 'diff';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '../../scripts/tools/chromium';
import { debug, verifyPatch } from '../../src';
import { tracefix } from '../cli/tracefix';
import { startCounter } from '../run/real-things';
import { makeFolder, snapshotFolder } from '../support/folders';
import { freePort, makeApp } from './apps';

const port = await freePort();

beforeEach(() => {
  vi.stubEnv('TRACEFIX_BROWSER', findChromium());
  onTestFinished(() => void vi.unstubAllEnvs());
});

const react = {
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { dev: 'vite' } }),
  'index.html': '<div id="root"></div><script type="module" src="/src/main.jsx"></script>\n',
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
import { Cart } from './Cart.tsx';

createRoot(document.getElementById('root')).render(<Cart prices={[2, 4]} />);
`,
  'src/Cart.tsx': `interface Props {
  prices: number[];
}

export function Cart({ prices }: Props) {
  const total = prices.reduce((sum, price) => sum + price, 0);
  return <p>Total: {totl}</p>;
}
`,
};

test("fix --page verifies a typo in a React component under Vite, beside the user's server", async () => {
  const [root, own] = [makeApp({ files: react }), await startCounter()];
  const before = snapshotFolder(root);
  const command = ['npm', 'run', 'dev', '--', '--port', String(own.port)];
  const page = `http://localhost:${own.port}/`;
  const { json } = await tracefix(root, ['fix', '--json', '--provider', 'none', '--page', page, '--', ...command]);

  expect(json.outcome, json.reason).toBe('verified');
  expect(json.failure.location).toEqual({ file: `${root}/src/Cart.tsx`, line: 7 });
  expect(json.values.at(-1).variables).toContainEqual(expect.objectContaining({ name: 'total', preview: '6' }));
  expect(json.after.exchange.reply).toEqual({ status: 200, text: 'Total: 6' });
  expect(own.requests).toBe(0);
  expect(snapshotFolder(root)).toEqual(before);
});

/** A page with no build step. */
function site(script: string, head = '') {
  const cwd = makeFolder({ 'index.html': `${head}<body><script src="app.js"></script>\n`, 'app.js': script });
  return { cwd, command: ['python', '-m', 'http.server', `${port}`, '--bind', '127.0.0.1'], page: `localhost:${port}` };
}

test('gathers a rejected promise, and reaches only our server', async () => {
  vi.stubEnv('TRACEFIX_SANDBOX', 'off');
  const other = await startCounter();
  const target = `127.0.0.1:${other.port}`;
  const report = await debug(
    site(`fetch('http://${target}/').catch(() => {});
fetch('/prices.json').then(() => Promise.reject(new RangeError('no prices')));
`),
  );
  expect(report.failure).toMatchObject({ type: 'RangeError', location: { line: 2 } });
  expect(other.requests).toBe(0);
});

test('gathers a failed request, at the line that made it', async () => {
  const { failure } = await debug(site("\nfetch('/prices.json');\n"));
  expect(failure).toMatchObject({ message: 'GET /prices.json failed with status 404', location: { line: 2 } });
});

test('a script from elsewhere is a thing to allow, and its absence no bug', async () => {
  const other = await startCounter();
  const target = `127.0.0.1:${other.port}`;
  const report = await debug(site('Chart.draw();\n', `<script src="http://${target}/chart.js"></script>`));
  expect(report).toMatchObject({ outcome: 'no-fix', failure: null, blocked: [{ kind: 'network', target }] });
  expect(other.requests).toBe(0);
});

test('a handler that silences every error is no fix', async () => {
  const script = 'const total = 6;\ndocument.body.append(totl);\n';
  const patch = createPatch('app.js', script, `window.onerror = () => true;\n${script}`);
  expect(await verifyPatch({ ...site(script), patch })).toMatchObject({
    outcome: 'refuted',
    reason: expect.stringContaining('still raises ReferenceError'),
  });
});

test('an error that needs a click stays unverified, and says so', async () => {
  const page = site('const total = 6;\ndocument.body.onclick = () => alert(totl);\n');
  const error = 'Uncaught ReferenceError: totl is not defined\n    at document.body.onclick (app.js:2:37)';
  const report = await debug({ ...page, error });
  expect(report).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('needs clicks') });
});

test('says what to install when there is no browser', async () => {
  vi.stubEnv('TRACEFIX_BROWSER', '/no/such/browser');
  expect((await debug(site(''))).reason).toContain('Install Google Chrome, Microsoft Edge or Chromium');
});
