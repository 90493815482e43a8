import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  combinePatches,
  patchFromDiff,
  patchFromEdits,
  rebasePatch,
  reversePatch,
  textEdits,
  withPatch,
  type Edit,
} from '../../src/patch';
import { decodeText, encodeText } from '../../src/files/encoding';
import { TracefixError } from '../../src/system/errors';
import { writeFiles } from '../support/folders';
import { formatDiff, git, makeProject, replace, textOf } from './support';

const settings = { seed: 20, numRuns: 300 };
const pieces = ['a', 'b', 'é', '😀', '😁', ' ', '\t', '\n', '\n', '\n', '\r\n', '\r', '-- ', '++ ', '@@', '\\'];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((list) => list.join(''));
const twoTexts = fc.tuple(text, text).filter(([before, after]) => before !== after);
const holding = (root: string, content: string) => ({ root, overlay: new Map([['a.txt', content]]) });
const rewriting = (before: string, after: string) => ({ changes: [{ path: 'a.txt', before, after }] });
const unlessRefused = (error: unknown) => {
  expect(error).toBeInstanceOf(TracefixError);
};

test('any bytes that are read as text are written back unchanged', () => {
  const start = fc.constantFrom('', '\xef\xbb\xbf', '\xff\xfe', '\xfe\xff', '# coding: gbk\n');
  fc.assert(
    fc.property(start, fc.uint8Array({ min: 1 }), (prefix, rest) => {
      const bytes = Buffer.concat([Buffer.from(prefix, 'latin1'), rest]);
      const decoded = decodeText(bytes)!;
      expect(encodeText('a', decoded.text, decoded.encoding)).toEqual(bytes);
    }),
    settings,
  );
});

test('text edits rebuild the new text and never part a CRLF or a character', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const edits = textEdits(before, after);
      expect(edits.reduceRight((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), before)).toBe(
        after,
      );
      for (const cut of edits.flatMap(({ start, end }) => [start, end])) {
        expect(before.slice(Math.max(0, cut - 1), cut + 1)).not.toMatch(/^(?:\r\n|😀|😁)$/);
      }
    }),
    settings,
  );
});

test('a formatted diff reads back as the same patch', async () => {
  const { root } = makeProject();
  await fc.assert(
    fc.asyncProperty(twoTexts, async ([before, after]) => {
      const patch = rewriting(before, after);
      expect(await patchFromDiff(holding(root, before), formatDiff(patch))).toEqual(patch);
    }),
    settings,
  );
});

test('git applies any formatted diff', () => {
  const { root } = makeProject();
  const changes = fc
    .sample(twoTexts, settings)
    .map(([before, after], index) => ({ path: `${index}.txt`, before, after }));
  writeFiles(root, Object.fromEntries(changes.map(({ path, before }) => [path, before])));
  git(root, ['apply'], formatDiff({ changes }));
  expect(changes.map(({ path }) => textOf(root, path))).toEqual(changes.map(({ after }) => after));
});

test('an edit of one line, however it is indented, changes no other byte', async () => {
  const { root } = makeProject();
  const indent = fc.constantFrom('', '  ', '    ', '\t');
  const layout = fc.array(fc.tuple(indent, fc.constantFrom('\n', '\r\n', ' \n', '\n\n')), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(layout, fc.nat(), indent, fc.nat(2), async (lines, pick, quotedIndent, context) => {
      const before = lines.map(([lead, ending], index) => `${lead}value${index} = old${index};${ending}`).join('');
      const target = pick % lines.length;
      const quoted = lines.map((_, index) => `${quotedIndent}value${index} = old${index};`);
      const search = quoted.slice(Math.max(0, target - context), target + context + 1).join('\n');
      const change = (each: string) => each.replace(`old${target};`, 'new;');
      const { changes } = await patchFromEdits(holding(root, before), [replace('a.txt', search, change(search))]);
      // Trailing space on the edited line itself may go.
      expect(changes[0].after!.replace('new; ', 'new;')).toBe(change(before).replace('new; ', 'new;'));
    }),
    settings,
  );
});

test('arbitrary edits and damaged diffs give a patch or a refusal, never a crash', async () => {
  const { root } = makeProject();
  await fc.assert(
    fc.asyncProperty(twoTexts, text, fc.nat(200), async ([before, after], noise, cut) => {
      const project = holding(root, before);
      await patchFromEdits(project, [replace('a.txt', before.slice(cut % 9, cut % 23), noise)]).catch(unlessRefused);
      const diff = formatDiff(rewriting(before, after));
      await patchFromDiff(project, diff.slice(0, cut) + noise + diff.slice(cut + 3)).catch(unlessRefused);
    }),
    settings,
  );
});

test('changes to different lines merge, and Undo takes back only the patch', async () => {
  const { root } = makeProject();
  const fate = fc.constantFrom('same', 'patched', 'typed', 'dropped');
  await fc.assert(
    fc.asyncProperty(fc.array(fate), fc.constantFrom('\n', '\r\n'), async (fates, ending) => {
      const version = (...done: string[]) =>
        fates
          .flatMap((each, index) => {
            const line = !done.includes(each)
              ? [`line ${index}`]
              : each === 'dropped'
                ? []
                : [`${each} ${index}`, `more ${index}`];
            return [...line, `fixed ${index}`].map((content) => content + ending);
          })
          .join('');
      const patch = rewriting(version(), version('patched'));
      const [typed, both] = [version('typed', 'dropped'), version('typed', 'dropped', 'patched')];
      const accepted = (await rebasePatch(holding(root, typed), patch)).patch;
      expect(accepted.changes[0]?.after ?? typed).toBe(both);
      const undone = (await rebasePatch(holding(root, both), reversePatch(patch))).patch;
      expect(undone.changes[0]?.after ?? both).toBe(typed);
    }),
    settings,
  );
});

test('a combined patch does what its parts do, and its reverse cancels it', async () => {
  const project = makeProject({ a: 'a', b: 'b' });
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const edit = fc.record({ kind: fc.constantFrom('create', 'delete', 'rename'), path: name, to: name, text: name });
  const files = ({ overlay }: typeof project) => ({ a: 'a', b: 'b', c: null, d: null, ...Object.fromEntries(overlay) });
  await fc.assert(
    fc.asyncProperty(fc.array(edit), async (edits) => {
      let [stepwise, combined] = [project, { changes: [] }] as [typeof project, ReturnType<typeof combinePatches>];
      for (const each of edits) {
        const patch = await patchFromEdits(stepwise, [each as Edit]).catch(unlessRefused);
        if (patch)
          [stepwise, combined] = [withPatch(stepwise, patch) as typeof project, combinePatches(combined, patch)];
      }
      expect(files(withPatch(project, combined) as typeof project)).toEqual(files(stepwise));
      expect(combinePatches(combined, reversePatch(combined)).changes).toEqual([]);
    }),
    { ...settings, numRuns: 100 },
  );
});
