import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failureFromExit } from '../../src/failures/bare-exit';
import { patchFromEdits } from '../../src/patch';
import { createRedactor } from '../../src/system/redaction';
import { countRedactionMarkers } from '../../src/system/secrets/marker';
import { makeFolder } from '../support/folders';

const fresh = () => createRedactor({ env: {} });
const marker = (number: number) => `[REDACTED_SECRET_${number}]`;
// Keys are put together here, so that no scanner takes this file for a leak.
const random = 'q7Zx2Lm9Pw4Rt8Vb1Nc6Hd3Jf5Kg0SyAeUiO';
const [keyStart, keyEnd] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
const keyLine = `MIIE${random}+/${random.slice(0, 22)}`;

/** § stands for the secret. */
const places = [
  'password = "§"',
  "DB_PASSWORD: str = '§'",
  'const apiKey: string = `§`;',
  'secret := "§"',
  'self.client_secret = b"§"',
  'SECRET_KEY = (\n    "§"\n)',
  'config["api_key"] = "§"',
  "'password' => '§',",
  'if password == "§":',
  'os.getenv("SECRET_KEY", "§")',
  "process.env.API_TOKEN ?? '§'",
  "{'db': {'user': 'app', 'password': '§'}, 'port': 5432}",
  '{"auth":{"accessToken":"§"}}',
  '"{\\"password\\": \\"§\\"}"',
  "Settings(user='app', token='§')",
  "{ headers: { 'x-api-key': '§' } }",
  "[('password', '§')]",
  '<password>§</password>',
  'export GITHUB_TOKEN=§',
  'PGPASSWORD=§ psql',
  '  password: §',
  'password = §',
  'password = §   ',
  'password = § ; the old one',
  '"password = §\\nuser = app"',
  'connecting with password = § to db',
  'host=db password=§ user=app',
  'Server=db;Pwd=§;',
  'GET /v1?page=2&access_token=§&x=1',
  'postgres://app:§@db:5432/shop',
  'redis://:§@cache',
  'Authorization: Bearer §',
  "{'Authorization': 'Basic §'}",
  'deploy --password § --verbose',
  'deploy --api-key=§',
  "deploy --token '§'",
  "['deploy', '--token', '§']",
  'curl -u app:§ example.com',
  'mysql -u root -p§ shop',
  'char password[] = "§";',
  '#define WIFI_PASSWORD   "§"',
  'ENV API_KEY §',
  'let api_key = String::from("§");',
  'var password = @"§";',
  'builder.username("app").password("§").build()',
  'client.setApiKey("§")',
  'machine example.com login kim password §',
];

describe('is hidden', () => {
  test.each(places)('%j', async (place) => {
    expect((await fresh()).redact(place.replace('§', 'hunter2'))).toBe(place.replace('§', marker(1)));
  });

  test.each([
    ['password = "§"', 'correct horse battery'],
    ['password = "§"', 'a\\"b'],
    ['password = "§"', 'FAKE_SECRET_VALUE'],
    ['password = "§"', '$2b$12$abcdef'],
    ['password = "§"', '!@#$%^&*'],
    ['password = "§"', ',abc'],
    ["password = '§", 'cut short'],
    ['PASSWORD=§', 'p&ss;w(rd'],
    ['PASSWORD=§', 'my.pass.word'],
    ['[db]\nuser = app\n\n# Ask Kim.\npassword = §\nport = 5432', 'swordfish'],
    ['[db]\r\npassword = § ; why\r\n', 'correct horse battery'],
    ['[client]\n  password=§', 'Pa;ss_word'],
    ["read '[db]\\nuser = app\\npassword = §\\n'", 'swordfish'],
    ['@@ -1,2 +1,2 @@\n [db]\n+password = §', 'swordfish'],
    ['db.password = §\ndb.url = jdbc:postgresql://db/shop', 'Swordfish'],
    ['host = 10.0.0.5\napi_key = §', 'abc'],
    ['db-password = §', 'swordfish'],
    ['conf/app.ini:3: password = §', 'swordfish'],
    ['2024-05-01 10:00:00 login with user = kim, password = §, retries = 3', 'swordfish'],
    ['INFO:root:password = §', 'Swordfish'],
    ['ValueError: refused (password = §)', 'swordfish'],
    ['password: §', 'mysecretpassword'],
    ['password: §', 'super-secret'],
    ['password: §', 'p&ss,w0rd'],
    ['{"password": §}', '12345678'],
    ['key = "§"', random],
    ['Cookie: §', 'theme=dark; session=abcdef'],
    ['mysql://app:§@db/shop', 'p@ss'],
    ['mysql://app:§@db/shop', 'a/b+c'],
    ['https://§@example.com/repo.git', random],
    ...['ghp_', 'sk-', 'sk-proj-', 'sk_live_', 'xoxb-', 'AIza', 'hf_', 'glpat-'].map((prefix) => [
      'bad key "a\\n§".',
      prefix + random,
    ]),
    ['id §.', `AKIA${'Q7ZX'.repeat(4)}`],
    ['got §', `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${random}`],
  ])('%j with %j', async (place, secret) => {
    expect((await fresh()).redact(place.replace('§', () => secret))).toBe(place.replace('§', marker(1)));
  });

  test.each([
    ['as a file', `${keyStart}\r\n${keyLine}\r\nabcdwxyz\r\n${keyEnd}\r\n`],
    ['in a string', JSON.stringify({ pem: `${keyStart}\n${keyLine}\nabcdwxyz\n${keyEnd}` })],
    ['with line numbers', `1 | ${keyStart}\n2 | ${keyLine}\n3 | abcdwxyz\n4 | ${keyEnd}`],
    ['without its end', `${keyStart}\n${keyLine}\n${keyLine.slice(0, 20)}`],
    ['without its start', `${keyLine}\nabcdwxyz\n${keyEnd}`],
  ])('a private key %s', async (_, key) => {
    const redactor = await fresh();
    const redacted = redactor.redact(`${key}\nValueError: bad key`);
    expect(redacted).not.toMatch(/MIIE|q7Zx|wxyz/);
    expect(redacted.split('\n')).toHaveLength(key.split('\n').length + 1);
    expect(redacted).toMatch(/ValueError: bad key$/);
    expect(redactor.restore(redacted)).toBe(`${key}\nValueError: bad key`);
  });

  test('a secret that is named in one place and bare in another', async () => {
    const { redact } = await fresh();
    expect(redact('login failed (pa55word9)\npassword="pa55word9"')).not.toContain('pa55');
    redact(`${keyStart}\n${keyLine}\n${keyEnd}`);
    expect(redact(`no line reads \`${keyLine}\``)).toBe(`no line reads \`${marker(2)}\``);
  });
});

test.each([
  '#define END_TOKEN "<|end|>"\n#define PASSWORD_LENGTH 128000\n#define API_KEY OTHER_KEY',
  'ENV API_KEY ${API_KEY}',
  'prompts.password("Your password")',
  'apikey("Description")',
  'password = request.form["password"]',
  'token = tokens[0]',
  'key = "name"',
  'token = "NUMBER"',
  'if token == "(":',
  'connect(user=user, password=password)',
  'connect(password=args.password, token=tok)',
  'self.api_key = api_key',
  'password = hashed',
  'password = read_password()',
  'user = name\npassword = hashed\nurl = "http://localhost"',
  'rows = [\n    [first]\n]\npassword = hashed',
  'password = value1 if given else value2',
  'const password = value1;',
  'connect(user = name, password = value1, port = 1)',
  '[db]\npassword = ${DB_PASSWORD}\nsecret = %(shared)s\napi_key =\nuse_token = true',
  '2024-05-01 10:00:00 ERROR     password = hashed',
  'ERROR could not run password = read_password()',
  'password: string;',
  'def login(password: str = "", token: Token | None = None):',
  'SECRET_KEY = os.environ["SECRET_KEY"]',
  'API_KEY=$API_KEY',
  'API_KEY=os.environ.get("A")',
  'password: "${DB_PASSWORD}"',
  'password = input("Password: ")',
  'print("Password: ", password, "!")',
  'print("token: " + token + "!")',
  'fields = ("password", "email")',
  'RESET_PASSWORD = "reset-password"',
  'errors = { password: "Password is too short" }',
  "credentials = '%s:%s' % (user, password)",
  "fetch(url, { credentials: 'same-origin' })",
  'max_tokens = 4096',
  'token_type = "access"',
  'headers = {"Authorization": f"Bearer {token}"}',
  'url = f"postgres://{user}:{password}@{host}/db"',
  'http://localhost:3000/@vite/client',
  'parser.add_argument("--password", help="Your password")',
  'usage: app [--token TOKEN] --password is required',
  'docker run -u 1000:1000 app',
  "KeyError: 'password'",
  'SyntaxError: Unexpected token: punc',
  'at run (/cache/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b/token.js:10:5)',
  'at /app/src/auth.ts:120:15',
  'tests/test_auth.py::test_password PASSED',
  'tests/test_auth.py::test_token::test_expired2024 FAILED',
  'class="sk-loading-spinner-container"',
  `if pem.startswith("${keyStart}"):\n    return loadPrivateKey(pem)`,
])('%j stays', async (code) => {
  expect((await fresh()).redact(code)).toBe(code);
});

test('values are learnt from .env files, variables and the caller, and ordinary ones are not', async () => {
  const root = makeFolder({
    '.env': `DB_PASSWORD="sword fish!" # why\nPORT=8000\nAPP_NAME=shop\nMAILER=${random}\nADMIN_PASSWORD=postgres\nTOKEN_FILE=/run/token\n`,
    'services/api/.env.local': 'export DATABASE_URL=postgres://app:p%40ssw@db/shop\n',
    '.env.example': 'API_KEY=example-value\n',
  });
  const env = {
    MY_TOKEN: 'from-the-shell',
    STRIPE_KEY: 'letters-only-key',
    PWD: '/home/app',
    MAX_TOKENS: '100000',
    UNSET: null,
  };
  const { redact } = await createRedactor({ root, env, secrets: ['model-key', '', undefined] });
  for (const secret of [
    'sword fish!',
    'sword+fish%21',
    'sword%20fish!',
    random,
    'p@ssw',
    'from-the-shell',
    'letters-only-key',
    'model-key',
  ]) {
    expect(redact(`bad ${secret} here`)).toMatch(/^bad \[REDACTED_SECRET_\d+\] here$/);
  }
  const ordinary = 'shop 8000 postgres /run/token example-value /home/app 100000';
  expect(redact(ordinary)).toBe(ordinary);
});

test('markers are stable, and one from elsewhere is never given a meaning', async () => {
  const { redact, restore } = await fresh();
  expect(redact(`${marker(1)} password="one" secret="two"`)).toBe(
    `${marker(1)} password="${marker(2)}" secret="${marker(3)}"`,
  );
  expect(redact('passwd="two"')).toBe(`passwd="${marker(3)}"`);
  expect(restore(`${marker(1)} ${marker(3)}`)).toBe(`${marker(1)} two`);
  expect([marker(1), 'log("[REDACTED]")'].map(countRedactionMarkers)).toEqual([1, 0]);
});

test('an edit may quote a redacted line, and no marker reaches the source', async () => {
  const source = 'connect(password="hunter2", port="5432")\n';
  const project = { root: makeFolder({ 'a.py': source }), overlay: new Map() };
  const { redact, restore } = await fresh();
  const fixed = redact(source).replace('"5432"', '5432');
  const edit = (replace: string) =>
    patchFromEdits(project, [{ kind: 'replace', path: 'a.py', search: restore(redact(source)), replace }]);
  expect((await edit(restore(fixed))).changes[0].after).toBe('connect(password="hunter2", port=5432)\n');
  await expect(edit(fixed)).rejects.toMatchObject({ code: 'patch-redaction-marker' });
});

describe('properties', () => {
  const settings = { seed: 16, numRuns: 1000 };
  const secret = fc.stringMatching(/^[a-z]{2}[0-9][A-Za-z][0-9][A-Za-z0-9]{4,20}$/);
  const fragment = fc.oneof(
    fc.constantFrom(
      ...places.flatMap((place) => place.split('§')),
      keyStart,
      keyEnd,
      keyLine,
      'SECRET',
      '\n',
      '\r\n',
      '\\',
      ' ',
    ),
    secret,
    fc.string(),
  );

  test('redaction keeps the lines, is idempotent, and restore undoes it', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fragment), async (fragments) => {
        const { redact, restore } = await createRedactor({ env: {}, secrets: ['SECRET'] });
        const text = fragments.join('');
        const redacted = redact(text);
        expect(redacted.match(/[\r\n]/g)).toEqual(text.match(/[\r\n]/g));
        expect(redact(redacted)).toBe(redacted);
        expect(restore(redacted)).toBe(text);
      }),
      settings,
    );
  });

  test('no secret survives in any mix of places', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.constantFrom(...places), secret)), async (lines) => {
        const redacted = (await fresh()).redact(lines.map(([place, value]) => place.replace('§', value)).join('\n'));
        for (const [, value] of lines) expect(redacted).not.toContain(value);
      }),
      settings,
    );
  });

  // A pattern that backtracks would take hours on these, and so meet the test's time limit.
  test.each([
    'a',
    ' ',
    'eyJ',
    'password=',
    'token:',
    'login("',
    'keys=[',
    'secrets:\n',
    'password = a\n',
    'password = a ',
    'token="',
    '--token=',
    '://a:',
    'mysql ',
    'key="""',
    keyStart,
    `${keyEnd} a`,
  ])('a megabyte of %j is read to its end', async (unit) => {
    const { redact, restore } = await fresh();
    const text = unit.repeat(2 ** 20 / unit.length);
    expect(restore(redact(text)) === text).toBe(true);
  });
});

test('no secret is left half, wherever a long output is cut', async () => {
  const redactor = await fresh();
  for (const separator of ['\n', ' '])
    for (let after = 3950; after < 4000; after++) {
      const output = ['starting', 'postgres://kim:marmalade@db/shop', '.'.repeat(after)].join(separator);
      expect(redactor.redact(JSON.stringify(failureFromExit(1, output)))).not.toContain('lade');
    }
});
