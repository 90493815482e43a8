import { expect, test } from 'vitest';
import { parseFailures } from '../../src/failures';
import { patchFromTexts } from '../../src/patch';
import { isLater, isRepeatOf } from '../../src/verify/checks/failure-order';
import { PatchLines } from '../../src/verify/checks/patch-lines';
import { makeFolder } from '../support/folders';

const undefinedName = (name: string) =>
  parseFailures(
    `Traceback (most recent call last):\n  File "main.py", line 2, in <module>\nNameError: name '${name}' is not defined\n`,
  )[0];

test.each([
  ['a name that the line held before', 'print(True, null)', 'null', true],
  ['a name that the patch wrote', 'print(TRUE, null)', 'TRUE', false],
  ['a name that only another line held', 'print(title, null)', 'title', false],
  ['the same name', 'print(true, None)', 'true', false],
])('a failure on a patched line over %s', async (_, line, name, isProgress) => {
  const root = makeFolder({ 'main.py': '# title\nprint(true, null)\n' });
  const patch = await patchFromTexts({ root, overlay: new Map() }, new Map([['main.py', `# title\n${line}\n`]]));
  const [before, after, lines] = [undefinedName('true'), undefinedName(name), new PatchLines(root, patch)];
  expect(!isRepeatOf(before, after, lines) && isLater(before, after, lines)).toBe(isProgress);
});
