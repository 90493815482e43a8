import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';

/** The V8 versions that are known to have these flags. Another might print an error for one. */
const known = /^1[1-4]\./;
const alwaysUsed = ['child_process', 'fs/promises', 'timers/promises'];

/**
 * Tunes V8 for a process that may end in a moment. V8 refuses code that was cached under other flags, Node's own included,
 * so this comes after Node's larger modules have loaded and before any of ours.
 */
export function tuneForShortRun(): void {
  if (!known.test(process.versions.v8)) return;
  for (const name of alwaysUsed) createRequire(__filename)(`node:${name}`);
  // Optimising a grammar takes longer than a whole fix, and a process cannot end before that is done.
  setFlagsFromString('--wasm-tiering-budget=1000000000');
  // These collect ahead of need, which for a small fix is just as it ends.
  setFlagsFromString('--no-minor-gc-task --no-incremental-marking');
  // V8 lets garbage grow to three times what is in use, which with a large file's trees is hundreds of megabytes.
  setFlagsFromString('--heap-growing-percent=12');
  // Else each pattern is compiled twice, for its first use and for its second. `--no-regexp-tier-up` would crash V8 on a
  // pattern that has already run.
  setFlagsFromString('--regexp-tier-up-ticks=0');
}
