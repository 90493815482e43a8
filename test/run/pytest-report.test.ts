import { expect, it, onTestFinished } from 'vitest';
import { CopyRunner } from '../../src/run/copy-runner';
import { makeFolder } from '../support/folders';

const never = new AbortController().signal;

it.each([
  ['the command', ['-p', 'no:junitxml'], {}],
  ['a config file', [], { 'pytest.ini': '[pytest]\naddopts = -pno:junitxml\n' }],
])("has pytest's results when %s turns its report off", async (_name, options, files) => {
  const root = makeFolder({ 'test_a.py': 'def test_a():\n    assert 1 == 2\n', ...files });
  const recipe = { command: { kind: 'argv', argv: ['pytest', ...options] }, cwd: root, env: {} } as const;
  const runner = await CopyRunner.create({ root, overlay: new Map() }, recipe, 60_000, never);
  onTestFinished(() => runner.copy.dispose());
  const { exitCode, tests, output } = await runner.run({ ...recipe, seed: 1 }, never);
  expect([exitCode, tests.get('test_a.py::test_a')?.status], output).toEqual([1, 'failed']);
});
