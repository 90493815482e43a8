import path from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import {
  applyPatch,
  formatReadableDiff,
  patchFromDiff,
  patchFromEdits,
  rebasePatch,
  reversePatch,
  writeOverlay,
} from '../../src/patch';
import { decode } from '../../src/system/decode';
import { readEnvFile } from '../../src/system/env-file';
import { makeFolder } from '../support/folders';
import { bytesOf, makeProject, replace } from './support';

const diffOf = (...lines: string[]) => `--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n${lines.join('\n')}\n`;

describe.each([
  ['gbk', '温度'],
  ['shiftjis', '温度表'],
  ['cp950', '溫度'],
  ['windows1252', 'température'],
])('a file in %s', (encoding, word) => {
  const stored = (unit: string) => iconv.encode(`// ${word}\nshow("${unit}");\n`, encoding);
  const withDegrees = [replace('a.js', '"C"', '"°C"')];

  test('keeps its bytes through an ASCII edit, its readable diff and Undo', async () => {
    const project = makeProject({ 'a.js': stored('C') });
    const diff = formatReadableDiff(await patchFromEdits(project, [replace('a.js', '"C"', '"F"')]));
    const patch = await patchFromDiff(project, diff);
    await applyPatch(project, patch);
    expect(bytesOf(project.root, 'a.js')).toEqual(stored('F'));
    await applyPatch(project, (await rebasePatch(project, reversePatch(patch))).patch);
    expect(bytesOf(project.root, 'a.js')).toEqual(stored('C'));
  });

  test('is given no new character while nothing states its encoding', async () => {
    const project = makeProject({ 'a.js': stored('C') });
    const refusal = {
      code: 'patch-encoding',
      message: expect.stringMatching(/^a\.js is not UTF-8, and no byte order/),
    };
    await expect(patchFromEdits(project, withDegrees)).rejects.toMatchObject(refusal);
    const diff = diffOf(` // ${word}`, '-show("C");', '+show("°C");');
    await expect(patchFromDiff(project, diff)).rejects.toMatchObject(refusal);
  });

  test('takes a diff of its own bytes', async () => {
    const project = makeProject({ 'a.js': stored('C') });
    const diff = iconv.encode(diffOf(` // ${word}`, '-show("C");', '+show("°C");'), encoding);
    await applyPatch(project, await patchFromDiff(project, diff));
    expect(bytesOf(project.root, 'a.js')).toEqual(stored('°C'));
  });

  test("is written in the editor's encoding, even after it was closed there", async () => {
    const project = makeProject({ 'a.js': stored('C') });
    const encodings = new Map([['a.js', encoding]]);
    const patch = await patchFromEdits({ ...project, encodings }, withDegrees);
    expect(await rebasePatch(project, patch)).toEqual({ patch, moved: false });
    await applyPatch(project, patch);
    expect(bytesOf(project.root, 'a.js')).toEqual(stored('°C'));
    await writeOverlay(project.root, new Map([['a.js', `// ${word}\nshow("°F");\n`]]), encodings);
    expect(bytesOf(project.root, 'a.js')).toEqual(stored('°F'));
  });
});

test('a diff that was saved in a code page does not spoil a UTF-8 file', async () => {
  const project = makeProject({ 'a.js': 'start();\nshow("C");\n' });
  const diff = Buffer.from(diffOf(' start();', '-show("C");', '+show("°C");'), 'latin1');
  await expect(patchFromDiff(project, diff)).rejects.toMatchObject({ nextStep: 'Save the diff as UTF-8.' });
});

test.each(['utf8', 'utf16le', 'utf16be'])(
  '%s is known by its byte order mark, which is no part of the text',
  (name) => {
    const bytes = iconv.encode('WORD=été\n', name, { addBOM: true });
    expect(decode(bytes)).toBe('WORD=été\n');
    expect(readEnvFile(path.join(makeFolder({ '.env': bytes }), '.env'))).toEqual({ WORD: 'été' });
  },
);
