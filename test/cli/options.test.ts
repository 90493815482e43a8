import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { tracefix } from './tracefix';

test.each([
  ['verify', ['--apply', '--suite', '--patch', 'Examples:'], ['--provider', '--pack', '--max-tokens', 'Model:']],
  ['demo', ['--json', '--timeout'], ['--apply', '--provider', '--pack']],
  ['history ask', ['--provider', '--attach', '--max-tokens'], ['--apply', '--timeout', '--expert-model']],
  ['run', ['--apply', '--provider', '--pack', '--expert-model'], []],
])('the help of %s lists only the flags that it uses', async (command, shown, hidden) => {
  const { stdout } = await tracefix(makeFolder(), [...command.split(' '), '--help']);
  expect([...shown, ...hidden].filter((flag) => stdout.includes(flag))).toEqual(shown);
});

test.each([
  ['verify --patch fix.diff --provider none -- python3 main.py', '--provider'],
  ['demo --apply', '--apply'],
  ['history ask absent Why? --provider none --timeout 5', '--timeout'],
])('%s is a usage error', async (line, flag) => {
  const { status, stderr } = await tracefix(makeFolder(), line.split(' '));
  expect([status, stderr]).toEqual([2, expect.stringContaining(`unknown option '${flag}'`)]);
});

test('a command that asks no model does not read the config file', async () => {
  const env = { TRACEFIX_CONFIG_DIR: makeFolder({ 'config.toml': 'no TOML' }) };
  expect((await tracefix(makeFolder(), ['demo'], { env })).status).toBe(0);
});
