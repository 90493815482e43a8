import { execFile } from 'node:child_process';
import { mkdtemp, open, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import * as z from 'zod';

const MB = 1_000_000;
const rounds = 5;
const traces = path.join(__dirname, '../test/cases/traces');
const traceNames = [
  'py-cause-311',
  'uvicorn-fastapi',
  'node-express',
  'java-caused-by',
  'go-panic-index',
  'node-json-log',
];

const measurement = z.object({ ms: z.number(), peakBytes: z.number(), count: z.number() });
type Measurement = z.infer<typeof measurement>;

/** Scans a server's log in child processes, and compares that with only reading its lines. */
export async function benchmark(): Promise<void> {
  const folder = await mkdtemp(path.join(tmpdir(), 'tracefix-bench-'));
  try {
    const [worker, small, large] = [
      path.join(folder, 'worker.cjs'),
      path.join(folder, 'small.log'),
      path.join(folder, 'large.log'),
    ];
    await build({
      entryPoints: [path.join(__dirname, 'scan-worker.ts')],
      outfile: worker,
      bundle: true,
      platform: 'node',
    });
    await writeLog(small, 10 * MB);
    const planted = await writeLog(large, 100 * MB);

    const reads: Measurement[] = [];
    const scans: Measurement[] = [];
    const smallScans: Measurement[] = [];
    for (let round = 0; round < rounds; round++) {
      reads.push(await measure(worker, 'read', large));
      scans.push(await measure(worker, 'scan', large));
      smallScans.push(await measure(worker, 'scan', small));
    }
    if (scans.some(({ count }) => count !== planted)) {
      throw new Error(`The log holds ${planted} failures, but the scan found ${scans[0]?.count}.`);
    }
    const push = await measure(worker, 'push', small);

    const [readMs, scanMs] = [medianMs(reads), medianMs(scans)];
    console.log(
      `Scanning a 100 MB log of ${reads[0]?.count} lines and ${planted} failures (medians of ${rounds} runs)`,
    );
    report(`time against readline (${scanMs.toFixed(0)} ms, ${readMs.toFixed(0)} ms)`, scanMs / readMs, 3, 'x');
    report('peak memory', Math.max(...scans.map(({ peakBytes }) => peakBytes)) / MB, 150, ' MB');
    report('time for ten times the input', scanMs / medianMs(smallScans), 12, 'x');
    report('slowest 16 KiB push, with 1 MiB lines', push.ms, 50, ' ms');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function report(name: string, value: number, target: number, unit: string): void {
  console.log(`  ${name}: ${value.toFixed(2)}${unit} (target ${target}${unit}: ${value <= target ? 'met' : 'MISSED'})`);
}

function medianMs(measurements: readonly Measurement[]): number {
  return measurements.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(measurements.length / 2)] ?? NaN;
}

async function measure(worker: string, job: string, log: string): Promise<Measurement> {
  const { stdout } = await promisify(execFile)(process.execPath, [worker, job, log], { timeout: 300_000 });
  return measurement.parse(JSON.parse(stdout));
}

/** Application, access, JSON, container and coloured lines, with a real traceback every 500. Returns how many. */
async function writeLog(file: string, bytes: number): Promise<number> {
  const failures = await Promise.all(traceNames.map((name) => readFile(path.join(traces, `${name}.txt`), 'utf8')));
  const handle = await open(file, 'w');
  let planted = 0;
  try {
    for (let written = 0; written < bytes; planted++) {
      const lines = Array.from({ length: 500 }, (_, index) => logLine(planted * 500 + index));
      written += (await handle.write(`${lines.join('\n')}\n${failures[planted % failures.length]}`)).bytesWritten;
    }
  } finally {
    await handle.close();
  }
  return planted;
}

function logLine(index: number): string {
  const iso = new Date(1_773_480_413_000 + index * 37).toISOString();
  const time = iso.replace('T', ' ').replace('.', ',').slice(0, -1);
  const id = (index * 7_919) % 100_003;
  switch (index % 10) {
    case 0:
    case 5:
      return `10.0.${id % 250}.7 - - [14/Mar/2026:09:26:53 +0000] "GET /api/orders/${id}?expand=items HTTP/1.1" 200 ${id} "-" "Mozilla/5.0 (X11; Linux x86_64)"`;
    case 1:
      return `{"level":"info","time":"${iso}","msg":"request completed","status":200,"order":${id},"error":null}`;
    case 2:
      return `worker-1  | ${time} INFO [jobs] sent receipt ${id} to the mail queue`;
    case 3:
      return `${time} DEBUG [shop.db] SELECT id, total FROM orders WHERE customer_id = ${id} ORDER BY created LIMIT 50`;
    case 4:
      return index % 100 === 4
        ? `\x1b[33m${time} WARNING\x1b[0m [shop.pay] gateway error, retry ${id % 3} of 3`
        : `cache: stored ${id % 977} entries for tenant ${id}`;
    default:
      return `${time} INFO [shop.http] handled /cart/${id} for customer ${id % 4_099} in ${id % 311} ms`;
  }
}
