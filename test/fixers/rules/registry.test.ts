import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { changeRules, codeRules, environmentRules } from '../../../src/fixers/rules/registry';

const ids = [...codeRules, ...changeRules, ...environmentRules].map(({ id }) => id);

test('no two rules share an id', () => {
  expect([...new Set(ids)]).toEqual(ids);
});

test('the docs list every rule', () => {
  const pages = ['rules.md', 'rules-imports.md'].map((page) => path.join(__dirname, '../../../docs', page));
  const text = pages.map((page) => readFileSync(page, 'utf8')).join('\n');
  expect(ids.filter((id) => !text.includes(`\`${id}\``))).toEqual([]);
});
