// Runs the docs' blocks as they are written, but on free ports. git.test.ts runs the stop hook and the CI step.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '../../scripts/tools/chromium';
import { django, express, fastapi, freePort, makeApp, postOrder } from '../servers/apps';
import { makeFolder } from '../support/folders';
import { change, commit } from '../support/repository';
import { docsBlocks, withTracefix } from './docs-blocks';

const recipes = (heading: string) => docsBlocks('docs/recipes.md', heading, 'sh');
const onPort = (block: string, port: number) => block.replace(/\b(3000|5173|8000)\b/g, String(port));
const manifest = (scripts: object, more = {}) => JSON.stringify({ name: 'shop', scripts, ...more });

function start(cwd: string, block: string, env = {}) {
  const child = spawn('sh', ['-c', block], { cwd, env: { ...withTracefix(), ...env }, detached: true });
  child.stdin.end();
  const run = { printed: '', ended: once(child, 'close'), interrupt: () => process.kill(-child.pid!, 'SIGINT') };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (run.printed += chunk));
  return run;
}

async function expectVerified(cwd: string, block: string, fixedLine: string, env = {}) {
  const run = start(cwd, block, env);
  await run.ended;
  expect(run.printed).toMatch(/^Verified/m);
  expect(run.printed).toContain(fixedLine);
  return run.printed;
}

const pythonTest = 'from cart import double\n\n\ndef test_double():\n    assert double(2) == 4\n';
const python = (result: string) => `def double(price):\n    total = price * 2\n    return ${result}\n`;
const doubling = '(price) => {\n  const total = price * 2;\n  return totl;\n};\n';

test("the README's examples end in a verified fix for a test and for a 500", async () => {
  const clone = path.join(makeFolder(), 'clone');
  cpSync(path.join(__dirname, '../../examples'), path.join(clone, 'examples'), { recursive: true });
  const [block] = docsBlocks('README.md', 'Fix a failing test and a 500', 'sh');
  const printed = await expectVerified(clone, block!, 'cartTotal(lines).toFixed', { PORT: String(await freePort()) });
  expect(printed.match(/^Verified/gm)).toHaveLength(2);
});

test('pytest', async () => {
  const root = makeFolder({ 'cart.py': python('totl'), 'test_cart.py': pythonTest });
  await expectVerified(root, recipes('pytest')[0]!, '+    return total');
});

test('Vitest', async () => {
  const files = {
    'package.json': manifest({ test: 'vitest run' }, { type: 'module' }),
    'cart.js': `export const double = ${doubling}`,
    'cart.test.js': `import { expect, test } from 'vitest';
import { double } from './cart.js';

test('double', () => expect(double(2)).toBe(4));
`,
  };
  await expectVerified(makeApp({ files }), recipes('Vitest')[0]!, '+  return total;');
});

test('Django, whose fix is then applied from the history', async () => {
  const [root, port] = [makeApp(django), await freePort()];
  const server = start(root, onPort(recipes('Django or FastAPI')[0]!, port));
  onTestFinished(async () => {
    server.interrupt();
    await server.ended;
  });
  expect((await postOrder(port)).status).toBe(500);
  const apply = await vi.waitFor(() => /tracefix history apply [\w-]+(?=\W)/.exec(server.printed)![0], 100_000);
  expect(server.printed).toMatch(/^Verified/m);
  await start(root, apply).ended;
  expect(readFileSync(path.join(root, django.source), 'utf8')).toContain('{"total": total}');
});

test('FastAPI', async () => {
  const block = onPort(recipes('Django or FastAPI')[1]!, await freePort());
  await expectVerified(makeApp(fastapi), block, '{"total": total}');
});

test('Express', async () => {
  const port = await freePort();
  const files = { ...express.files, 'package.json': manifest({ dev: `node --watch server.js ${port}` }) };
  await expectVerified(makeApp({ files }), onPort(recipes('Express or Vite')[0]!, port), '{ total: total }');
});

test('Vite', async () => {
  const port = await freePort();
  const files = {
    'package.json': manifest({ dev: `vite --port ${port}` }, { type: 'module' }),
    'index.html': '<body><script type="module" src="/main.js"></script></body>\n',
    'main.js': `const double = ${doubling}document.body.append(double(2));\n`,
  };
  const block = onPort(recipes('Express or Vite')[1]!, port);
  await expectVerified(makeApp({ files }), block, '+  return total;', { TRACEFIX_BROWSER: findChromium() });
});

test('a monorepo, with the bug in another package', async () => {
  const root = makeFolder({
    'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
    'packages/prices/package.json': JSON.stringify({ name: 'prices' }),
    'packages/prices/index.js': `exports.double = ${doubling}`,
    'packages/shop/package.json': manifest({ test: 'node --test' }, { dependencies: { prices: '*' } }),
    'packages/shop/shop.test.js':
      "require('node:test')('double', () => require('node:assert').equal(require('prices').double(2), 4));\n",
  });
  mkdirSync(path.join(root, 'node_modules'));
  symlinkSync('../packages/prices', path.join(root, 'node_modules/prices'));
  await expectVerified(root, recipes('A monorepo')[0]!, 'b/packages/prices/index.js');
});

test("an agent's uncommitted fix", async () => {
  const root = makeFolder();
  commit(root, 'Start', { 'cart.py': python('price') });
  change(root, { 'cart.py': python('total'), 'test_cart.py': pythonTest });
  await expectVerified(root, recipes('Beside a coding agent')[0]!, 'double(2)');
});
