// What a model, the history and an MCP client really receive from the built command line.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tracefix } from '../cli/tracefix';
import { connect } from '../mcp/server';
import { makeFolder, type Files } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply, toolReply, type ScriptedReply } from '../support/scripted-model';

const python = execFileSync('python', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
const unsure = JSON.stringify({ rootCause: 'Perhaps the settings.', confidence: 'low' });
const givingUp = analysisReply({ rootCause: 'A setting is missing.', userAction: 'Add it.' });

async function fix(files: Files, command: string[], replies: ScriptedReply[]) {
  const [root, state, model] = [makeFolder(files), makeFolder(), await scriptedModel(replies)];
  const env = { TRACEFIX_STATE_DIR: state, HOME: makeFolder() };
  const { stdout, json } = await tracefix(root, ['run', '--json', ...model.flags, '--', ...command], { env });
  const history = readdirSync(path.join(state, 'history')).map((name) =>
    readFileSync(path.join(state, 'history', name), 'utf8'),
  );
  const sent = model.requests.flatMap(({ messages }) => messages.map(({ content }) => content)).join('\n');
  expect(history).toHaveLength(1);
  return { root, json, sent, all: [sent, stdout, ...history].join('\n') };
}

test('a missing key sends the keys of the config files, and no secret under any name', async () => {
  const files = {
    'app.py': `import configparser, json

API_KEYS = {"maps": "quince-jelly"}


def start():
    config = json.load(open("config.json"))
    ini = configparser.ConfigParser()
    ini.read("app.ini")
    p, q, m = config["db"]["password"], config["mailer"], ini["credentials"]["mail"]
    word = open("secrets/db_password.txt").read()
    line = open(".pgpass").readline()
    parts = line.split(":")
    rc = open(".npmrc").read()
    raw = open("deploy.yaml").read()
    k = API_KEYS["maps"]
    print("using", p, word, k)
    return config["region_of_warehouse"], p, q, m, word, line, parts, rc, raw, k


start()
`,
    'config.json':
      '{\n"port": 8080,\n"mailer": "gooseberry",\n"db": {"password": "marmalade"},\n"apiKeys": {"maps": "elderflower"}\n}\n',
    'app.ini': '[credentials]\nmail = butterscotch\n',
    'deploy.yaml': 'env:\n  - name: DB_PASSWORD\n    value: liquorice\nprivate_key: |\n  pomegranate\n',
    'app.toml': 'tokens = ["tangerine"]\n',
    'secrets/db_password.txt': 'clementine\n',
    '.pgpass': 'db:5432:shop:kim:blackcurrant\n',
    '.npmrc': '//registry.example.com/:_authToken=cinnamon\n',
  };
  const looks = [
    toolReply('read_file', { path: 'config.json' }),
    toolReply('read_file', { path: 'app.toml' }),
    toolReply('read_file', { path: 'deploy.yaml' }),
    toolReply('search', { text: 'mail' }),
    toolReply('run', { what: 'command' }),
  ];
  const { sent, all } = await fix(files, [python, 'app.py'], [unsure, ...looks]);
  for (const shown of [
    '"port": 8080',
    '"apiKeys": {"maps": "[REDACTED',
    'tokens = ["[REDACTED',
    'name: DB_PASSWORD',
    "p = '[REDACTED",
  ])
    expect(sent).toContain(shown);
  const leaked =
    /quince|gooseberry|marmalade|elderflower|butterscotch|liquorice|pomegranate|tangerine|clementine|blackcurrant|cinnamon/;
  expect(all.split('\n').filter((line) => leaked.test(line))).toEqual([]);
});

test("pytest's shortened comparison gives away no part of a known secret", async () => {
  const files = {
    'test_key.py':
      'def test_key():\n    got = open(".env").read().strip().split("=")[1]\n    assert got == "something else entirely"\n',
    '.env': 'API_KEY=f3a9c1d7e5b2468009e8c7d6e5f4a3b2\n',
  };
  const { sent, all } = await fix(files, [python, '-m', 'pytest', '-q'], [givingUp]);
  expect(sent).toMatch(/assert '\[REDACTED_SECRET_\d+\]\.\.\./);
  expect(all).not.toMatch(/f3a9c1|f4a3b2/);
});

test("a model's edit of a line with a marker is verified, and its patch applies without the password", async () => {
  const source = 'const login = (user, word, port) => port.toFixed();\nlogin("kim", "marmalade", "80");\n';
  const edit: ScriptedReply = ({ messages }) => {
    const search =
      /login\("kim", "\[REDACTED_SECRET_\d+\]", "80"\)/.exec(messages.map(({ content }) => content).join())?.[0] ?? '';
    return editsReply([{ kind: 'replace', path: 'app.js', search, replace: search.replace('"80"', '80') }]);
  };
  const { root, json, all } = await fix(
    { 'app.js': source },
    ['node', 'app.js'],
    [analysisReply({ rootCause: 'The port is text.' }), edit],
  );
  expect(json.outcome).toBe('verified');
  expect(all).not.toContain('marmalade');
  expect(json.readablePatch).toMatch(/^\+login\("kim", "\[REDACTED_SECRET_\d+\]", 80\);$/m);
  execFileSync('git', ['apply'], { cwd: root, input: json.patch });
  expect(readFileSync(path.join(root, 'app.js'), 'utf8')).toBe(source.replace('"80"', '80'));
});

test('an MCP client gets a patch without the password beside it, and can verify and apply it', async () => {
  const source = 'total = 3\nDB_PASSWORD = "marmalade"\nprint(totl)\nprint("done")\n';
  const root = makeFolder({ 'app.py': source });
  const agent = await connect(root, ['--provider', 'none'], { HOME: makeFolder() });
  onTestFinished(() => agent.client.close());
  const command = [python, 'app.py'];
  const fixed = await agent.call('fix_failure', { command });
  const verified = await agent.call('verify_patch', { command, patch: fixed.patch });
  expect([fixed.outcome, verified.outcome]).toEqual(['verified', 'verified']);
  expect(JSON.stringify([fixed, verified])).not.toContain('marmalade');
  expect(fixed.patch).toContain('@@\n-print(totl)\n+print(total)\n print("done")\n');
  execFileSync('git', ['apply'], { cwd: root, input: fixed.patch });
  expect(readFileSync(path.join(root, 'app.py'), 'utf8')).toBe(source.replace('totl', 'total'));
});

test('parse --json holds no secret of the log', async () => {
  const root = makeFolder({ '.env': 'DB_PASSWORD=marmalade\n' });
  const input = `Traceback (most recent call last):
  File "app.py", line 7, in start
    connect("postgres://kim:gooseberry@db/shop")
ValueError: marmalade was refused
`;
  const { stdout, json } = await tracefix(root, ['parse', '--json'], { input, env: { HOME: makeFolder() } });
  expect(json.failures).toMatchObject([{ message: expect.stringMatching(/^\[REDACTED_SECRET_\d+\] was refused$/) }]);
  expect(stdout).not.toMatch(/marmalade|gooseberry/);
});

test("an MCP client gets no part of a secret at which a watched program's output is cut", async () => {
  const root = makeFolder({ 'app.js': `console.log('postgres://kim:gooseberry@db/shop', '.'.repeat(7980));\n` });
  const agent = await connect(root, ['--provider', 'none'], { HOME: makeFolder() });
  onTestFinished(() => agent.client.close());
  const watch = { command: 'node', args: ['app.js'], timeout: 60_000 };
  const { output } = await agent.call('debugger_detect_hang', watch);
  expect(output).toContain('.'.repeat(7980));
  expect(output).not.toContain('berry');
});
