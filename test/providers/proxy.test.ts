import { execFileSync } from 'node:child_process';
import dns from 'node:dns';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { createProxy } from 'proxy';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createModel } from '../../src/providers';
import { proxyFor } from '../../src/providers/proxy';
import { tracefix } from '../cli/tracefix';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply } from '../support/scripted-model';
import { errorOf, httpApis, key, modelAt, never, request, serve } from './serve';

// No proxy is used for this machine, so the servers get a name that the tests resolve to loopback.
const host = 'models.test';
const { lookup } = dns;
const resolver = `const dns = require('node:dns'), { lookup } = dns;
dns.lookup = (name, ...rest) => lookup('127.0.0.1', ...rest);`;

beforeEach(() => {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS']) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
  vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function listen(server: net.Server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A forwarding proxy that wants a password. */
async function startProxy() {
  const seen: http.IncomingMessage[] = [];
  const proxy = createProxy(http.createServer());
  proxy.authenticate = (incoming) => {
    seen.push(incoming);
    return incoming.headers['proxy-authorization'] === `Basic ${btoa('me:p@ss')}`;
  };
  const address = `127.0.0.1:${await listen(proxy)}`;
  return { seen, address, url: `http://me:p%40ss@${address}` };
}

/** TLS in front of a server, with a certificate that nobody trusts yet. */
async function startTls(behind: string) {
  const cwd = makeFolder({ 'resolver.cjs': resolver });
  const line = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=${host} -addext subjectAltName=DNS:${host}`;
  execFileSync('openssl', line.split(' '), { cwd, stdio: 'pipe' });
  const certificate = path.join(cwd, 'cert.pem');
  const server = tls.createServer(
    { key: readFileSync(path.join(cwd, 'key.pem')), cert: readFileSync(certificate) },
    (socket) => {
      const inner = net.connect(Number(new URL(behind).port), '127.0.0.1');
      socket
        .on('error', () => inner.destroy())
        .pipe(inner)
        .on('error', () => socket.destroy())
        .pipe(socket);
    },
  );
  const NODE_OPTIONS = `--require ${JSON.stringify(path.join(cwd, 'resolver.cjs'))}`;
  return { url: `https://${host}:${await listen(server)}`, certificate, NODE_OPTIONS };
}

describe('the command line', () => {
  async function fixOverTls(env: (proxy: string, certificate: string) => NodeJS.ProcessEnv) {
    const edit = { kind: 'replace', path: 'app.py', search: 'len(prices) - 2', replace: 'len(prices)' } as const;
    const server = await scriptedModel([analysisReply({ rootCause: 'The count is zero.' }), editsReply([edit])]);
    const [proxy, { url, certificate, NODE_OPTIONS }] = await Promise.all([startProxy(), startTls(server.url)]);
    const root = makeFolder({ 'app.py': 'prices = [3, 5]\nprint(sum(prices) / (len(prices) - 2))\n' });
    const args = ['run', '--json', '--provider', 'compatible', '--base-url', `${url}/v1`, '--', 'python3', 'app.py'];
    const ran = await tracefix(root, args, {
      env: { NODE_OPTIONS, TRACEFIX_API_KEY: key, ...env(proxy.url, certificate) },
    });
    return { ran, server, seen: proxy.seen };
  }

  it('reaches a model through HTTPS_PROXY, trusting NODE_EXTRA_CA_CERTS', async () => {
    const { ran, seen, server } = await fixOverTls((HTTPS_PROXY, NODE_EXTRA_CA_CERTS) => ({
      HTTPS_PROXY,
      NODE_EXTRA_CA_CERTS,
    }));
    expect(ran.json.outcome, ran.stdout).toBe('verified');
    expect(new Set(seen.map(({ method }) => method))).toEqual(new Set(['CONNECT']));
    expect(JSON.stringify(seen.map(({ headers }) => headers))).not.toContain(key);
    expect(server.requests[0]!.headers).not.toHaveProperty('proxy-authorization');
  });

  it('goes straight to a server in NO_PROXY', async () => {
    const { ran, seen } = await fixOverTls((HTTPS_PROXY, NODE_EXTRA_CA_CERTS) => ({
      HTTPS_PROXY,
      NODE_EXTRA_CA_CERTS,
      NO_PROXY: `other.test, ${host}`,
    }));
    expect([ran.json.outcome, seen.length]).toEqual(['verified', 0]);
  });

  it('sends nothing past a certificate that it does not trust, and says how to trust it', async () => {
    const { ran, server } = await fixOverTls((HTTPS_PROXY) => ({ HTTPS_PROXY }));
    expect(ran.stdout).toMatch(/SELF_SIGNED[^]*NODE_EXTRA_CA_CERTS/);
    expect([...server.requests, ...server.lookUps]).toEqual([]);
  });
});

it.each(httpApis)('%s goes through HTTP_PROXY, except to this machine', async (api) => {
  const proxy = await startProxy();
  vi.stubEnv('HTTP_PROXY', proxy.url);
  const { server, ask } = await serve(api, ['Near', 'Far']);
  expect([(await ask()).text, proxy.seen.length]).toEqual(['Near', 0]);
  expect((await modelAt(api, server.url.replace('127.0.0.1', host)).complete(request, never)).text).toBe('Far');
  expect(proxy.seen.at(-1)!.url).toContain(`http://${host}:`);
});

it.each(['http', 'https'])('explains a wrong password for the proxy of %s, without showing it', async (scheme) => {
  const [proxy, server] = await Promise.all([startProxy(), scriptedModel([])]);
  vi.stubEnv(`${scheme}_proxy`, `http://me:hunter2@${proxy.address}`);
  const baseUrl = `${scheme}://${host}:${new URL(server.url).port}`;
  const { code, message, nextStep } = await errorOf(
    createModel({ provider: 'ollama', baseUrl })!.complete(request, never),
  );
  expect([code, message]).toEqual(['model-unreachable', expect.stringMatching(/proxy 127.*407/)]);
  expect(message + nextStep).not.toContain('hunter2');
});

it('can be cancelled while a proxy stays silent', async () => {
  const controller = new AbortController();
  const silent = net.createServer((socket) => socket.once('data', () => controller.abort(new Error('Cancelled.'))));
  const closed = once(silent, 'connection').then(([socket]) => once(socket, 'close'));
  vi.stubEnv('HTTPS_PROXY', `127.0.0.1:${await listen(silent)}`);
  const model = createModel({ provider: 'ollama', baseUrl: `https://${host}` })!;
  await expect(model.complete(request, controller.signal)).rejects.toThrow('Cancelled.');
  await closed;
});

it.each([
  ['*', false],
  ['.test', false],
  ['*.test', false],
  ['a.test,MODELS.TEST', false],
  ['models.test:443', false],
  ['models.test:8443', true],
  ['dels.test', true],
  ['10.0.0.0/8', true],
  ['', true],
])('with NO_PROXY=%s, the use of a proxy is %s', (exceptions, isUsed) => {
  vi.stubEnv('HTTPS_PROXY', 'proxy.test:3128');
  vi.stubEnv('NO_PROXY', exceptions);
  expect(proxyFor(`https://${host}/v1`) !== undefined).toBe(isUsed);
});

it('reads a range of addresses in NO_PROXY, and refuses a proxy that is no address', async () => {
  vi.stubEnv('HTTP_PROXY', 'http://me:hunter2@');
  vi.stubEnv('NO_PROXY', '192.0.2.0/24');
  expect(proxyFor('http://192.0.2.7:11434')).toBeUndefined();
  const { code, message } = await errorOf(() => proxyFor(`http://${host}`));
  expect([code, message]).toEqual(['config-proxy', 'HTTP_PROXY is not the address of a proxy.']);
});

it.each(httpApis)(
  '%s uses the request function that the editor patches, and leaves it the choice of agent',
  async (api) => {
    const patched = vi.spyOn(http, 'request');
    const { ask, server } = await serve(api, ['A']);
    await ask();
    expect(patched).toHaveBeenCalledTimes(server.requests.length + server.lookUps.length);
    for (const [, options] of patched.mock.calls) expect(options).toMatchObject({ agent: undefined });
  },
);
