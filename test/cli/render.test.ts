import { createColors } from 'picocolors';
import { expect, test } from 'vitest';
import { renderResult } from '../../src/cli/render';
import { emptyResult } from '../../src/engine/api';
import { exportMarkdown } from '../../src/engine/api/history';
import { makeFailure } from '../../src/failures';

const reason = 'The crash is gone. No test checks the result.';
const checks = [
  { name: 'passes', status: 'passed', detail: 'The command succeeds.' },
  { name: 'nothing-else-broke', status: 'passed', detail: 'No other test was found.', nothingToCheck: true },
] as const;
const behaviour = [{ call: "price('4|\u001b[2J50')", before: 'TypeError', after: '4.5' }];
const result = {
  ...emptyResult(
    'verified',
    reason,
    makeFailure({ language: 'javascript', type: 'TypeError', message: 'x', text: 'x' }),
  ),
  verdict: { outcome: 'verified', reason, proof: 'run', checks, behaviour, editedTests: [] },
} as const;

test('the command line leads with the verdict and the changed calls, and ticks only what was checked', () => {
  const text = renderResult(result, createColors(false), { root: '/app' });
  expect(text).toMatch(
    /^\nVerified: the crash is gone.*\n\n +Call +Before +After\n +price\('4\|50'\) +TypeError +4\.5\n/,
  );
  expect(text).toContain('- Rest of the project: No other test was found.\n  ✓ 1 check passed');
  expect(text).not.toContain('The command succeeds.');
  expect(renderResult(result, createColors(false), { root: '/app', verbose: true })).toContain(
    '✓ After the fix: The command succeeds.',
  );
});

test('the export has the same, with a cell as text', () => {
  const calls = [{ call: 'price("a|b")', before: 'TypeError', after: '<b>' }];
  const text = exportMarkdown({ ...result, checks, behaviour: calls, output: {}, steps: [], conversation: [] });
  expect(text).toMatch(/\*\*Verified\*\*: the crash is gone.*\n\n\| Call \| Before \| After \|/);
  expect(text).toContain('| price("a\\|b") | TypeError | \\<b\\> |');
  expect(text).toContain('Rest of the project (nothing to check)');
});

test('calls too long for a table are stacked', () => {
  const call = `load('${'x'.repeat(100)}')`;
  const verdict = { ...result.verdict, behaviour: [{ call, before: 'ValueError', after: '[]' }] };
  expect(renderResult({ ...result, verdict }, createColors(false), { root: '/app' })).toContain(
    `  ${call}\n    Before  ValueError\n    After   []\n`,
  );
});
