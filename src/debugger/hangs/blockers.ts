import type { SampledStack } from './samples';

/** What a stack that does not move is waiting for. A `signal` is an event, a queue, a future or a promise. */
export type Blocker = 'lock' | 'signal' | 'join' | 'sleep' | 'child' | 'input' | 'connections' | 'event-loop' | 'call';

/** Tried in order on the library's frames below the user's innermost one, written as `file:function`. */
const libraryWaits: readonly (readonly [RegExp, Blocker])[] = [
  [/:(serve_forever|accept)$/m, 'connections'],
  [/^(base_events|windows_events)\.py:(_run_once|run_forever)$/m, 'event-loop'],
  [/^(subprocess|popen_\w+|pool)\.py:|^process\.py:join$/m, 'child'],
  [/^(threading|locks|synchronize)\.py:(acquire|__enter__|__aenter__)$/m, 'lock'],
  [/^threading\.py:(join|_shutdown)$|^thread\.py:(shutdown|_python_exit)$|^tasks\.py:_wait$/m, 'join'],
  [/^tasks\.py:sleep$/m, 'sleep'],
  [
    /^(threading|queue|queues|locks|_base|synchronize)\.py:(wait|get|put|join|result)$|^thread\.py:_worker$(?![^])/m,
    'signal',
  ],
];
/** Tried in order on the user's line, for the waits that are written in C and have no frame. */
const ownWaits: readonly (readonly [RegExp, Blocker])[] = [
  [/\bsleep\(/, 'sleep'],
  [/^\s*with (?!open\()|\.acquire\(/, 'lock'],
  [/\b(spawn|exec|execFile)Sync\(|\bos\.(system|wait\w*)\(/, 'child'],
  [/\binput\(|\bstdin\b/, 'input'],
  [/\bAtomics\.wait\(/, 'lock'],
];

export const blockerWords: Readonly<Record<Blocker, string>> = {
  lock: 'a lock that is never released',
  signal: 'an event, a queue or a result that never comes',
  join: 'another thread or task to end',
  sleep: 'a long sleep to end',
  child: 'a child process',
  input: 'standard input',
  connections: 'connections',
  'event-loop': 'its event loop',
  call: 'a call that does not return, such as a read from a socket or a pipe',
};

/** `source` is the text of the innermost line of the user's own. */
export function blockerOf({ frames, kind, joins }: SampledStack, source: string): Blocker {
  const below = frames.slice(frames.findLastIndex(({ own }) => own) + 1);
  const calls = below.map((frame) => `${frame.file.split(/[\\/]/).at(-1)}:${frame.function}`).join('\n');
  const inLibrary = libraryWaits.find(([pattern]) => pattern.test(calls))?.[1];
  if (inLibrary ?? joins) return inLibrary ?? 'join';
  if (kind === 'task') return below.length === 0 ? 'signal' : 'call';
  return ownWaits.find(([pattern]) => pattern.test(source))?.[1] ?? 'call';
}
