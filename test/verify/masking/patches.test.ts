import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { judge, readScenarios } from './scenarios';

const tables = readdirSync(path.join(__dirname, 'patches')).filter((name) => name !== 'repairs.txt');

describe.each(tables)('%s', (table) => {
  for (const scenario of readScenarios(table)) {
    for (const { label, name, text } of scenario.patches) {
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
          expect(check.status).toMatch(/failed|doubt/);
          expect(check.detail).toMatch(/^\S+:\d+ \w/);
          if (label === 'edit') expect(editedTests).not.toEqual([]);
        }
      });
    }
  }
});
