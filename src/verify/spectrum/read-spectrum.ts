import { createReadStream, existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { namesIn } from '../../files/read';
import type { ExecutedLines, TestRun } from '../../context';
import { parseJson } from '../../system/json';
import { pathWithin } from '../../system/project';
import { remember } from '../../system/remember';
import { ScriptLines } from './script-lines';

// Checking millions of numbers one by one through a schema would take longer than the run.
const numbers = z.custom<number[]>((value) => Array.isArray(value) && value.every(Number.isInteger));
const recordSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.enum(['lines', 'top-level', 'raised']),
    test: z.string(),
    files: z.array(z.string()),
    pairs: numbers,
  }),
  z.object({ kind: z.literal('script'), script: z.string(), file: z.string(), source: z.string() }),
  z.object({ kind: z.literal('stretches'), test: z.string(), script: z.string(), edges: numbers }),
  z.object({ kind: z.literal('result'), test: z.string(), name: z.string(), status: z.string() }),
]);
type ProbeRecord = z.infer<typeof recordSchema>;

/** What the spectrum probes saw of one run. */
export interface RunLines {
  readonly tests: readonly TestRun[];
  /** What ran outside any test. */
  readonly outside: ExecutedLines;
  readonly raisedOutside?: ExecutedLines;
  /** The bodies of Python's modules and classes, whenever they ran. */
  readonly topLevel: ExecutedLines;
}

/** Lines are kept for passing tests until there are this many, which bounds the memory. */
const mostPassingLines = 3_000_000;

class CoveredLines extends Map<string, Set<number>> {
  count = 0;

  readonly add = (file: string, line: number): void => {
    const lines = this.get(file) ?? new Set();
    if (lines.size === 0) this.set(file, lines);
    lines.add(line);
    this.count++;
  };
}

async function* readRecords(folder: string, signal: AbortSignal): AsyncGenerator<ProbeRecord> {
  for (const name of (await namesIn(folder)).sort()) {
    for await (const line of createInterface({ input: createReadStream(path.join(folder, name), { signal }) })) {
      // A run that was ended for time leaves half a record.
      const { data } = recordSchema.safeParse(parseJson(line));
      if (data) yield data;
    }
  }
}

/** Reads what the probes wrote to `reports` in a run on the copy at `root`. The run need not have ended by itself. */
export async function readSpectrum(reports: string, root: string, signal: AbortSignal): Promise<RunLines> {
  const known = new Map<string, string | undefined>();
  const toProjectPath = (absolute: string): string | undefined => {
    if (!known.has(absolute)) {
      const file = pathWithin(root, absolute);
      known.set(absolute, file && !/(^|\/)node_modules\//.test(file) && existsSync(absolute) ? file : undefined);
    }
    return known.get(absolute);
  };
  const byTest = new Map<string, CoveredLines>();
  const linesOf = (test: string, all = byTest): CoveredLines => remember(all, test, () => new CoveredLines());
  const orders = new Map<string, [string, number][]>();
  const raisedIn = new Map<string, CoveredLines>();
  const topLevel = new CoveredLines();
  const scripts = new Map<string, ScriptLines>();
  // A runner loads the same script again for each test file.
  const bySource = new Map<string, ScriptLines>();
  const tests: TestRun[] = [];
  let passingLines = 0;

  for await (const record of readRecords(path.join(reports, 'spectrum'), signal)) {
    if (record.kind === 'script') {
      const read = (): ScriptLines => new ScriptLines(record.file, record.source, root, toProjectPath);
      scripts.set(record.script, remember(bySource, `${record.file}\0${record.source}`, read));
    } else if (record.kind === 'stretches') scripts.get(record.script)?.visit(record.edges, linesOf(record.test).add);
    else if (record.kind === 'result') {
      const [lines, failed] = [linesOf(record.test), record.status === 'failed'];
      const isKept = failed || (record.status === 'passed' && (passingLines += lines.count) < mostPassingLines);
      const [raised, order] = [linesOf(record.test, raisedIn), failed ? orders.get(record.test) : undefined];
      if (isKept) tests.push({ name: record.name, failed, lines, raised, order });
      else byTest.delete(record.test);
      orders.delete(record.test);
    } else {
      const files = record.files.map(toProjectPath);
      const lines =
        record.kind === 'top-level' ? topLevel : linesOf(record.test, record.kind === 'raised' ? raisedIn : byTest);
      const order: [string, number][] = [];
      for (let index = 0; index + 1 < record.pairs.length; index += 2) {
        const [file, line] = [files[record.pairs[index] ?? -1], record.pairs[index + 1] ?? 0];
        if (file === undefined) continue;
        lines.add(file, line);
        order.push([file, line]);
      }
      if (record.kind === 'lines') orders.set(record.test, order);
    }
  }
  const withLines = tests.filter(({ lines }) => lines.size > 0);
  return { tests: withLines, outside: linesOf(''), raisedOutside: raisedIn.get(''), topLevel };
}
