import { expect, test } from 'vitest';
import { parseRequest } from '../../src/run/server/parse-request';
import { secretsOf } from '../../src/system/http-request';
import { makeFolder } from '../support/folders';

const httpFile = `@base = http://localhost:8000

### Order
# two of them
POST {{base}}/orders HTTP/1.1
Content-Type: application/json

{"count": 2}
`;

async function parse(text: string) {
  const cwd = makeFolder({
    'order.json': '{"count": 2}',
    'order.http': httpFile,
    'windows.http': Buffer.from(`\uFEFF${httpFile.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'two.http': 'GET /a\n###\nGET /b\n',
    'unset.http': 'GET {{host}}/a\n',
    '../outside.json': '{}',
  });
  const request = await parseRequest(text, { cwd, within: cwd });
  const body = Buffer.from(request.body ?? '', 'base64').toString();
  return { ...request, body, headers: Object.fromEntries(request.headers) };
}

const order = {
  method: 'POST',
  path: '/orders',
  port: 8000,
  body: '{"count": 2}',
  headers: { 'content-type': 'application/json' },
};

test.each([
  ['http://localhost:8000/a b?q=é', { method: 'GET', path: '/a%20b?q=%C3%A9', port: 8000 }],
  ['localhost:3000', { path: '/', port: 3000 }],
  ['/orders', { method: 'GET', path: '/orders' }],
  ['DELETE /orders/1', { method: 'DELETE', path: '/orders/1' }],
  ['order.http', order],
  ['windows.http', order],
  ['curl --json @order.json localhost:8000/orders | jq .', order],
  [
    `$ curl -sSXPOST 'localhost:8000/orders' \\\r\n  -H 'Content-Type: application/json' \\\n  -d '{"count": 2}'`,
    order,
  ],
  [String.raw`curl localhost --data-raw $'it\'s\né'`, { method: 'POST', body: "it's\né" }],
  ['curl localhost -d "$(touch x)" -d b=2', { body: '$(touch x)&b=2' }],
  ['curl -G localhost/find --data-urlencode "q=a&b"', { method: 'GET', path: '/find?q=a%26b', body: '' }],
  ['curl localhost -F file=@order.json', { body: expect.stringMatching(/filename="order.json"[^]*"count": 2/) }],
  ['curl localhost -u me:pw', { headers: { authorization: 'Basic bWU6cHc=' } }],
])('reads %s', async (text, expected) => {
  expect(await parse(text)).toMatchObject(expected);
});

test("keeps nothing of another site's name", async () => {
  const request = await parse("curl https://shop.invalid/orders -H 'Origin: https://shop.invalid'");
  expect(JSON.stringify(request)).not.toMatch(/shop|isTls/);
});

test.each([
  ['', 'no http or https URL'],
  ['the order page', 'no http or https URL'],
  ['file:///etc/hosts', 'no http or https URL'],
  ["curl localhost -H 'Cookie: a", 'a quote in the curl line is not closed'],
  ['curl localhost -K options', "curl's -K is not supported"],
  ['curl localhost -H', "curl's -H has no value"],
  ['curl -s', 'has 0 URLs'],
  ['curl localhost -H nonsense', 'headers is not valid'],
  ['curl localhost -d @../outside.json', 'outside the project'],
  [`curl localhost -d ${'a'.repeat(1024 * 1024 + 1)}`, 'over the limit of 1 MiB'],
  ['missing.http', 'there is no file missing.http'],
  ['two.http', 'holds 2 requests'],
  ['unset.http', '{{host}} has no value'],
])('says what is wrong with a request (%#)', async (text, message) => {
  await expect(parse(text)).rejects.toMatchObject({ code: 'bad-request', message: expect.stringContaining(message) });
});

test('knows each credential in the headers', async () => {
  const line = "curl localhost -u me:my-password -b 'theme=dark; sid=s%3Aabcdef' -H 'X-Api-Key: key-of-mine'";
  const request = await parseRequest(line, { cwd: '.' });
  expect(secretsOf({ request }).sort()).toEqual([
    'bWU6bXktcGFzc3dvcmQ=',
    'key-of-mine',
    'my-password',
    's%3Aabcdef',
    's:abcdef',
  ]);
});

test.each([['name=kim&password=my+words'], ['{"name": "kim", "password": "my words"}']])(
  'knows the password in %s',
  async (body) => {
    const request = await parseRequest(`curl localhost/login -d '${body}'`, { cwd: '.' });
    expect(secretsOf({ request })).toContain('my words');
  },
);
