import { expect, test } from 'vitest';
import { makeFailure, parseFailures } from '../../src/failures';
import { patchFromTexts } from '../../src/patch';
import { isLater, isRepeatOf } from '../../src/verify/checks/failure-order';
import { lackedName, PatchLines } from '../../src/verify/checks/patch-lines';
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

const line = 'console.log(text.shout(), text.wisper(), text[name]());';
const notAFunction = (name: string) =>
  parseFailures(
    `/app/main.js:2\n${line}\n  ^\n\nTypeError: ${name} is not a function\n    at run (/app/main.js:2:18)\n`,
  )[0];

test.each([
  ['a name further along', 'text.shout', 'text.wisper', true],
  ['a name that worked before', 'text.wisper', 'text.shout', false],
  ['a name that the line does not hold', 'text.shout', 'text.other', false],
])('with another file patched, a failure on the same line over %s', async (_, first, second, isProgress) => {
  const root = makeFolder({ 'text.js': 'exports.shuot = () => 1;\n' });
  const patch = await patchFromTexts(
    { root, overlay: new Map() },
    new Map([['text.js', 'exports.shout = () => 1;\n']]),
  );
  const [before, after, lines] = [notAFunction(first), notAFunction(second), new PatchLines(root, patch)];
  expect(!isRepeatOf(before, after, lines) && isLater(before, after, lines)).toBe(isProgress);
});

test('a second wrong keyword in a call of a built-in is progress', async () => {
  const invalid = (name: string) =>
    parseFailures(
      `Traceback (most recent call last):\n  File "main.py", line 1, in <module>\nTypeError: '${name}' is an invalid keyword argument for print()\n`,
    )[0];
  const root = makeFolder({ 'main.py': 'print(1, 2, sepp=",", flsh=True)\n' });
  const texts = new Map([['main.py', 'print(1, 2, sep=",", flsh=True)\n']]);
  const lines = new PatchLines(root, await patchFromTexts({ root, overlay: new Map() }, texts));
  const [before, after] = [invalid('sepp'), invalid('flsh')];
  expect(!isRepeatOf(before, after, lines) && isLater(before, after, lines)).toBe(true);
});

const unlinked = (message: string) => makeFailure({ language: 'javascript', type: 'Error', message });
const noFile = (name: string) => unlinked(`Cannot find module '/app/${name}' imported from /app/main.mjs`);
const noExport = (name: string) =>
  unlinked(`The requested module './a.mjs' does not provide an export named '${name}'`);

test.each([
  ['another missing file', noFile('lib/rates.mjs'), true],
  ['another missing export', noExport('parse'), true],
  ['the file that the patch named', noFile('taxes.mjs'), false],
  ['an export that the patch took away', noExport('round'), false],
])('after a file that Node could not link, %s', async (_, after, isProgress) => {
  const root = makeFolder({ 'main.mjs': "import './tax';\nexport const round = 1;\n" });
  const texts = new Map([['main.mjs', "import './taxes.mjs';\n"]]);
  const lines = new PatchLines(root, await patchFromTexts({ root, overlay: new Map() }, texts));
  expect(isLater(noFile('tax'), after, lines)).toBe(isProgress);
});

test.each(['Raw', "Raw. Did you mean: 'RAW'?"])('an enumeration says that it lacks a member with "%s"', (message) => {
  expect(lackedName(makeFailure({ language: 'python', type: 'AttributeError', message }))).toBe('Raw');
});
