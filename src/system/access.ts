import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { TracefixError } from './errors';
import { resolveLinks } from './files';
import { distinctBy } from './lists';
import { describeCommand } from './recipe';

/** Something real that a run reached for. Its `target`, given to `--allow`, lets the run have it. */
export interface Access {
  readonly kind: 'network' | 'file' | 'program';
  /** `HOST:PORT`, the absolute path of a file or socket, or a program's name. */
  readonly target: string;
}

export interface Address {
  readonly host: string;
  readonly port: number;
}

export const everything = 'all';
const loopback = '127.0.0.1';

/** Every name of this machine's own address becomes one, so that one permission covers them all. */
export function addressOf(target: string): Address | undefined {
  const [, name, port] = /^(\[[\da-f:.]+\]|[\w.-]+):(\d{1,5})$/i.exec(target) ?? [];
  if (!name || !(Number(port) > 0 && Number(port) < 65536)) return undefined;
  const host = name.toLowerCase().replace(/^\[(?:::ffff:(?=\d+\.))?(.*)\]$/, '$1');
  return { host: ['localhost', '::1', '::', '0.0.0.0'].includes(host) ? loopback : host, port: Number(port) };
}

export function targetOf({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function isLoopback({ host }: Address): boolean {
  return host.startsWith('127.');
}

/** The one spelling of what a user allowed: `all`, `HOST:PORT`, a real absolute path, or a program's name. */
export function parseTarget(given: string, cwd: string): string {
  const text = given.trim();
  const address = addressOf(text);
  if (text === everything) return text;
  if (address) return targetOf(address);
  const isPath = /^[.~]|[\\/]/.test(text) && !/^\w+:\/\//.test(text);
  if (isPath) return resolveLinks(path.resolve(cwd, text.replace(/^~(?=$|[\\/])/, homedir())));
  const isHost = /^(localhost|[\d.]+|.*\.(com|org|net|io|dev))$/i.test(text);
  if (/^\w[\w.+-]*$/.test(text) && (!isHost || existsSync(path.resolve(cwd, text)))) return text;
  throw new TracefixError(
    'usage',
    `"${given}" is not something that can be allowed.`,
    'Give HOST:PORT (such as localhost:5432), a path (such as ./data), a program\'s name, or "all".',
  );
}

/** Whether one of `allowed` gives all that `target` does. Both are in their one spelling. */
export function isCovered(target: string, allowed: readonly string[]): boolean {
  return allowed.some(
    (each) => each === everything || each === target || (path.isAbsolute(each) && target.startsWith(each + path.sep)),
  );
}

/** Such as "connects to localhost:5432". */
export function describeAccess({ kind, target }: Access): string {
  if (kind === 'network') return `connects to ${target.replace(/^127\.0\.0\.1:/, 'localhost:')}`;
  if (kind === 'file') return `writes to ${target}`;
  const isOldPython = /^python(?:2\.\d|3\.[0-8])$/.test(target);
  return `runs ${target}${isOldPython ? ' uncontained (use Python 3.9 or later to avoid that)' : ''}`;
}

export function distinct(refusals: readonly Access[]): Access[] {
  return distinctBy(refusals, ({ target }) => target);
}

/** The flags that allow these, as they are typed. */
export function allowFlags(needs: readonly Access[]): string {
  return describeCommand({ kind: 'argv', argv: needs.flatMap(({ target }) => ['--allow', target]) });
}
