import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { withVerifier } from '../src/verify/verifier';
import { median } from './support/median';

const rounds = 7;
const targetRatio = 1.5;

interface Sample {
  readonly argv: readonly string[];
  /** The first file holds the fault. */
  readonly files: Readonly<Record<string, string>>;
  readonly fix: readonly [from: string, to: string];
}

const python = 'def mean(values):\n    return sum(values) / (len(values) - 1)\n';
const script = 'exports.mean = (values) => values.reduce((a, b) => a + b, 0) / (values.length - 1);\n';
const pythonTest = 'from stats import mean\n\n\ndef test_mean():\n    assert mean([2, 4]) == 3\n';
const nodeTest =
  "require('node:test')('mean', () => require('node:assert').equal(require('./stats').mean([2, 4]), 3));\n";
const samples: readonly Sample[] = [
  { argv: ['python3', 'stats.py'], files: { 'stats.py': `${python}\n\nprint(mean([2]))\n` }, fix: [' - 1', ''] },
  {
    argv: ['python3', '-m', 'pytest', '-q'],
    files: { 'stats.py': python, 'test_stats.py': pythonTest },
    fix: [' - 1', ''],
  },
  { argv: ['node', '--test'], files: { 'stats.js': script, 'stats.test.js': nodeTest }, fix: [' - 1', ''] },
];

async function timeVerification(
  root: string,
  { argv, files, fix }: Sample,
  isExact: boolean,
  repeatMs?: number,
): Promise<number> {
  const [file = '', before = ''] = Object.entries(files)[0] ?? [];
  const patch = { changes: [{ path: file, before, after: before.replace(...fix) }] };
  const recipe = { command: { kind: 'argv', argv }, cwd: root, env: {} } as const;
  const goal = { project: { root, overlay: new Map<string, string>() }, recipe, failure: null, isExact, repeatMs };
  const startedAt = performance.now();
  const verdict = await withVerifier({}, (verifier) => verifier.verify(patch, goal, new AbortController().signal));
  if (verdict.outcome !== 'verified' || (!isExact && !verdict.behaviour?.length))
    throw new Error(`${argv.join(' ')} gave no verified comparison: ${verdict.reason}`);
  return performance.now() - startedAt;
}

/** Verification with the comparison of behaviour, beside the same without it. */
export async function benchmark(): Promise<void> {
  for (const sample of samples) {
    const root = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
    try {
      for (const [name, text] of Object.entries(sample.files)) writeFileSync(path.join(root, name), text);
      // A slow command gets only the fewest repeats, so there the comparison weighs most.
      for (const [label, repeatMs] of [
        ['default', undefined],
        ['fewest', 0],
      ] as const) {
        const [plain, compared]: [number[], number[]] = [[], []];
        for (let round = 0; round < rounds; round++) {
          plain.push(await timeVerification(root, sample, true, repeatMs));
          compared.push(await timeVerification(root, sample, false, repeatMs));
        }
        const [without, whole] = [median(plain), median(compared)];
        console.log(
          `behaviour, ${sample.argv.join(' ')}, ${label} repeats: ${whole.toFixed(0)} ms against ${without.toFixed(0)} ms, ` +
            `${(whole / without).toFixed(2)} times (target ${targetRatio})`,
        );
      }
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }
}
