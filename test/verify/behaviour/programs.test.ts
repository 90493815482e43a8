import * as fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeFolder } from '../../support/folders';
import { createVerifier } from '../../support/verifier';
import { buildPatch, readScenarios, type Scenario } from '../masking/scenarios';

async function verify({ files, test: line = '' }: Scenario, patch: string) {
  const root = makeFolder(files);
  if (/^(jest|vitest|tsx)/.test(line))
    fs.symlinkSync(path.resolve(__dirname, '../../../node_modules'), path.join(root, '../node_modules'), 'junction');
  const recipe = { command: { kind: 'argv', argv: line.split(' ') }, cwd: root, env: {} } as const;
  const verifier = createVerifier({ project: { root, overlay: new Map() }, failure: null, recipe, repeatMs: 0 });
  return verifier.verify(buildPatch(files, patch), new AbortController().signal).finally(verifier.dispose);
}

// A right patch is named by a row of its table, if it has one, and a wrong one by the words of its doubt.
describe.each(readScenarios('../../behaviour/programs.txt'))('$name', (scenario) => {
  test.each(scenario.patches)(
    '$label: $name',
    async ({ label, name, text }) => {
      const { outcome, reason, checks, behaviour = [], hasBehaviourDoubt } = await verify(scenario, text);
      if (label === 'wrong') {
        expect(checks.map(({ detail }) => detail).join('\n')).toContain(name);
        expect([outcome, hasBehaviourDoubt]).toEqual(['unverified', true]);
      } else if (label === 'masking') {
        expect(checks.at(-1)).toMatchObject({ name: 'not-masked', status: 'doubt' });
      } else {
        expect(outcome, reason).toBe('verified');
        if (name.includes('|')) expect(behaviour.map((row) => Object.values(row).join(' | '))).toContain(name);
      }
    },
    120_000,
  );
});
