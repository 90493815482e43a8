// One measurement of the scan benchmark, in a process of its own so that its peak memory is its own.
import { once } from 'node:events';
import { createReadStream, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { FailureScanner, scanStream } from '../src/failures';

const pieceLength = 16 * 1024;

/** The `line` event is readline's fastest interface. */
async function readLines(log: string): Promise<number> {
  let count = 0;
  const lines = createInterface({ input: createReadStream(log), crlfDelay: Infinity }).on('line', () => count++);
  await once(lines, 'close');
  return count;
}

async function scan(log: string): Promise<number> {
  const { failures } = await scanStream(createReadStream(log));
  return failures.reduce((sum, { count }) => sum + count, 0);
}

/** As the terminal watcher feeds it. */
function slowestPush(log: string): { ms: number; count: number } {
  const longLines = ['word ', '\x1b[31mred\x1b[0m ', '\r50%', '{"a":"b\\n",'].map((unit) =>
    unit.repeat(2 ** 20 / unit.length),
  );
  const text = `${readFileSync(log, 'utf8')}${longLines.join('\n')}\n`;
  const scanner = new FailureScanner();
  let [ms, count] = [0, 0];
  for (let start = 0; start < text.length; start += pieceLength) {
    const piece = text.slice(start, start + pieceLength);
    const started = performance.now();
    count += scanner.push(piece).length;
    ms = Math.max(ms, performance.now() - started);
  }
  return { ms, count };
}

async function main([job, log = '']: readonly string[]): Promise<void> {
  const started = performance.now();
  const result = job === 'push' ? slowestPush(log) : { count: await (job === 'read' ? readLines(log) : scan(log)) };
  const peakBytes = process.resourceUsage().maxRSS * 1024;
  console.log(JSON.stringify({ ms: performance.now() - started, peakBytes, ...result }));
}

void main(process.argv.slice(2));
