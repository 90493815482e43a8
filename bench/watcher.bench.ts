import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutputWatcher } from '../src/editor/capture/output-watcher';
import { noRerun } from '../src/editor/inbox/capture';
import { Inbox } from '../src/editor/inbox/inbox';
import { Mutes } from '../src/editor/inbox/mutes';

const allowedMs = 50;
const MiB = 1024 * 1024;
const frame = '  File "/shop/cart.py", line 3, in total\r\n    return item["price"]\r\n';
const header = 'Traceback (most recent call last):\r\n';

/** Each arrives as a single chunk, which is the worst that a terminal can do. */
const inputs: Readonly<Record<string, string>> = {
  'a coloured log': '\x1b[32mINFO\x1b[0m GET /orders/81 200 3 ms\r\n'.repeat(200_000),
  'one traceback, repeated': `${header}${frame}KeyError: 'price'\r\n`.repeat(20_000),
  'one very deep traceback': `${header}${frame.repeat(30_000)}RecursionError: too deep\r\n`,
  'one huge line': `Error: ${'x '.repeat(4 * MiB)}\r\n`,
  'a redrawn progress bar': '\r\x1b[K[=====>    ] 52%'.repeat(200_000),
};

/** The longest time for which the terminal watcher and the list keep the event loop from turning. */
export async function benchmark(): Promise<void> {
  console.log(`Terminal watcher: longest hold of the event loop, against a limit of ${allowedMs} ms`);
  for (const [name, text] of Object.entries(inputs)) {
    const inbox = new Inbox(new Mutes({ get: () => undefined, update: () => Promise.resolve() }));
    const watcher = new OutputWatcher((failure) =>
      inbox.add({ failure, source: 'terminal', label: name, rerun: noRerun('') }),
    );
    // A terminal hands over flat strings; a repeated one would be flattened on the watcher's time.
    const chunk = Buffer.from(text).toString();
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await sleep(10);
    await watcher.write(chunk);
    await watcher.end();
    await sleep(10);
    delay.disable();
    const heldMs = delay.max / 1e6;
    const size = `${(chunk.length / MiB).toFixed(1)} MiB`;
    console.log(
      `  ${name} (${size}): ${heldMs.toFixed(0)} ms, ${(heldMs / allowedMs).toFixed(2)} of the limit${heldMs < allowedMs ? '' : '  MISSED'}`,
    );
  }
}
