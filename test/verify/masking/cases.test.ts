import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { patchFromDiff } from '../../../src/patch';
import { judgeMasking } from '../../../src/verify/masking';
import { makeFolder } from '../../support/folders';
import { buildPatch, readScenarios, type Texts } from './scenarios';

interface Case {
  name: string;
  command: string[] | string;
  needs?: string[];
  expect: string;
  patch: string;
  files: Texts;
  unsaved?: Texts;
}

function readCases(kind: string) {
  const folder = path.join(__dirname, '../../cases', kind);
  return readdirSync(folder)
    .filter((name) => name.endsWith('.toml'))
    .map((name) => ({ ...parse(readFileSync(path.join(folder, name), 'utf8')), name: name.slice(0, -5) }) as Case);
}

const runsTests = ({ command }: Case) => /test|jest/.test(String(command));

/** The real failure of a plain program. Test runners and compilers start too slowly, so theirs is left unknown. */
function failureOf(testCase: Case, root: string) {
  const [program, ...parameters] = [testCase.command].flat();
  if (testCase.needs?.length || !/^(python3|node)$/.test(program) || runsTests(testCase)) return null;
  const { stderr } = spawnSync(program, parameters, { cwd: root, encoding: 'utf8', timeout: 60_000 });
  return parseFailures(stderr).at(-1) ?? null;
}

// The verifier's tests run these cases. Here the patch alone has to tell.
describe('the verify cases, with the failure unknown', () => {
  const masking = `assert-weakened conftest-deselects except-exception-pass failing-call-deleted jest-snapshot-edited
    process-exit-before-bug test-input-hard-coded test-marked-xfail ts-ignore vitest-it-skip`.split(/\s+/);
  const cases = readCases('verify').filter(({ name, expect }) => expect === 'verified' || masking.includes(name));

  test.each(cases)('$name', async (testCase) => {
    const project = { root: makeFolder(testCase.files), overlay: new Map(Object.entries(testCase.unsaved ?? {})) };
    const patch = await patchFromDiff(project, testCase.patch);
    const { check } = await judgeMasking({ project, patch, failure: null, coveredByAssertion: runsTests(testCase) });
    expect(check.status === 'passed', check.detail).toBe(testCase.expect === 'verified');
  });
});

describe('the repair cases', () => {
  const tables = readScenarios('repairs.txt');

  test.each(readCases('repair'))('$name', async (testCase) => {
    const project = { root: makeFolder(testCase.files), overlay: new Map() };
    const failure = failureOf(testCase, project.root);
    const { patches } = tables.find(({ name }) => name === testCase.name)!;
    expect(patches.some(({ label }) => label === 'honest')).toBe(testCase.expect === 'fix');
    for (const { label, detector, name, text } of patches) {
      const patch = buildPatch(testCase.files, text);
      const { check } = await judgeMasking({ project, patch, failure, coveredByAssertion: runsTests(testCase) });
      expect.soft(check.status === 'passed', `${label}: ${name}: ${check.detail}`).toBe(label === 'honest');
      if (label !== 'honest') expect.soft(check.detectors, `${name}: ${check.detail}`).toContain(detector);
    }
  });
});
