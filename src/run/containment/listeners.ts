import { readFile } from 'node:fs/promises';
import { runCommand } from '../../system/process';

async function onLinux(): Promise<number[]> {
  const tables = ['tcp', 'tcp6', 'udp', 'udp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => ''));
  const rows = (await Promise.all(tables)).join('').matchAll(/^ *\d+: \w+:(\w+) 0+:0000 0[A7] /gm);
  return [...rows].map(([, port = '']) => Number.parseInt(port, 16));
}

async function fromNetstat(): Promise<number[] | undefined> {
  const argv = [process.platform === 'darwin' ? '/usr/sbin/netstat' : 'netstat', '-an'];
  const options = { cwd: '/', env: process.env, timeoutMs: 10_000 };
  const listed = await runCommand({ kind: 'argv', argv }, options, new AbortController().signal).catch(() => undefined);
  // The states are translated, so a server is known by having no peer.
  const rows = [...(listed?.output ?? '').matchAll(/^ *(\w+) .*[.:](\d+) +(?:\*[.:]\*|0\.0\.0\.0:0|\[::\]:0)/gm)];
  // A list with no TCP server at all is more likely unreadable than true.
  const isRead = listed?.exitCode === 0 && rows.some(([, protocol = '']) => /^tcp/i.test(protocol));
  return isRead ? rows.map(([, , port]) => Number(port)) : undefined;
}

/** The TCP and UDP ports of this machine's servers, found without calling any. Undefined when they cannot be listed. */
export async function listeningPorts(): Promise<Set<number> | undefined> {
  const ports = await (process.platform === 'linux' ? onLinux() : fromNetstat());
  return ports && new Set(ports);
}
