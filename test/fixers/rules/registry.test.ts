import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { changeRules, codeRules, environmentRules } from '../../../src/fixers/rules/registry';

const ids = [...codeRules, ...changeRules, ...environmentRules].map(({ id }) => id);

test('no two rules share an id', () => {
  expect([...new Set(ids)]).toEqual(ids);
});

test('the docs list every rule', () => {
  const text = readFileSync(path.join(__dirname, '../../../docs/rules.md'), 'utf8');
  expect(ids.filter((id) => !text.includes(`\`${id}\``))).toEqual([]);
});
