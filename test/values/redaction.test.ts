import { expect, it } from 'vitest';
import { redactRecording, runtimeValuesOf } from '../../src/debugger/recordings';
import { createRedactor } from '../../src/system/redaction';
import { record, valueOf } from './record';

const secrets = [
  'swordfish',
  'hunter2',
  'n3sted-Value',
  '48151623',
  'k9Lm2Qp7',
  'fromTheEnvironment9',
  'MIIEvQIBADAN',
  'dXNlcjpwYXNz',
];
const input = JSON.stringify({
  first: 'swordfish',
  config: { db: { host: 'db.test', password: 'hunter2' }, credentials: { main: 'n3sted-Value' }, secret: 48151623 },
  headers: [
    ['X-Api-Key', 'k9Lm2Qp7'],
    ['Authorization', 'Basic dXNlcjpwYXNz'],
  ],
  // The limit on a text's length falls inside the secret.
  long: `${'word '.repeat(58)}fromTheEnvironment9 and more`,
  pem: `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n'.repeat(9)}-----END PRIVATE KEY-----`,
});
const python = `import json
def connect(password, config, headers, long, pem):
    alias, url = password, 'db://admin/' + password
    return config['db']['port']
connect(*json.load(open('input.json')).values())
`;
const node = `function connect(password, config, headers, long, pem) {
  const alias = password, url = 'db://admin/' + password;
  return config.db.port.number;
}
connect(...Object.values(require('./input.json')));
`;

it.each([
  ['python3', 'app.py', python],
  ['node', 'app.js', node],
])('removes secrets from what %s recorded, by name, by nesting and by value', async (program, file, source) => {
  const { recording } = await record({ [file]: source, 'input.json': input }, `${program} ${file}`);
  if (!recording) throw new Error('Nothing was recorded.');
  expect(JSON.stringify(recording)).toContain('hunter2');
  const redacted = redactRecording(recording, await createRedactor({ env: { API_TOKEN: 'fromTheEnvironment9' } }));
  const shown = JSON.stringify([redacted, runtimeValuesOf(redacted)]);
  expect([...secrets, 'fromThe'].filter((secret) => shown.includes(secret))).toEqual([]);
  expect(valueOf(redacted, 'config["db"]')).toMatchObject({
    keys: ['host', 'password'],
    preview: expect.stringContaining('db.test'),
  });
  expect(redacted.sources).toEqual({ [file]: source });
});

it('gives the evidence keys and shapes, innermost scope first, and one row at most', async () => {
  const app = `class Report:
    def __init__(self):
        self.rows = [{'name': f'row {n}', 'price': n} for n in range(500)]
    def total(self, settings):
        return self.rows[0]['prize']
def main(verbose):
    Report().total({f'option_{n}': n for n in range(20)})
main(True)
`;
  const { recording } = await record({ 'app.py': app }, 'python3 app.py');
  const lines = (recording ? runtimeValuesOf(recording) : []).map(
    ({ scope, name, value }) => `${scope}: ${name} = ${value}`,
  );
  expect(lines).toEqual([
    "total: self = Report {rows: [{'name': 'row 0', 'price': 0}, … 499 more]}",
    "total: self.rows = list of 500, the first: {'name': 'row 0', 'price': 0}",
    expect.stringMatching(/^total: settings = .* with keys \["option_0", .*"option_19"\]$/),
    'main: verbose = True',
  ]);
});
