import { expect, test } from 'vitest';
import { languages } from '../../src/languages';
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

function pinnedVersion(file: string, text: string) {
  const { packages } = languages.find((each) => each.packages?.versionFiles.some((kind) => kind.test(file)))!;
  return packages!.pinnedVersion(file, text, 'my-lib');
}

test.each([
  ['requirements.txt', 'my-lib-extra==9.0\nMy_Lib[fast]==2.1.0 ; python_version > "3"\n'],
  ['constraints/base.in', 'my-lib!=9\nmy-lib ~= 2.1.0\r\n'],
  ['pyproject.toml', 'dependencies = ["not-my-lib>=9", "my-lib>=2.1.0"]\n'],
  ['pyproject.toml', '[project]\n# dependencies = ["my-lib>=1"]\ndependencies = [\'my-lib (>=2.1.0,<3)\']\n'],
  ['pyproject.toml', '[tool.poetry.dependencies.my-lib]\nversion = "^2.1.0"\n'],
  ['Pipfile', '[packages]\nmy-lib = {extras = ["a"], version = "==2.1.0"}\n'],
  ['setup.py', '# "my-lib==1.0"\nNEEDS = ["my-lib==2.1.0"]\nsetup(install_requires=NEEDS)\n'],
  ['setup.py', 'setup(description="my-lib 3 plugin", install_requires="""\na==1\nmy-lib==2.1.0\n""")\n'],
  ['pyproject.toml', '[tool.poetry.dependencies]\nmy-lib = "2.1.0"\n'],
  ['setup.cfg', '[options]\ninstall_requires =\n    my-lib>=2.1.0\n'],
  ['poetry.lock', '[[package]]\nname = "other"\nversion = "9"\n\n[[package]]\nname = "my-lib"\nversion = "2.1.0"\n'],
  ['pylock.toml', '[[packages]]\nname = "my-lib"\nmarker = "a"\nversion = "2.1.0"\n'],
  ['Pipfile.lock', '{"default": {\n "my-lib": {\n  "hashes": ["sha256:00"],\n  "version": "==2.1.0"\n }\n}}'],
  [
    'package-lock.json',
    '{"packages": {"": {"dependencies": {"my-lib": "^2.0.0"}}, "node_modules/my-lib": {"version": "2.1.0"}}}',
  ],
  [
    'package-lock.json',
    '{"dependencies": {"a": {"dependencies": {\n"my-lib": {"version": "1.0.0"}}}, "my-lib": {"version": "2.1.0"}}}',
  ],
  ['package.json', '{\n "dependencies": {\n  "my-lib": "^2.1.0"\n }\n}'],
  ['package.json', '{\n "engines": {\n  "my-lib": "1"\n },\n "devDependencies": { "my-lib": "~2.1.0" }\n}'],
  ['bun.lock', '{"packages": {"a/my-lib": ["my-lib@1.0.0"], "my-lib": ["my-lib@2.1.0", ""],},}'],
  ['yarn.lock', 'my-lib@^2.0.0:\r\n  version "2.1.0"\r\n'],
  ['yarn.lock', '"my-lib@npm:^2.0.0":\n  version: 2.1.0\n'],
  ['pnpm-lock.yaml', 'packages:\n\n  not-my-lib@9.0.0:\n\n  my-lib@2.1.0:\n'],
  [
    'pnpm-lock.yaml',
    'importers:\n\n  .:\n    dependencies:\n      my-lib:\n        version: 2.1.0(a@1.0.0)\n\npackages:\n\n  my-lib@1.0.0:\n',
  ],
])('a version is read from %s (%#)', async (file, text) => {
  expect(await pinnedVersion(file, text)).toBe('2.1.0');
});

test.each([
  ['yarn.lock', 'my-lib@1.0.0:\n  version "1.0.0"\n\nmy-lib@^2.0.0:\n  version "2.1.0"\n'],
  ['package.json', '{\n "dependencies": {\n  "my_lib": "2.1.0"\n }\n}'],
  ['pnpm-lock.yaml', '<<<<<<< ours\n: [my-lib'],
  ['uv.lock', '[[package'],
])('no version is taken from a %s that is unclear, broken or about another package', async (file, text) => {
  expect(await pinnedVersion(file, text)).toBeUndefined();
});
