import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { systemErrorCode } from '../system/errors';

// No apply lasts this long. It decides only where the owner's process cannot be identified.
const abandonedAfterMs = 60 * 60 * 1000;

function machine(): string {
  return createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
}

/** When a running process started, which tells it from a later one with the same id. Only Linux says. */
function startTime(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return undefined;
  }
}

/** This process, in a form that fits a file name. */
export function currentOwner(): string {
  return [machine(), process.pid, startTime(process.pid) ?? 'unknown'].join('-');
}

/** Whether the process that wrote a journal `ageMs` ago may still be running. */
export function mayBeAlive(owner: string, ageMs: number): boolean {
  const [host, id, started] = owner.split('-');
  if (host !== machine()) return ageMs < abandonedAfterMs;
  const pid = Number(id);
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemErrorCode(error) !== 'EPERM') return false;
  }
  const actual = startTime(pid);
  return actual === undefined ? ageMs < uptime() * 1000 : actual === started;
}
