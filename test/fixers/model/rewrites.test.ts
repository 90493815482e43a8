import { expect, test } from 'vitest';
import { Codebase } from '../../../src/context/code/codebase';
import { readRewrites } from '../../../src/fixers/model/rewrites';
import { createModel } from '../../../src/providers';
import { createRedactor } from '../../../src/system/redaction';
import { analysis, investigateShop, rightLine, unsure } from '../../engine/shop';
import { makeFolder } from '../../support/folders';
import { scriptedModel } from '../../support/model';

const block = (code: string) => `\`\`\`\n${code}\n\`\`\`\n`;

async function editsOf(files: Record<string, string>, reply: string) {
  const codebase = new Codebase({ root: makeFolder(files), overlay: new Map() }, new AbortController().signal);
  return readRewrites(reply, Object.keys(files), codebase, await createRedactor({}));
}

test('a small model is asked for the function, even when it is unsure', async () => {
  const rewritten = block(
    `def total(subtotal, coupon):\n    percent = COUPONS[coupon]\n${rightLine}\n\nprint(total(1, "A"))`,
  );
  const { result, requests } = await investigateShop([unsure, rewritten], { server: { contextTokens: 8192 } });
  expect(requests[1]!.text).toContain('whole corrected function');
  expect([result.outcome, result.patch!.changes[0]!.after]).toEqual(['verified', expect.not.stringContaining('print')]);
});

test('a method keeps its depth, and a quoted old version is passed over', async () => {
  const old = 'def size(self):\n    return 0';
  const reply = block(old) + block('def size(self):\n    return 1');
  expect(await editsOf({ 'a.py': 'class A:\n    def size(self):\n        return 0\n' }, reply)).toMatchObject([
    { replace: '    def size(self):\n        return 1' },
  ]);
});

test('an exported arrow function is found by its name', async () => {
  const edits = await editsOf(
    { 'a.js': 'exports.one = () => {\n  return 0;\n};\n' },
    block('exports.one = () => {\n  return 1;\n};'),
  );
  expect(edits).toMatchObject([{ path: 'a.js', replace: 'exports.one = () => {\n  return 1;\n};' }]);
});

test('a name that two functions have changes neither', async () => {
  const files = { 'a.py': 'def size():\n    return 0\n', 'b.py': 'def size():\n    return 2\n' };
  expect(await editsOf(files, block('def size():\n    return 1'))).toEqual([]);
});

test('a model with few parameters tries afresh after a refuted patch, and its new words are the cause', async () => {
  const total = (line: string) => block(`def total(subtotal, coupon):\n    percent = COUPONS[coupon]\n${line}`);
  const replies = [analysis, total('    return subtotal - percent'), `Divide by 100.\n${total(rightLine)}`];
  const { url, requests } = await scriptedModel(replies, { parameterCount: 3e9 });
  const model = createModel({ provider: 'ollama', baseUrl: url, model: 'scripted' });
  const { result } = await investigateShop([], { ports: { model } });
  expect([result.outcome, result.diagnosis!.rootCause]).toEqual(['verified', 'Divide by 100.']);
  expect(requests.map(({ body }) => body.options.temperature)).toEqual([0.2, 0.2, 0.8]);
  expect(requests[1]!.text).toContain('The bug is in `total`.');
  expect(requests[2]!.text).toContain('was tried and did not work');
  expect(requests[2]!.text).not.toMatch(/subtotal - percent|The discount is wrong/);
});

test('a constant is replaced, and the variable of a usage example is not', async () => {
  const files = { 'a.py': 'RATE = 20\nprice = 5\n\ndef tax():\n    return price * RATE\n' };
  expect(await editsOf(files, block('RATE = 0.2\nprice = 7\n\ndef tax():\n    return price * RATE'))).toMatchObject([
    { search: 'RATE = 20', replace: 'RATE = 0.2' },
  ]);
});
