import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { TypedInput } from '../../src/cli/user-run/typed-input';
import { makeFolder, type Files } from '../support/folders';
import { cliPath, tracefix } from './tracefix';

const run = 'tracefix run --provider none';

/** Types a shell line at a real terminal. A step waits for a text, then types keys or resizes to a width. */
async function onTerminal(files: Files, line: string, steps: [string, string | number][] = [], env = {}) {
  const root = makeFolder({ ...files, '../bin/tracefix': `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n` });
  const [bin, state] = [path.join(root, '../bin'), path.join(root, '../state')];
  fs.chmodSync(path.join(bin, 'tracefix'), 0o755);
  const args = [path.join(__dirname, 'terminal-driver.py'), JSON.stringify(steps), 'bash', '-c', line];
  const { stdout } = await promisify(execFile)('python3', args, {
    cwd: root,
    env: { ...process.env, PATH: `${bin}:${process.env.PATH}`, TRACEFIX_STATE_DIR: state, NO_COLOR: '1', ...env },
    maxBuffer: 2 ** 24,
    timeout: 100_000,
  });
  const seen = JSON.parse(stdout) as { screen: string; status: number; restored: boolean };
  expect(seen.restored).toBe(true);
  const read = (file: string) => fs.readFileSync(path.resolve(root, file), 'utf8');
  const history = () => {
    const folder = path.join(state, 'history');
    return fs.readdirSync(folder).map((name) => read(path.join(folder, name)));
  };
  return { ...seen, read, history };
}

describe('on a terminal', () => {
  const size = { 'size.py': 'import os\nprint(os.get_terminal_size().columns, [os.isatty(n) for n in range(3)])\n' };

  test.each([
    [`${run} -- python3 size.py`, '100 [True, True, True]\r\n'],
    [`echo 1 | ${run} -- python3 size.py`, '100 [False, True, True]\r\n'],
    [`${run} -- python3 size.py 2>log`, '100 [True, True, False]\r\n'],
    [`${run} --json -- python3 size.py >result`, '100 [True, True, True]\r\n'],
    [`set -m; ${run} -- python3 size.py & wait $!`, '100 [True, True, True]\r\n'],
    ['tracefix hang --provider none -- python3 size.py', '100 [True, True, True]\r\n'],
  ])('the program has the streams that it was given: %s', async (line, printed) => {
    expect(await onTerminal(size, line)).toMatchObject({ status: 0, screen: expect.stringContaining(printed) });
  });

  test('raw keys and a resize reach the program', async () => {
    const program = `process.stdin.setRawMode(true).on('data', (key) => (console.log('got', key[0]), process.exit()));
      process.stdout.on('resize', () => console.log('now', process.stdout.columns));
      console.log('ready');`;
    const steps: [string, string | number][] = [
      ['ready', 61],
      ['now 61', '\x03'],
    ];
    const { screen, status } = await onTerminal({ 'keys.js': program }, `${run} -- node keys.js`, steps);
    expect([screen, status]).toEqual([expect.stringMatching(/^ready\r\nnow 61\r\ngot 3\r\n/), 0]);
  });

  test('arguments and variables arrive unchanged', async () => {
    const program = 'console.log(JSON.stringify([process.argv[2], process.env.SHELL, process.env["log.level"]]))';
    const line = `env log.level=all SHELL=/bin/fish node ${cliPath} run --provider none -- node show.js "it's \\$HOME *"`;
    expect((await onTerminal({ 'show.js': program }, line)).screen).toContain(`["it's $HOME *","/bin/fish","all"]`);
  });

  const waiting = {
    'wait.py': 'import time\ntry:\n    print("ready")\n    time.sleep(60)\nfinally:\n    print("tidied")\n',
  };

  test.each([`${run} -- python3 wait.py`, `${run} -- python3 wait.py </dev/null`])(
    'Ctrl+C lets the program tidy up, and cancels: %s',
    async (line) => {
      const ended = await onTerminal(waiting, `exec ${line}`, [['ready', '\x03']]);
      expect(ended).toMatchObject({ status: 130, screen: expect.stringMatching(/tidied[^]*Cancelled/) });
    },
  );

  test('Ctrl+C at the question about a permission cancels', async () => {
    const files = {
      'log.py': 'total = 1\nprint(totl)\nimport subprocess\nsubprocess.run(["git", "init"], check=True)\n',
    };
    const ended = await onTerminal(files, `exec ${run} -- python3 log.py`, [['[o/a/N]', '\x03']], {
      TRACEFIX_SANDBOX: 'off',
    });
    expect(ended).toMatchObject({ status: 130, screen: expect.stringContaining('Cancelled') });
  });

  test("a server's failure is worked on while it has the keyboard, and Ctrl+C then ends both", async () => {
    const server = `const server = require('http').createServer((_request, response) => {
  const total = 6;
  try {
    response.end(String(totl));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
});
server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)));
`;
    const call = 'until test -s port; do sleep 0.1; done; node -e "fetch(\\"http://127.0.0.1:$(cat port)\\")"';
    const line = `(${call}) & exec ${run} -- node server.js`;
    const ended = await onTerminal({ 'server.js': server }, line, [['history apply', '\x03']], { VITEST: '' });
    expect(ended).toMatchObject({
      status: 1,
      screen: expect.stringMatching(/\r\nVerified: GET \/ now succeeds.*\r\n/),
    });
  });

  test('the time limit lets the program tidy up', async () => {
    const server = {
      'serve.js':
        'process.on("SIGINT", () => (console.log("tidied"), process.exit(3)));\nconsole.log(new TypeError("late").stack);\nsetInterval(() => {}, 100);\n',
    };
    const { screen } = await onTerminal(server, `${run} --timeout 2 -- node serve.js`);
    expect(screen).toContain('tidied\r\n');
  });

  test('a missing program is named', async () => {
    const ended = await onTerminal({}, `${run} -- no-such-program`);
    expect(ended).toMatchObject({ status: 2, screen: expect.stringContaining('Could not start "no-such-program"') });
  });

  const login = `import getpass
def main():
    user = input("User: ")
    p = getpass.getpass("Word: ")
    backwards = p[::-1]
    total = len(user) + len(backwards)
    print(totl)
main()
`;

  test('a fix is verified with what was typed, and none of that is stored', async () => {
    const { screen, read, history } = await onTerminal(
      { 'login.py': login },
      `${run} --json -- python3 login.py >out`,
      [
        ['User: ', 'margarez\x7ft\r'],
        ['Word: ', 'swordfish\r'],
      ],
    );
    expect(JSON.parse(read('out'))).toMatchObject({ outcome: 'verified' });
    expect(screen).not.toContain('swordfish');
    expect(history()).toHaveLength(1);
    expect(history().join('') + read('out')).not.toMatch(/margaret|swordfish|hsifdrows/);
  });

  test('a password from read -s is masked even where the program prints it', async () => {
    const files = { 'login.sh': 'read -s -p "Word: " word\necho\necho "refused $word" >&2\nexit 3\n' };
    const { screen, history } = await onTerminal(files, `${run} -- bash login.sh`, [['Word: ', 'swordfish\r']]);
    expect(screen).toMatch(/^Word: \r\nrefused swordfish\r\n/);
    expect(history()).toEqual([expect.not.stringContaining('swordfish')]);
  });

  test('without `script`, a password is still hidden', async () => {
    const files = { 'ask.py': 'import getpass\nprint(len(getpass.getpass("Word: ")), "letters")\n' };
    const line = `ln -s "$(python3 -c 'import sys; print(sys.executable)')" ../bin/py; PATH=../bin ${run} -- py ask.py`;
    const { screen } = await onTerminal(files, line, [['Word: ', 'swordfish\r']]);
    expect(screen).toMatch(/^Word: \r\n9 letters/);
  });
});

test.each<[string, string[], string | undefined]>([
  ['an echoed line', ['>ab\x7fc\r', 'ab\b \bc\r\n'], 'ac\n'],
  ['a paste of two lines', ['>one\rtwo\r', 'one\r\ntwo\r\n'], 'one\ntwo\n'],
  ['a line shown as stars', ['>p', '*', '>w\r', '*\r\n'], 'hidden-input\n'],
  ['a hidden line that is printed later', ['>word\r', '\r\nword\r\n'], 'hidden-input\n'],
  ['keys with no Enter', ['>q'], undefined],
])('later runs, after %s', (_, events, expected) => {
  const typed = new TypedInput();
  for (const event of events) {
    if (event.startsWith('>')) typed.addKeys(Buffer.from(event.slice(1)));
    else typed.addOutput(event);
  }
  expect(typed.replay()).toBe(expected);
});

test('a description in UTF-16BE is read as it was written', async () => {
  const input = Buffer.from('\uFEFFThe café total is wrong', 'utf16le').swap16();
  const { json } = await tracefix(
    makeFolder(),
    ['fix', '--provider', 'none', '--json', '--error-file', '-', '--', 'true'],
    { input },
  );
  expect(json.failure?.message).toBe('The café total is wrong');
});

describe('into a pipe', () => {
  test('a long console.error does not cost the traceback', async () => {
    const root = makeFolder({
      'main.js': 'console.error("x".repeat(700_000));\nconst total = 1;\nconsole.log(totl);\n',
    });
    const { json, stderr } = await tracefix(root, ['run', '--provider', 'none', '--json', '--', 'node', 'main.js']);
    expect(stderr.includes(`${'x'.repeat(700_000)}\n`)).toBe(true);
    expect(json).toMatchObject({ outcome: 'verified', failure: { type: 'ReferenceError' } });
  });

  test('output that is not UTF-8 passes unchanged', () => {
    const args = [cliPath, 'run', '--provider', 'none', '--', 'printf', String.raw`\377\351`];
    expect(execFileSync(process.execPath, args, { cwd: makeFolder() }).toString('hex', 0, 2)).toBe('ffe9');
  });
});
