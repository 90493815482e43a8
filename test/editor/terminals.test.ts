import { afterEach, expect, test, vi } from 'vitest';
import type * as vscode from 'vscode';
import { TerminalCapture } from '../../src/editor/capture/terminals';
import { UnwatchedTerminals } from '../../src/editor/capture/unwatched';
import { TerminalServers } from '../../src/editor/entry/servers';
import { Inbox } from '../../src/editor/inbox/inbox';
import { Mutes } from '../../src/editor/inbox/mutes';
import { commandKeyOf } from '../../src/editor/recipes/command-key';
import { shellOf } from '../../src/editor/recipes/shell';
import { taskCommand } from '../../src/editor/recipes/task';
import { makeFailure } from '../../src/failures';
import { memoryStorage } from './storage';

const editor = vi.hoisted(() => ({ env: { shell: '/bin/zsh' }, automationProfile: undefined as unknown }));
vi.mock('vscode', () => ({
  env: editor.env,
  extensions: { getExtension: () => undefined },
  workspace: {
    workspaceFolders: [{ uri: { fsPath: '/shop' } }],
    getConfiguration: () => ({ get: () => editor.automationProfile }),
  },
  ProcessExecution: class {},
  ShellExecution: Object,
}));
afterEach(() => vi.useRealTimers());

const crash = (type: string, line = 3) =>
  `Traceback (most recent call last):\n  File "/shop/app.py", line ${line}, in <module>\n    run()\n${type}: no\n`;
const terminalOf = (processId: number) => ({ name: 'bash', processId: Promise.resolve(processId) }) as never;

function setUp(shell = '/bin/bash') {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const inbox = new Inbox(new Mutes(memoryStorage()));
  const terminals = new TerminalCapture(inbox, new UnwatchedTerminals(memoryStorage()));
  const terminal = terminalOf(1);
  function start(line: string) {
    const command = { kind: 'shell', line, shell } as const;
    const run = { label: line, commandKey: commandKeyOf('/shop', line), muteKey: line, cwd: '/shop', command };
    const { output, finish } = terminals.watch(terminal, run);
    async function print(text: string, thenQuietMs = 0) {
      await output.write(text);
      await vi.advanceTimersByTimeAsync(thenQuietMs);
    }
    return { print, finish };
  }
  return {
    terminals,
    start,
    async run(line: string, printed: string, exitCode: number) {
      const { print, finish } = start(line);
      await print(printed);
      await finish(exitCode);
    },
    listed: () => inbox.entries.map(({ capture }) => capture.failure.type),
    inMenu: () => terminals.failuresOf(terminal),
  };
}

test('a failure goes when its command gets past it, however that is typed, and not when it never starts', async () => {
  const { run, listed } = setUp();
  await run('pytest', crash('KeyError'), 1);
  await run('python other.py', '', 0);
  await run('pytest', 'bash: pytest: command not found\n', 127);
  expect(listed()).toEqual(['KeyError']);
  await run('pytest', crash('TypeError', 9), 1);
  expect(listed()).toEqual(['TypeError']);
  await run('clear; pytest', '1 passed\n', 0);
  expect(listed()).toEqual([]);
});

test.each([
  ['Failed running app.py\n', 'Restarting app.py\nCompleted running app.py\n'],
  [
    ' Tests  1 failed\n FAIL  Tests failed. Watching for file changes...\n',
    ' 1 passed\n Waiting for file changes...\n',
  ],
  ['[nodemon] app crashed - waiting for file changes\n', '[nodemon] clean exit - waiting for changes before restart\n'],
])('a failure goes when watch mode passes: %j', async (failed, passed) => {
  const { start, listed, inMenu } = setUp();
  const { print } = start('npm run watch');
  await print(crash('KeyError') + failed, 1000);
  await print(crash('KeyError') + failed, 1000);
  expect(listed()).toEqual(['KeyError']);
  await print(passed, 1000);
  expect([listed(), inMenu()]).toEqual([[], []]);
});

test("a command's second suite that passes does not clear its first", async () => {
  const { start, listed } = setUp();
  const { print, finish } = start('make test');
  await print(`${crash('KeyError')}1 failed\n`, 1000);
  await print('12 passed\n', 1000);
  await finish(2);
  expect(listed()).toEqual(['KeyError']);
});

test("the terminal's menu takes the last program that failed, with or without a trace, but not grep", async () => {
  const { run, inMenu } = setUp();
  await run('python app.py', crash('KeyError'), 1);
  await run('grep price app.py', '', 1);
  expect(inMenu()).toMatchObject([{ label: 'python app.py' }]);
  await run('python quits.py', 'giving up\n', 3);
  expect(inMenu()).toMatchObject([{ label: 'python quits.py', origin: 'exit' }]);
});

test.each([
  ['pwsh.exe', 60_000, '', 1, false],
  ['pwsh.exe', 0, '', 1, true],
  ['/bin/bash', 60_000, '', 1, true],
  ['/bin/bash', 60_000, '^C', 0, false],
  ['/bin/bash', 60_000, '', 130, false],
])('in %s, what went on %i ms after a failure, printed %j and gave %i is run again: %s', async (...given) => {
  const [shell, afterMs, last, exitCode, isRunAgain] = given;
  const { start, inMenu } = setUp(shell);
  const { print, finish } = start('python app.py');
  await print(crash('KeyError'), afterMs);
  await print(last);
  await finish(exitCode);
  expect(await inMenu()[0].rerun()).toMatchObject(
    isRunAgain ? { recipe: { command: { shell } } } : { recipe: null, reason: expect.stringMatching(/was stopped/) },
  );
});

test.each([
  ['bash', undefined, 'bash'],
  ['zsh', undefined, '/bin/zsh'],
  ['nu', '/opt/nu', '/opt/nu'],
  ['csh', '/bin/tcsh', '/bin/tcsh'],
  ['python', undefined, '/bin/zsh'],
  [undefined, 'C:\\Git\\bin\\bash.exe', 'C:\\Git\\bin\\bash.exe'],
  ['wsl', 'C:\\Windows\\wsl.exe', undefined],
  [undefined, '/usr/bin/tmux', undefined],
])('a terminal that reports %s, started as %s, is run again in %s', (shell, shellPath, expected) => {
  expect(shellOf({ state: { shell }, creationOptions: { shellPath } } as vscode.Terminal)).toBe(expected);
});

test("a shell task is run again in its own shell, else the automation profile's, else the default one", () => {
  const shellOfTask = (executable?: string) =>
    taskCommand({ execution: { commandLine: 'source env.sh && make', options: { executable } } } as never)?.command;
  expect(shellOfTask()).toMatchObject({ shell: '/bin/zsh' });
  editor.automationProfile = { path: '/usr/bin/pwsh' };
  expect([shellOfTask(), shellOfTask('fish')]).toMatchObject([{ shell: '/usr/bin/pwsh' }, { shell: 'fish' }]);
});

test('a terminal that was busy at a reload counts as not watched, until its command ends', async () => {
  const storage = memoryStorage();
  const before = new UnwatchedTerminals(storage);
  await before.setBusy(terminalOf(1), true);
  await before.setBusy(terminalOf(2), false);
  const after = new UnwatchedTerminals(storage);
  const [server, idle] = [terminalOf(1), terminalOf(2)];
  await Promise.all([after.opened(server), after.opened(idle)]);
  expect([after.has(server), after.has(idle)]).toEqual([true, false]);
  await after.setBusy(server, false);
  expect(after.names).toEqual([]);
});

test.each([
  [
    '127.0.0.1 - - [01/Jan/2027 01:48:16] "\x1b[35m\x1b[1mGET /orders?page=2 HTTP/1.1\x1b[0m" 500 -\n',
    'GET /orders?page=2',
  ],
  ['INFO:     127.0.0.1:5130 - "GET /orders HTTP/1.1" 500 Internal Server Error\n', 'GET /orders'],
  ['GET /orders 500 3.120 ms - 912\n', 'GET /orders'],
  ['[01/Jan/2027 01:48:16] "POST /orders HTTP/1.1" 500 145\n', 'The log names POST /orders, but not what it sent.'],
  ['[01/Jan/2027 01:48:16] "GET /orders HTTP/1.1" 200 500\n', undefined],
])("a running server's failure gets its request from the access log: %j", async (line, expected) => {
  const { start, inMenu } = setUp();
  await start('./serve').print(crash('KeyError') + line, 2000);
  const { recipe, missingRequest } = await inMenu()[0].rerun();
  const request = recipe?.replay?.request;
  expect(request ? `${request.method} ${request.path}` : missingRequest).toBe(expected);
});

test.each([
  ['http://localhost:3000/cart', 'npm run dev'],
  ['http://localhost:300/', undefined],
  ['https://shop.invalid/', undefined],
])('the page %s is served by the command that printed its port: %s', async (page, line) => {
  const { start, terminals } = setUp();
  await start('./worker').print('Note: the queue is on localhost:30001\n');
  await start('npm run dev').print('Local: http://localhost:3000/\n');
  const failure = makeFailure({ language: 'javascript', type: 'TypeError', message: 'no' });
  const command = (await new TerminalServers(terminals).serving(page, failure))?.recipe?.command;
  expect(command).toEqual(line && expect.objectContaining({ line }));
});
