// For names that must differ, and need not be secret. `node:crypto` would add a sixth to the time of Node's own start.

/** Twelve random hexadecimal digits. */
export function randomId(): string {
  return Math.floor(Math.random() * 2 ** 48)
    .toString(16)
    .padStart(12, '0');
}

/** Eight hexadecimal digits that stand for a short text: its FNV-1a hash. */
export function idOf(text: string): string {
  const hash = Buffer.from(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
