// These tests run on any platform: the real modules are given a Windows `process`, and start nothing.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { compileFunction } from 'node:vm';
import { buildSync } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import type { Command } from '../../src/system/recipe';
import { makeFolder } from '../support/folders';

type System = typeof import('../../src/system/environment') &
  typeof import('../../src/system/process') &
  typeof import('../../src/system/project') &
  typeof import('../../src/system/recipe') &
  typeof import('../../src/system/rename') &
  typeof import('../../src/files/paths');

const source = path.resolve(__dirname, '../../src');
const contents = [
  'system/environment',
  'system/process',
  'system/project',
  'system/recipe',
  'system/rename',
  'files/paths',
]
  .map((name) => `export * from './${name}';`)
  .join('');
const [bundle] = buildSync({
  stdin: { contents, resolveDir: source },
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles;

function onWindows(builtIns: Record<string, unknown>, env: NodeJS.ProcessEnv = {}) {
  const kill = vi.fn();
  const windows = { platform: 'win32', env, kill, execPath: process.execPath, cwd: () => process.cwd() };
  const load = (name: string): unknown => builtIns[name.replace('node:', '')] ?? createRequire(__filename)(name);
  const module = { exports: {} as System };
  compileFunction(bundle!.text, ['module', 'require', 'process', '__dirname']).call(
    undefined,
    module,
    load,
    windows,
    source,
  );
  return { ...module.exports, kill };
}

describe('paths', () => {
  const { pathWithin, recipeEnvironment } = onWindows({ path: path.win32 }, { Path: 'C:\\Windows' });

  test.each([
    ['C:\\Shop', 'c:\\shop\\src\\Cart.py', 'src/Cart.py'],
    ['C:\\Shop', 'C:/Shop/a b/cart.py', 'a b/cart.py'],
    ['\\\\nas\\work\\shop', '\\\\nas\\work\\shop\\cart.py', 'cart.py'],
    ['C:\\Shop', 'C:\\Shop2\\cart.py', undefined],
    ['C:\\Shop', 'C:\\Shop\\..\\cart.py', undefined],
    ['C:\\Shop', 'D:\\Shop\\cart.py', undefined],
  ])('within %s, %s is %s', (root, file, expected) => expect(pathWithin(root, file)).toBe(expected));

  test("the interpreter's folder joins Path, and no second PATH appears", () => {
    const command = { kind: 'shell', line: 'pytest' } as const;
    const recipe = { command, cwd: 'C:\\Shop', env: {}, interpreter: 'C:\\Shop\\.venv\\Scripts\\python.exe' };
    expect(recipeEnvironment(recipe)).toEqual({ Path: 'C:\\Shop\\.venv\\Scripts;C:\\Windows' });
  });

  test.each(['nul', 'src/COM1.py', 'cart.py:stream', 'cart.py.', 'GIT~1/config'])('a patch cannot write %s', (name) =>
    expect(onWindows({}).patchablePath(makeFolder(), name)).rejects.toThrow(/not a file name|never changes/),
  );
});

test.each([
  [['C:\\Python313\\python.exe', 'app.py'], 'C:\\Python313\\python.exe app.py'],
  [['C:\\Program Files\\nodejs\\node.exe', ''], '"C:\\Program Files\\nodejs\\node.exe" ""'],
  [['pytest', '-k', 'say "hi" & exit'], 'pytest -k "say ""hi"" & exit"'],
])('%j is shown as cmd takes it', (argv, line) => {
  expect(onWindows({}).describeCommand({ kind: 'argv', argv })).toBe(line);
});

test('a rename waits for a scanner to let go of the file', async () => {
  const root = makeFolder({ old: 'text' });
  const refusals = ['EPERM', 'EBUSY'];
  const rename = (from: string, to: string, done: fs.NoParamCallback) =>
    refusals.length > 0 ? done(Object.assign(new Error('Held'), { code: refusals.pop() })) : fs.rename(from, to, done);
  await onWindows({ fs: { ...fs, rename } }).rename(path.join(root, 'old'), path.join(root, 'new'));
  expect([refusals, fs.readdirSync(root)]).toEqual([[], ['new']]);
});

describe('processes', () => {
  /** Starts a command that runs until `exit` is called, or taskkill names it. */
  async function start(command: Command, timeoutMs = 60_000, env = {}) {
    const cwd = makeFolder({ 'npm.cmd': '@echo off\r\n', 'python.exe': 'MZ' });
    const makeChild = () =>
      Object.assign(new EventEmitter(), {
        pid: 4242,
        exitCode: null,
        signalCode: null,
        stdin: Object.assign(new PassThrough(), { unref() {} }),
        unref() {},
      });
    const child = makeChild();
    const exit = (exitCode = 0) => {
      Object.assign(child, { exitCode });
      for (const event of ['exit', 'close']) child.emit(event, exitCode, null);
    };
    const started = vi.fn((_file: string, _args: string[], _options: object) => child);
    const execFile = vi.fn(
      (_file: string, _args: string[], _options: object, done: (error?: object) => void) => (exit(), done()),
    );
    const spawn = (...args: Parameters<typeof started>) =>
      args[0] === process.execPath ? makeChild() : started(...args);
    const { runCommand, kill } = onWindows({ child_process: { spawn, execFile } });
    const cancel = new AbortController();
    const options = { cwd, env: { Path: cwd, PATHEXT: '.exe;.cmd', ...env }, timeoutMs, inPlace: true };
    const result = runCommand(command, options, cancel.signal);
    await vi.waitFor(() => expect(started).toHaveBeenCalled());
    return { call: started.mock.calls[0]!, result, exit, cancel, execFile, kill };
  }
  const python: Command = { kind: 'argv', argv: ['python', 'a b&c.py'] };

  test('a .cmd launcher goes through cmd.exe, with its arguments quoted', async () => {
    const { call, result, exit } = await start({ kind: 'argv', argv: ['npm', 'test', 'a & b'] });
    exit();
    await result;
    expect(call[0]).toBe('cmd.exe');
    expect(call[1].at(-1)).toMatch(/npm\.cmd.* "?test"? "a & b""$/);
    expect(call[2]).toMatchObject({ windowsVerbatimArguments: true });
  });

  test('an .exe starts with no shell and no window, and its id is left alone once it has exited', async () => {
    const { call, result, exit, execFile } = await start(python);
    exit();
    await result;
    expect(call).toMatchObject(['python', ['a b&c.py'], { shell: false, detached: false, windowsHide: true }]);
    expect(execFile).not.toHaveBeenCalled();
  });

  test('a shell line that exits with status 1 has failed, and did start', async () => {
    const { result, exit } = await start({ kind: 'shell', line: 'python app.py' });
    exit(1);
    expect(await result).toMatchObject({ exitCode: 1 });
  });

  test.each([
    ['UTF-8, as to a console', {}, ['utf-8:surrogateescape']],
    ['the encoding that the user set', { PythonIoEncoding: 'cp932' }, ['cp932']],
  ])('Python writes to the pipe in %s', async (_, given, expected) => {
    const { call, result, exit } = await start(python, 60_000, given);
    exit();
    await result;
    const variables = Object.entries((call[2] as { env: NodeJS.ProcessEnv }).env);
    expect(variables.flatMap(([name, value]) => (/^PYTHONIOENCODING$/i.test(name) ? [value] : []))).toEqual(expected);
  });

  test('cancelling ends the whole tree with taskkill, and sends no signal', async () => {
    const { result, cancel, execFile, kill } = await start(python);
    cancel.abort(new Error('Cancelled'));
    await expect(result).rejects.toThrow('Cancelled');
    expect(execFile.mock.calls).toMatchObject([{ 0: 'taskkill', 1: ['/pid', '4242', '/t', '/f'] }]);
    expect(kill).not.toHaveBeenCalled();
  });

  test('where taskkill cannot run, the first process is ended all the same', async () => {
    const { result, cancel, execFile, kill, exit } = await start(python);
    execFile.mockImplementation((_file, _args, _options, done) => done({ code: 'ENOENT' }));
    kill.mockImplementation(() => exit());
    cancel.abort(new Error('Cancelled'));
    await expect(result).rejects.toThrow('Cancelled');
    expect(kill).toHaveBeenCalledWith(4242, 'SIGKILL');
  });

  test('the time limit ends the tree too', async () => {
    const { result, execFile } = await start(python, 1);
    expect(await result).toMatchObject({ timedOut: true });
    expect(execFile.mock.calls).toMatchObject([{ 0: 'taskkill' }]);
  });
});
