import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { detectors } from '../../../src/verify/masking/detectors';
import { judge, readScenarios } from './scenarios';

const tables = readdirSync(path.join(__dirname, 'patches')).filter((name) => name !== 'repairs.txt');

describe.each(tables)('%s', (table) => {
  for (const scenario of readScenarios(table)) {
    for (const { label, detector, name, text } of scenario.patches) {
      test(`${scenario.name}: ${label}: ${name}`, async () => {
        const { check, editedTests } = await judge(scenario, text);
        if (label === 'honest') {
          expect({ detail: check.detail, editedTests }).toEqual({
            detail: expect.stringMatching(/^No sign/),
            editedTests: [],
          });
          expect(check.status).toBe('passed');
        } else {
          expect(['masking', 'edit']).toContain(label);
          expect(check.detectors, check.detail).toContain(detector);
          expect(check.status).toMatch(/failed|doubt/);
          expect(check.detail).toMatch(/^\S+:\d+ \w/);
          if (label === 'edit') expect(editedTests).not.toEqual([]);
        }
      });
    }
  }
});

test('the docs list every detector, and no other', () => {
  const page = readFileSync(path.join(__dirname, '../../../docs/verification.md'), 'utf8');
  const section = page.slice(page.indexOf('## Fixes that hide the failure'), page.indexOf('## What can get through'));
  const listed = [...section.matchAll(/^\|.*\| (`.*`) +\|$/gm)].flatMap(([, ids]) => ids!.match(/[\w-]+/g)!);
  expect(listed.sort()).toEqual(Object.keys(detectors).sort());
});
