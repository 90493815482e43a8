import { describe, expect, test } from 'vitest';
import { createRedactor } from '../../src/system/redaction';
import { makeFolder } from '../support/folders';

const fresh = (files?: Record<string, string>, env = {}) => createRedactor({ root: files && makeFolder(files), env });
const fill = (text: string, secret: string) => text.replaceAll('§', () => secret);
// A plain word has no form to be known by.
const secrets = ['marmalade', 'Tr0ub4dor-x9', 'k!ng$Fish_77'];

describe('in code and output', () => {
  test.each([
    'login(user, "§")',
    'smtp.login("kim@example.com", "§")',
    "await client.signIn(email, '§');",
    'ftp = FTP("ftp.example.com", "kim", "§")',
    'requests.get(url, auth=("kim", "§"))',
    'session.auth = (user, "§")',
    'requests.get(url, auth=["kim", "§"])',
    'HTTPBasicAuth("kim", "§")',
    'HTTPDigestAuth(\n    os.environ["USER"],\n    "§",\n)',
    'pika.PlainCredentials("kim", "§")',
    'GraphDatabase.driver(uri, auth=basic_auth("neo4j", "§"))',
    "new Sequelize('shop', 'kim', '§', { dialect: 'mysql' })",
    "new Sequelize(config.name, config.user, '§')",
    'DriverManager.getConnection(url, "kim", "§");',
    'new NetworkCredential("kim", "§")',
    'pymysql.connect("db", "kim", "§", "shop")',
    'req.SetBasicAuth("kim", "§")',
    "request(app).get('/').auth('kim', '§')",
    "jwt.sign({ id: user.id }, '§')",
    'jwt.encode(payload, "§", algorithm="HS256")',
    'def open_shop(name, password):\n    pass\nopen_shop("main", "§")',
    'cx_Oracle.connect("scott/§@dbhost:1521/orcl")',
    'sqlplus scott/§@orcl',
    'jdbc:oracle:thin:scott/§@//db:1521/orcl',
    'sql.Open("mysql", "kim:§@tcp(db:3306)/shop")',
    'dial failed for kim:§@unix(/tmp/mysql.sock)/shop',
    '"Server=db; User Id=sa; Password=§; Encrypt=true"',
    '"Server=db;User Id=sa;Password=my §;"',
    '"Server = db; User Id = sa; Password = §"',
    '"DRIVER={ODBC Driver 18};SERVER=db;UID=sa;PWD={§;x}"',
    '"host=db user=kim password=§ dbname=shop"',
    'API_KEYS = {"maps": "§", "mail": "other-one"}',
    'API_KEYS: dict[str, str] = {\n    "maps": "§",\n}',
    'const apiKeys = Object.freeze({ maps: "§" });',
    'PASSWORDS = ["§"]',
    'API_TOKENS = ["§"]',
    "{'credentials': {'mail': '§'}}",
    'secrets:\n  mail: §\n',
    '[credentials]\nmail = §\n',
    'private_key: |\n  §\n',
    '- name: DB_PASSWORD\n  value: §\n',
    '{"name": "DB_PASSWORD", "value": "§"}',
    "CREATE USER kim WITH PASSWORD '§'",
    "ALTER USER kim IDENTIFIED BY '§';",
    'oracledb.connect("scott", "§", dsn)',
    'await loginUser(page, "kim", "§")',
    'keyring.set_password("shop", "kim", "§")',
    'User.objects.create_user("kim", "kim@example.com", "§")',
    'USER, PASSWORD = "kim", "§"',
    "createTransport({ auth: { user: 'kim', pass: '§' } })",
    "page.fill('#password', '§')",
    'btoa("kim:§")',
    'base64.b64encode(b"kim:§")',
    "http.get({ host, auth: 'kim:§' })",
  ])('%j', async (place) => {
    for (const secret of secrets) {
      const redactor = await fresh();
      const redacted = redactor.redact(fill(place, secret));
      expect(redacted).not.toContain(secret.slice(-6));
      expect(redactor.restore(redacted)).toBe(fill(place, secret));
    }
  });

  test.each([
    'login(user, password)',
    'login(request, user, backend="django.contrib.auth.backends.ModelBackend")',
    'requests.get(url, auth=(user, os.environ["API_PASSWORD"]))',
    "passport.authenticate('local', { failureRedirect: '/login' })",
    'socket.connect(("localhost", 80))',
    'tokens = ["NUMBER", "PLUS", "(", "while"]',
    'tokens = ["function", "continue", "identifier"]',
    'keys = ["first_name", "last_name"]',
    'credentials = {"user": name, "password": typed}',
    'auth = {"type": "basic", "header": "Authorization"}',
    'uses: actions/checkout@v4',
    'npm install @types/node@20 lodash/fp@latest',
    'git clone git@github.com:kim/shop.git',
    'image: library/postgres@sha256:abcdef',
    'assertEqual(user.name, "Kim Lee")',
    'print(user, "logged in")',
    'login(user, typed, "/home", "80")',
    "os.path.join(system_root, 'System32')",
    "const optionKeys = ['reportUnusedDisableDirectives'];",
  ])('%j stays', async (code) => {
    expect((await fresh()).redact(code)).toBe(code);
  });
});

const configs = {
  'app.yaml': 'port: 8080\nsecrets:\n  mail: §\n',
  'list.yml': 'port: 8080\ntokens:\n- §\n',
  'block.yaml': 'port: 8080\nprivate_key: |\n  §\n  more\n',
  'flow.yaml': 'port: 8080\nkeys: {maps: "§"}\n',
  'anchor.yaml': 'port: 8080\nshared: &login §\ndb:\n  password: *login\n',
  'broken.yaml': 'port: 8080\n\tmail: [§\n',
  'k8s/deploy.yaml': 'port: 8080\nenv:\n  - name: DB_PASSWORD\n    value: §\n',
  'k8s/swapped.yaml': 'port: 8080\nenv:\n  - value: §\n    name: DB_PASSWORD\n',
  'compose.yaml': 'port: 8080\nenvironment:\n  - DB_PASS=§\n',
  'app.ini': '[web]\r\nport = 8080\r\n[credentials]\r\nmail = §\r\n',
  'app.toml': 'port = 8080\ntokens = [\n  "§",\n]\n',
  'config.json': '\uFEFF{"port": 8080, "apiKeys": {"maps": "§"}}',
  'broken.json': '{"port": 8080 "mail": \'§\',}',
  'app.properties': 'port=8080\nmail.login=§\n',
  'web.config': '<app port="8080"><add key="Mail" value="§"/></app>',
  'plain.json': '{"port": 8080, "mailer": "§"}',
  'comment.yaml': 'port: 8080 # was §\n',
  'users.csv': 'port,password\n8080,§\n',
};

describe('a config file', () => {
  test.each(Object.entries(configs))('%s keeps its keys and loses its secret', async (file, template) => {
    for (const secret of secrets) {
      const [redactor, text] = [await fresh(), fill(template, secret)];
      const shown = await redactor.redactFile(file, text, "'prot'");
      expect(shown).not.toContain(secret.slice(-6));
      expect(shown).toMatch(/port[^]*8080/);
      expect(shown.split('\n')).toHaveLength(text.split('\n').length);
      expect(redactor.restore(shown)).toBe(text);
    }
  });

  test('shows harmless values and the one that failed, unless that is a secret', async () => {
    const text = 'host: db.internal\ndebug: true\nlog: ./app.log\nretries: seventeen\npassword: marmalade\n';
    const shown = await (await fresh()).redactFile('app.yaml', text, "bad numbers: 'seventeen', 'marmalade'");
    expect(shown).toBe(text.replace('marmalade', '[REDACTED_SECRET_1]'));
  });
});

describe('a value is learnt from', () => {
  test.each(
    Object.entries({
      ...Object.fromEntries(Object.entries(configs).filter(([file]) => !/broken|comment|plain/.test(file))),
      'config.json': '{"db": {"pass": "§"}}',
      'settings/prod.json': '{"mailer": "§"}',
      'secrets/db_password.txt': '§\n',
      'secrets/mail': '§\r\n',
      'db_password.txt': '§\n',
      'token.txt': '§\n',
      '.token': '§\n',
      'api.key': '§\n',
      '.pgpass': '# logins\ndb:5432:shop:kim:§\n',
      '.npmrc': 'save-exact=true\n//registry.example.com/:_authToken=§\n',
      '.netrc': 'machine example.com login kim password §\n',
      '.my.cnf': '[client]\npassword=§\n',
      'shop/db.py': 'DB_PASSWORD = "§"\n',
      'lib/db.js': 'export const url = "postgres://kim:§@db/shop";\n',
      'service.json': '{"tokens": ["§"]}',
      '.git-credentials': 'https://kim:§@example.com\n',
      'shop/settings.py': 'DATABASES = {"default": {"PASSWORD": "§"}}\n',
    }),
  )('%s', async (file, template) => {
    for (const secret of secrets) {
      const redactor = await fresh({ [file]: fill(template, secret) });
      expect(redactor.redactValue(`p = '${secret}'`)).not.toContain(secret);
      expect(redactor.redactValue(`line = 'a:${secret}\\n'`)).not.toContain(secret);
    }
  });

  test('the logins in the home folder, and a file that a variable names', async () => {
    const home = makeFolder({ '.pgpass': '*:*:*:kim:marmalade\n', mounted: 'swordfish\n' });
    const redactor = await fresh({}, { HOME: home, DB_PASSWORD_FILE: `${home}/mounted` });
    expect(redactor.redact('kim marmalade swordfish')).toBe('kim [REDACTED_SECRET_1] [REDACTED_SECRET_2]');
  });

  test("no password that is also the project's name, and no ordinary setting", async () => {
    const config = '{"db": {"name": "shop", "password": "shop", "host": "localhost"}, "colour": "turquoise"}';
    const code = 'from shop import db\nconnect("localhost", colour="turquoise")\nopen("reset-password")';
    expect(
      (await fresh({ 'config.json': config, 'shop/db.py': 'RESET_PASSWORD = "reset-password"' })).redact(code),
    ).toBe(code);
  });
});

test.each([
  "assert 'f3a9c1d7e5b2...8c7d6e5f4a3b2' == 'x'",
  "AssertionError: 'f3a9c[22 chars]4a3b2' != 'x'",
  'E         - f3a9c1d7e5b24680\nE         + 9e8c7d6e5f4a3b2',
  "assert {'k': 'f3a9c1d7...5f4a3b2'} == {}",
  "key = 'f3a9c1d7e5b2'… (32 characters)",
  `Unexpected token 'x', ..."4a3b2","a":x,"b"... is not valid JSON`,
  '<Buffer 66 33 61 39 63 31 64 37 65 35 62 32 34 36 38 30 30 39 65 38 63 37 64 36 65 35 66 34 61 33 62 32>',
  'Incorrect key: f3a9c1********a3b2',
])('a known secret stays hidden when shortened: %j', async (text) => {
  const redactor = await fresh(undefined, { API_KEY: 'f3a9c1d7e5b2468009e8c7d6e5f4a3b2' });
  expect(redactor.redact(text)).not.toMatch(/f3a9|a3b2|66 33/);
});

test('a key that is only ever seen shortened is known by its prefix', async () => {
  expect((await fresh()).redact("assert 'ghp_q7Zx2Lm9...f5Kg0SyAeUiO' == ''")).toBe(
    "assert '[REDACTED_SECRET_1]' == ''",
  );
});

test.each([...secrets, 'very-secret-value'])('%s, once seen in code, is hidden in output', async (secret) => {
  const redactor = await fresh();
  redactor.redact(`login(user, "${secret}")`);
  expect(redactor.redact(`refused ${secret} for kim`)).toBe('refused [REDACTED_SECRET_1] for kim');
});

test('a word stays where it is a name in code, or an entry of a word list', async () => {
  const words = Array.from({ length: 60 }, (_, index) => 'word'.padEnd(index + 4, 's'));
  const redactor = await fresh({ 'tokens.txt': [...words, 'render'].join('\n') });
  redactor.redact('login(user, "celery")');
  const code = 'import celery\napp = celery.Celery()\nrender(app)';
  expect(redactor.redact(code)).toBe(code);
});
