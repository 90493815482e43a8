import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { withProbes } from '../../src/debugger/with-probes';
import { argvOf, type Command } from '../../src/system/recipe';

function outputOf(given: string | string[]) {
  const asked: Command = typeof given === 'string' ? { kind: 'shell', line: given } : { kind: 'argv', argv: given };
  const { command, env } = withProbes(asked, { PATH: process.env.PATH, HOME: '/my home' }, { python: '/my probes' });
  const [program, ...args] = argvOf(command);
  return execFileSync(program, args, { env, encoding: 'utf8' }).trim();
}

const show = 'PYTHONPATH=src printenv PYTHONPATH';

test.each<[string | string[]]>([
  [show],
  [`echo 'a"b' >/dev/null; env ${show}`],
  [`sh -c "cd . && ${show}"`],
  [`sh -c 'cd . && ${show}'`],
  [`echo "$(${show})"`],
  [['sh', '-ec', show]],
  [['env', ...show.split(' ')]],
])('%j keeps the probes in front of its own value', (command) => {
  expect(outputOf(command)).toBe('/my probes:src');
});

test.each(['PYTHONPATH=~/lib printenv PYTHONPATH', 'sh -c "cd . && PYTHONPATH=~/lib printenv PYTHONPATH"'])(
  '%j still names the home folder',
  (command) => {
    expect(outputOf(command)).toBe('/my probes:/my home/lib');
  },
);

test('a variable that has no probe, and the argument of a script, stay as they are', () => {
  expect(outputOf('set -u; NODE_OPTIONS=-r printenv NODE_OPTIONS')).toBe('-r');
  const command: Command = { kind: 'argv', argv: ['sh', 'run.sh', 'PYTHONPATH=src'] };
  expect(withProbes(command, {}, { python: '/probes' }).command).toEqual(command);
});
