import type { Failure } from '../../failures/failure';

/** The types and names that a message quotes, as in "'Cart' object has no attribute". They may be dotted. */
export function quotedNames({ message }: Failure): string[] {
  return [...message.slice(0, 500).matchAll(/['`]([\w$.]+)['`]/g)].map(([, name = '']) => name);
}
