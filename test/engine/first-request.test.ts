import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { investigate } from '../../src/engine/api/investigate';
import { parseFailures } from '../../src/failures';
import { primaryFailure } from '../../src/failures/primary-failure';
import { makeFolder, type Files } from '../support/folders';
import { analysisReply } from '../support/scripted-model';
import { connect } from './shop';

const pytest = [path.join(pythonToolsBin, 'python'), '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider'];

async function firstRequest(files: Files, argv: string[]) {
  const root = makeFolder(files);
  const { stdout, stderr } = spawnSync(argv[0], argv.slice(1), { cwd: root, encoding: 'utf8' });
  const failure = primaryFailure(parseFailures(stdout + stderr))!;
  const { model, requests } = await connect([analysisReply({ rootCause: 'Unknown.', userAction: 'Look.' })]);
  const recipe = { command: { kind: 'argv' as const, argv }, cwd: root, env: {} };
  await investigate(
    { project: { root, overlay: new Map() }, recipe, failure },
    { model },
    new AbortController().signal,
  );
  return requests[0].text;
}

test('a failed 500 == 200 comes with the logged exception, its cause and their values', async () => {
  const app = `import logging
from decimal import Decimal
def price(item):
    return Decimal(item["price"])
def total(items):
    try:
        return price(items[0])
    except KeyError as error:
        raise RuntimeError("no total") from error
def get():
    try:
        total([{"cost": 1}, {"price": 2}])
    except RuntimeError:
        logging.exception("Request failed")
        return 500
    return 200
`;
  const tests = 'from app import get\ndef test_get():\n    assert get() == 200\ndef test_more():\n    assert 3 == 4\n';
  const text = await firstRequest({ 'app.py': app, 'test_app.py': tests }, pytest);
  expect(text).toMatch(/An exception in the same output\n```\nRuntimeError: no total[^]*Caused by KeyError: 'price'/);
  expect(text).toContain("total: items = list of 2: {'cost': 1}, {'price': 2}");
  expect(text).toContain("price, at the KeyError that caused it: item = {'cost': 1}");
  expect(text).toContain('test_more: AssertionError: assert 3 == 4');
  expect(text).not.toContain('<class');
});

test('a suspect comes with its calls in the failing test, and a __repr__ that the report called is none', async () => {
  const shop = `class Money:
    def __init__(self, cents):
        self.cents = cents
    def __repr__(self):
        return self.wording()
    def wording(self):
        return f"Money of {self.cents}"
def price(total, coupon, password):
    if coupon:
        return Money(total + coupon)
    return Money(total)
`;
  const tests = `from shop import price
def test_plain():
    assert price(31, 0, None).cents == 31
def test_coupon():
    assert price(9, 2, 4000 + 711).cents == 7
def test_later():
    assert price(32, 0, None).cents == 32
`;
  const text = await firstRequest({ 'shop.py': shop, 'test_shop.py': tests }, pytest);
  expect(text).toContain('Money of 11');
  expect(text).not.toMatch(/def __repr__|def wording/);
  expect(text).toMatch(
    /a call of price: total = 9\n.*coupon = 2\n.*password = .*\n.*result of price = Money \{cents: 11\}/,
  );
  expect(text).not.toMatch(/4711|total = 3[12]/);
});

test('in Node, every failing test is sent, with the calls of the first', async () => {
  const tests = `const { test } = require('node:test');
const assert = require('node:assert');
const { sum } = require('./sum');
test('two', () => assert.strictEqual(sum([1, 2]), 3));
test('none', () => assert.strictEqual(sum([]), 0));
`;
  const sum = 'exports.sum = function (items) {\n  return items.reduce((a, b) => a + b, 1);\n};\n';
  const text = await firstRequest({ 'sum.js': sum, 'sum.test.js': tests }, ['node', '--test']);
  expect(text).toMatch(/Other failing tests\n```\nnone: [^`]*1 !== 0/);
  expect(text).toMatch(/items = \[1, 2\]\n.*result of .*sum = 4/);
  expect(text).not.toContain('items = []');
});
