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

test('an unused flag is accepted, is reported on standard error and changes nothing', async () => {
  const args = ['demo', '--json', '--provider', 'none', '--model', 'coder', '--pack', 'absent'];
  const { status, json, stderr } = await tracefix(makeFolder(), args);
  expect([status, json.outcome]).toEqual([0, 'verified']);
  expect(stderr.match(/.*no effect.*/g)).toEqual([
    'tracefix: --pack, --provider, --model have no effect on "tracefix demo".',
  ]);
});

test('a question reports the flags that only a run would use', async () => {
  const args = ['history', 'ask', 'absent', 'Why?', '--provider', 'none', '--timeout', '5'];
  const { stderr } = await tracefix(makeFolder(), args);
  expect(stderr).toContain('tracefix: --timeout has no effect on "tracefix history ask".');
});

test("the config file's model is not mentioned by a command that asks none", async () => {
  const env = {
    TRACEFIX_CONFIG_DIR: makeFolder({ 'config.toml': 'version = 1\nprovider = "none"\nmodel = "coder"\n' }),
  };
  const { status, stderr } = await tracefix(makeFolder(), ['demo'], { env });
  expect([status, stderr.includes('no effect')]).toEqual([0, false]);
});
