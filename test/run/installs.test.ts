import { expect, it } from 'vitest';
import { findInstall } from '../../src/run/installs';
import { ScriptReader } from '../../src/run/scripts';
import { makeFolder } from '../support/folders';

async function installIn(line: string) {
  const root = makeFolder({
    'package.json': JSON.stringify({
      scripts: { precheck: 'npm ci', check: 'jest', test: 'jest install', loop: 'npm run loop' },
    }),
    Makefile:
      '.PHONY: test\ntest:\n\tpytest\n\nfull: tools test\n\ntools:\n\t@uv sync\nci:\n\truff .\n\n# Needs it all\n\tuv sync\n',
    'ci/run.sh': 'set -e\n# pip install is not needed\npoetry \\\n  install\n',
  });
  return findInstall((await new ScriptReader().read({ kind: 'shell', line }, root)).commands);
}

it.each([
  'pip3 install -r requirements.txt && pytest',
  'CI=1 .venv/bin/python -m pip --quiet install -e .',
  'uv pip install .',
  'uv run pip install x',
  'pnpm --filter web add left-pad',
  'yarn && yarn test',
  "bash -lc 'npm i; npm test'",
  'python setup.py develop',
  'cargo install --path .',
  'npm run check',
  'make full',
  'make ci',
  'cd ci && sh run.sh',
])('finds the install in %s', async (line) => {
  expect(await installIn(line)).toBeDefined();
});

it.each([
  'npm test',
  'npm run loop',
  'npm run install-check',
  'make',
  'make test',
  'pytest -k install',
  'python tool.py install',
  'uv run pytest tests/test_install.py',
  'echo "pip install x"',
  'go test ./install',
])('finds none in %s', async (line) => {
  expect(await installIn(line)).toBeUndefined();
});
