import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { addressOf, distinct, isCovered, isLoopback, targetOf, type Access } from '../../system/access';
import { realPathOf, statOf } from '../../system/files';
import { listeningPorts } from './listeners';

export const refusalLog = (runFolder: string): string => path.join(runFolder, 'refusals.jsonl');

/** The guards and the sandbox write one `{"kind", "target"}` a line. */
export function readLog(text: string): { kind: string; target: string }[] {
  return [...text.matchAll(/^\{"kind": ?"([\w-]+)", ?"target": ?("(?:[^"\\]|\\.)*")\}$/gm)].map(
    ([, kind = '', target = '""']) => ({ kind, target: JSON.parse(target) as string }),
  );
}

const pathsIn = (line: string): string[] => line.match(/(?<![\w.:/])\/[\w.@+-]+(?:\/[\w.@+-]+)*/g) ?? [];
const aboutSocket = /connect|socket|\bdial\b/i;
/** How the kernel refuses a write that the sandbox could not keep private. */
const aboutWrite =
  /read-only file system|value too large for defined data type|operation not permitted|EROFS|EOVERFLOW/i;

/** A sandbox refuses sockets and some writes in silence, so only the program's own complaint names them. */
function namedInOutput(output: string): Access[] {
  return output
    .slice(-64 * 1024)
    .split('\n')
    .flatMap((line): Access[] => {
      if (aboutWrite.test(line))
        return pathsIn(line)
          .slice(-1)
          .map((target) => ({ kind: 'file', target }));
      const sockets = aboutSocket.test(line) ? pathsIn(line).filter((file) => statOf(file)?.isSocket()) : [];
      return sockets.map((target) => ({ kind: 'network', target }));
    });
}

/** A call that nothing would have answered outside either is the program's own failure, and no refusal. */
async function realConnections(logged: readonly { kind: string; target: string }[]): Promise<Access[]> {
  const called = logged.filter(({ kind }) => kind === 'network').map(({ target }) => addressOf(target) ?? target);
  const served = logged.filter(({ kind }) => kind === 'served').map(({ target }) => addressOf(target)?.port);
  const ports = called.length > 0 ? await listeningPorts() : undefined;
  return called.flatMap((each): Access[] => {
    if (typeof each === 'string') {
      const isReal = !each.startsWith('/') || statOf(each)?.isSocket();
      return isReal ? [{ kind: 'network', target: realPathOf(each) ?? each }] : [];
    }
    const isReal = !isLoopback(each) || (!served.includes(each.port) && (ports?.has(each.port) ?? true));
    return isReal ? [{ kind: 'network', target: targetOf(each) }] : [];
  });
}

/** What a run was refused. `sandboxOutput` is its command and output, if a sandbox held it. */
export async function readRefusals(
  runFolder: string,
  permitted: readonly string[],
  sandboxOutput = '',
): Promise<Access[]> {
  const logged = readLog(await readFile(refusalLog(runFolder), 'utf8').catch(() => ''));
  const named = namedInOutput(sandboxOutput).map((each) => ({
    ...each,
    target: realPathOf(each.target) ?? each.target,
  }));
  const others = logged.flatMap(({ kind, target }): Access[] =>
    kind === 'file' || kind === 'program' ? [{ kind, target }] : [],
  );
  const reached = [...(await realConnections(logged)), ...named].filter(({ target }) => !isCovered(target, permitted));
  return distinct([...reached, ...others]);
}
