import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { TracefixError } from '../system/errors';
import { isLocal } from './endpoint';

export interface Proxy {
  readonly url: URL;
  /** The environment variable that names it. */
  readonly variable: string;
}

/** The proxy that the environment names for an address. This machine never has one: to a proxy, `localhost` is itself. */
export function proxyFor(address: string): Proxy | undefined {
  const target = new URL(address);
  const name = `${target.protocol.slice(0, -1)}_proxy`;
  const variable = [name, name.toUpperCase()].find((each) => process.env[each]?.trim());
  const exceptions = (process.env.no_proxy || process.env.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  if (!variable || isLocal({ url: address }) || exceptions.some((entry) => covers(entry, target))) return undefined;
  const given = process.env[variable]?.trim() ?? '';
  const url = given.includes('://') ? given : `http://${given}`;
  if (/^(https?|socks[45]?[ah]?):/i.test(url) && URL.canParse(url)) return { url: new URL(url), variable };
  // The value is not quoted, as it may hold a password.
  throw new TracefixError(
    'config-proxy',
    `${variable} is not the address of a proxy.`,
    'Give one such as http://proxy.example.com:8080, with any special character of a password percent-encoded.',
  );
}

/** An entry of NO_PROXY: `*`, a range of addresses, or a domain with its subdomains and perhaps a port. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) {
    const [family, longest] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), longest), family);
    return range.check(host, family);
  }
  const domain = entry.replace(/^\*?\./, '');
  const names = [host, hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return entry === '*' || (domain !== '' && names.some((name) => `.${name}`.endsWith(`.${domain}`)));
}

/** `signal` ends a connection to the proxy that has not become a tunnel yet. */
export async function proxyAgent({ url }: Proxy, target: URL, signal: AbortSignal): Promise<Agent> {
  const { HttpProxyAgent, HttpsProxyAgent, SocksProxyAgent } = await import('./sdks/proxy-sdk');
  if (url.protocol.startsWith('socks')) return new SocksProxyAgent(url);
  return target.protocol === 'https:' ? new HttpsProxyAgent(url, { signal }) : new HttpProxyAgent(url, { signal });
}
