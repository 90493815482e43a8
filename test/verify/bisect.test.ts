import { expect, test } from 'vitest';
import { pinnedVersion } from '../../src/verify/bisect/package-changes';
import { findBoundary, narrow, type VersionStatus } from '../../src/verify/bisect/search';

const standings: Record<string, VersionStatus> = { F: 'fails', P: 'passes', '?': 'unknown' };

test.each([
  ['FP', { fails: 0, passes: 1 }],
  ['FFFFFFFFFPPP', { fails: 8, passes: 9 }],
  ['FF???FFP', { fails: 6, passes: 7 }],
  ['FFF???PPPP', { fails: 2, passes: 6 }],
  ['FFFFFPP?????????????', { fails: 4, passes: 5 }],
  [`${'F'.repeat(700)}${'P'.repeat(300)}`, { fails: 699, passes: 700 }],
  ['FFFFFFFF', undefined],
  [`FFF${'?'.repeat(900)}`, undefined],
])('the boundary of history %# is found in few runs', async (history, boundary) => {
  const looked: number[] = [];
  const found = await findBoundary(history.length, async (place) => {
    looked.push(place);
    return standings[history[place]!]!;
  });
  expect(found).toEqual(boundary);
  expect(new Set(looked).size).toBe(looked.length);
  expect(looked.length).toBeLessThanOrEqual(2 * Math.ceil(Math.log2(history.length)));
});

test.each([[[0]], [[36]], [[3, 30]], [[5, 6, 7]]])('narrowing keeps exactly the hunks %j', async (needed) => {
  const hunks = [...Array(37).keys()];
  const isEnough = async (part: readonly number[]) => needed.every((hunk) => part.includes(hunk));
  expect(await narrow(hunks, isEnough, () => false)).toEqual(needed);
});

test.each([
  ['requirements', 'my-lib-extra==9.0\nMy_Lib[fast]==2.1.0 ; python_version > "3"\n'],
  ['pyproject', 'dependencies = ["not-my-lib>=9", "my-lib>=2.1.0"]\n'],
  ['Poetry', '[[package]]\nname = "other"\nversion = "9"\n\n[[package]]\nname = "my-lib"\nversion = "2.1.0"\n'],
  ['Pipenv', '{\n "my-lib": {\n  "hashes": ["sha256:00"],\n  "version": "==2.1.0"\n }\n}'],
  ['npm', '{\n "my-lib": "^2.0.0",\n "node_modules/my-lib": {\n  "version": "2.1.0"\n }\n}'],
  ['package.json', '{\n "dependencies": {\n  "my-lib": "^2.1.0"\n }\n}'],
  ['Yarn', 'my-lib@^2.0.0:\r\n  version "2.1.0"\r\n'],
  ['pnpm', 'packages:\n\n  not-my-lib@9.0.0:\n\n  my-lib@2.1.0:\n'],
])('a version is read from the file of %s', (_, text) => {
  expect(pinnedVersion(text, 'my-lib')).toBe('2.1.0');
});
