import { expect, test } from 'vitest';
import { launchRecipe, launchSchema } from '../../src/editor/recipes/launch-configuration';
import { whyNotRerun, withoutDebugLauncher } from '../../src/editor/recipes/rerun-policy';
import { makeFailure } from '../../src/failures';
import { describeCommand } from '../../src/system/recipe';
import { makeFolder } from '../support/folders';

const recipeOf = (configuration: object, folder = '/shop') =>
  launchRecipe(launchSchema.parse({ request: 'launch', ...configuration }), folder, '/venv/bin/python');

test.each<[object, string | undefined]>([
  [{ type: 'debugpy', module: 'pytest', args: ['-k', 'a b'] }, "/venv/bin/python -m pytest -k 'a b'"],
  [
    { type: 'debugpy', python: ['python3', '-u'], pythonArgs: ['-X', 'dev'], program: 'a.py', args: [1] },
    'python3 -u -X dev a.py 1',
  ],
  [{ type: 'debugpy', program: 'my app.py', args: '--n 3 < in.txt' }, "/venv/bin/python 'my app.py' --n 3 < in.txt"],
  [{ type: 'pwa-node', runtimeExecutable: 'npm', runtimeArgs: ['run', 'start'] }, 'npm run start'],
  [{ type: 'pwa-node', runtimeArgs: ['--inspect-brk', '--import=tsx'], program: 'a.ts' }, 'node --import=tsx a.ts'],
  [{ type: 'pwa-node', request: 'attach', program: 'a.js' }, undefined],
  [{ type: 'pwa-chrome', program: 'index.html' }, undefined],
])('the launch configuration %j runs %s', (configuration, expected) => {
  const recipe = recipeOf(configuration);
  expect(recipe && describeCommand(recipe.command)).toBe(expected);
});

test('env wins over envFile, and null removes a variable', () => {
  const folder = makeFolder({ 'run.env': 'A=file\nB="two words"\n' });
  const recipe = recipeOf(
    { type: 'node', program: 'a.js', cwd: 'app', envFile: 'run.env', env: { A: 'own', C: null } },
    folder,
  );
  expect(recipe).toMatchObject({ cwd: `${folder}/app`, env: { A: 'own', B: 'two words', C: null } });
});

test('an envFile that PowerShell wrote is read, and a missing one is passed over', () => {
  const folder = makeFolder({ 'run.env': Buffer.from('\uFEFFA=wide\r\n', 'utf16le') });
  const envOf = (envFile: string) => recipeOf({ type: 'node', program: 'a.js', envFile }, folder)?.env;
  expect([envOf('run.env'), envOf('absent.env')]).toEqual([{ A: 'wide' }, {}]);
});

test("a TypeScript program runs as its compiled file, and a runtime is found among the project's packages", () => {
  const folder = makeFolder({ 'src/app/main.ts': '', 'lib/app/main.js': '', 'node_modules/.bin/tsx': '' });
  const launch = { type: 'pwa-node', program: `${folder}/src/app/main.ts`, outFiles: [`${folder}/lib/**/*.js`] };
  expect(recipeOf(launch, folder)?.command).toMatchObject({ argv: ['node', `${folder}/lib/app/main.js`] });
  expect(recipeOf({ ...launch, runtimeExecutable: 'tsx' }, folder)?.command).toMatchObject({
    argv: [`${folder}/node_modules/.bin/tsx`, launch.program],
  });
});

test.each([
  ['/usr/bin/env python /x/debugpy/adapter/../../debugpy/launcher 51234 -- app.py 3', '/usr/bin/env python app.py 3'],
  ["& 'python.exe' 'C:\\My Tools\\debugpy\\launcher' '51234' '--' 'app.py'", "& 'python.exe' 'app.py'"],
])("the debugger's launcher is dropped from %s", (line, expected) => {
  expect(withoutDebugLauncher(line)).toBe(expected);
});

const crash = makeFailure({ language: 'python', type: 'KeyError', message: '' });

test.each<[string, 'running' | 'interrupted' | 'ended', RegExp | undefined]>([
  ['python app.py 2>&1 | tail', 'ended', undefined],
  ['cat orders.csv | python app.py', 'ended', undefined],
  ['cat error.log | tail -20', 'ended', /output from elsewhere/],
  ['docker compose logs web', 'ended', /output from elsewhere/],
  ['flask run', 'running', /knows of no request/],
  ['flask run', 'interrupted', /until it was stopped/],
])('rerunning "%s" once it is %s', (command, state, reason) => {
  expect(whyNotRerun(command, crash, state)).toEqual(reason && expect.stringMatching(reason));
});

test('a test runner in watch mode can be run again', () => {
  expect(whyNotRerun('npx vitest', { ...crash, test: 'adds' }, 'running')).toBeUndefined();
});
