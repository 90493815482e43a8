import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CopyRunner } from '../src/run/copy-runner';
import { runRecorded } from '../src/run/values/run-recorded';
import { median } from './support/median';

const rounds = 5;
const busyMs = 2000;
const throws = 5000;

interface Program {
  readonly label: string;
  readonly file: string;
  /** Absent where the figure is only reported. */
  readonly target?: number;
  /** A busy program's steps are scaled until it runs for `busyMs`. */
  readonly steps?: number;
  readonly source: (steps: number) => string;
}

const python = (body: string): string =>
  `${body}\ndef report(summary):\n    return summary['missing']\nreport({'a': 1})\n`;
const node = (body: string): string =>
  `${body}\nfunction report(summary) {\n  return summary.missing.name;\n}\nreport({ a: 1 });\n`;
const nodeThrowing = (): string =>
  node(`function parse(text) {
  if (Number.isNaN(Number(text))) throw new RangeError('Not a number: ' + text);
}
for (let n = 0; n < ${throws}; n++) try { parse('x' + n); } catch {}`);

const programs: readonly Program[] = [
  {
    label: 'Python, CPU-bound',
    file: 'busy.py',
    target: 1.25,
    steps: 3e6,
    source: (steps) =>
      python(
        `def mix(a, b):\n    return (a * 31 + b) % 1000003\ntotal = 0\nfor n in range(${steps}):\n    total = mix(total, n)`,
      ),
  },
  {
    label: 'Node, CPU-bound',
    file: 'busy.js',
    target: 1.25,
    steps: 5e7,
    source: (steps) =>
      node(
        `const mix = (a, b) => (a * 31 + b) % 1000003;\nlet total = 0;\nfor (let n = 0; n < ${steps}; n++) total = mix(total, n);\nconsole.log(total);`,
      ),
  },
  {
    label: `Python, ${throws} caught`,
    file: 'throwing.py',
    target: 2,
    source: () =>
      python(`for n in range(${throws}):\n    try:\n        int(f'x{n}')\n    except ValueError:\n        pass`),
  },
  { label: `Node, ${throws} caught`, file: 'throwing.js', target: 2, source: nodeThrowing },
  { label: `Node ES module, ${throws} caught`, file: 'throwing.mjs', target: 2, source: nodeThrowing },
  {
    // V8 tells a debugger of each bad JSON text as if it were a script.
    label: `Node, ${throws} caught from JSON.parse`,
    file: 'parsing.js',
    target: 2,
    source: () => node(`for (let n = 0; n < ${throws}; n++) try { JSON.parse('x' + n); } catch {}`),
  },
  { label: 'Python, fails at once', file: 'short.py', source: () => python('') },
  { label: 'Node, fails at once', file: 'short.js', source: () => node('') },
];

async function measure({ label, file, target, steps, source }: Program, root: string): Promise<void> {
  const signal = new AbortController().signal;
  const command = { kind: 'argv', argv: [file.endsWith('.py') ? 'python3' : process.execPath, file] } as const;
  // Reading extra certificates slows every start of Node, which would flatter the ratio.
  const recipe = { command, cwd: root, env: { NODE_EXTRA_CA_CERTS: null } };
  const overlay = new Map([[file, source(steps ?? 0)]]);
  const runner = await CopyRunner.create({ root, overlay }, recipe, 120_000, signal);
  const plan = { command, cwd: root, seed: 1 };
  const times = { plain: [] as number[], recorded: [] as number[] };
  try {
    for (let scaled = steps, pass = 0; scaled && pass < 2; pass++) {
      scaled = Math.round((scaled * busyMs) / (await runner.run(plan, signal)).durationMs);
      overlay.set(file, source(scaled));
    }
    for (let round = 0; round < rounds; round++) {
      const startedAt = performance.now();
      await runner.run(plan, signal);
      const switchedAt = performance.now();
      const { recordings } = await runRecorded(runner, plan, signal);
      times.recorded.push(performance.now() - switchedAt);
      times.plain.push(switchedAt - startedAt);
      if (recordings?.at(-1)?.frames.at(-1)?.variables[0]?.keys?.[0] !== 'a')
        throw new Error(`${label}: the crash was not recorded.`);
    }
  } finally {
    await runner.copy.dispose();
  }
  const [plain, recorded] = [median(times.plain), median(times.recorded)];
  const verdict = target ? ` (target ${target}: ${recorded / plain <= target ? 'met' : 'MISSED'})` : '';
  console.log(
    `  ${label}: ${plain.toFixed(0)} ms, recorded ${recorded.toFixed(0)} ms, ${(recorded / plain).toFixed(2)} times${verdict}`,
  );
}

/** A run on the copy that records values, against the same run without. Each program ends in a crash. */
export async function benchmark(): Promise<void> {
  const scratch = fs.mkdtempSync(path.join(fs.realpathSync(tmpdir()), 'tracefix-bench-'));
  const root = path.join(scratch, 'project');
  fs.mkdirSync(root);
  console.log(`Recording values, median of ${rounds}`);
  try {
    for (const program of programs) await measure(program, root);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
