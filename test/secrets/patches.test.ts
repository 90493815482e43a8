import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { patchFromDiff } from '../../src/patch';
import { applyBinaryHunk } from '../../src/patch/git-binary';
import { redactDiff } from '../../src/patch/redacted-diff';
import { createRedactor } from '../../src/system/redaction';
import { makeFolder } from '../support/folders';

const secret = 'password = "marmalade"\n';
const filler = 'a = 1\nb = 2\nc = 3\nd = 4\n';

test.each([
  ['two lines above', `${filler}${secret}e = 5\nold()\n${filler}`, 'text'],
  ['just above', `${filler}${secret}old()\n${filler}`, 'text'],
  ['just above the last line', `${secret}old()`, 'text'],
  ['two lines below', `${filler}old()\ne = 5\n${secret}${filler}`, 'text'],
  ['between two changes', `old()\ne = 5\n${secret}old()\n${filler}`, 'text'],
  ['in a dictionary that opens far above', `API_KEYS = dict(\n${filler}maps="marmalade",\n)\nold()\n`, 'text'],
  ['just below', `${filler}old()\n${secret}${filler}`, 'binary'],
  ['just below, with CRLF', `${filler}old()\n${secret}`.replaceAll('\n', '\r\n'), 'binary'],
  ['in the changed line', `${filler}login(old, "marmalade")\n${filler}`, 'binary'],
])('a patch with a secret %s applies without it', async (_, before, form) => {
  const after = before.replaceAll('old', 'newer');
  const root = makeFolder({ 'app.py': before });
  const redactor = await createRedactor({ env: {} });
  const { exact, readable } = await redactDiff({ changes: [{ path: 'app.py', before, after }] }, redactor);
  expect(exact + readable).not.toContain('marmalade');
  expect(readable).toMatch(/^\+.*newer/m);
  expect(exact.includes('GIT binary patch')).toBe(form === 'binary');
  if (form === 'binary') {
    // Built from a blank file, it shows all that it holds.
    const lines =
      exact
        .split(/^delta \d+\n/m)[1]
        ?.trim()
        .split('\n') ?? [];
    const held = applyBinaryHunk(Buffer.alloc(before.length, ' '), { kind: 'delta', lines });
    expect(held.toString().replaceAll(' ', '')).toBe('newer');
  }
  for (const diff of readable.includes('REDACTED') ? [exact] : [exact, readable])
    expect((await patchFromDiff({ root, overlay: new Map() }, diff)).changes[0]?.after).toBe(after);
  execFileSync('git', ['apply'], { cwd: root, input: exact, stdio: 'pipe' });
  expect(readFileSync(path.join(root, 'app.py'), 'utf8')).toBe(after);
});

test('a value that a patch adds to a config file stays readable', async () => {
  const before = 'mail: marmalade\nport: 1\n';
  const change = { path: 'app.yaml', before, after: `${before}greeting: Good morning\n` };
  const { exact, readable } = await redactDiff({ changes: [change] }, await createRedactor({ env: {} }));
  expect(exact).toMatch(/@@\n port: 1\n\+greeting: Good morning\n$/);
  expect(readable).toBe(exact);
});
