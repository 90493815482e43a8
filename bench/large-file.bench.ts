import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { repositoryRoot } from '../scripts/commands';
import { build } from '../scripts/vsix';

const sourceBytes = 1_500_000;
const targetMegabytes = 500;

const programs = [
  {
    argv: ['python3', 'main.py'],
    filler: (n: number) =>
      `def step_${n}(items, rate):\n    total = sum(item * rate for item in items)\n    return total + ${n}\n\n\n`,
    ending: 'def main():\n    amount = step_1([1], 2)\n    print(amont)\n\n\nmain()\n',
  },
  {
    argv: ['node', 'main.js'],
    filler: (n: number) =>
      `function step${n}(items, rate) {\n  const total = items.reduce((sum, item) => sum + item * rate, 0);\n  return total + ${n};\n}\n\n`,
    ending: 'function main() {\n  const amount = step1([1], 2);\n  console.log(amont);\n}\nmain();\n',
  },
] as const;

function measure(scratch: string, { argv, filler, ending }: (typeof programs)[number]): void {
  const cwd = mkdtempSync(path.join(scratch, 'project-'));
  let source = '';
  for (let count = 0; source.length < sourceBytes; count++) source += filler(count);
  writeFileSync(path.join(cwd, argv[1]), source + ending);
  const [hook, peak] = [path.join(scratch, 'peak.cjs'), path.join(scratch, 'peak.txt')];
  writeFileSync(
    hook,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  const fix = [path.join(repositoryRoot, 'dist/cli.js'), 'run', '--provider', 'none', '--json', '--', ...argv];
  const env = { ...process.env, TRACEFIX_STATE_DIR: scratch, TRACEFIX_CONFIG_DIR: scratch };
  const { stdout } = spawnSync(process.execPath, ['--require', hook, ...fix], { cwd, env, encoding: 'utf8' });
  if (!stdout.includes('"outcome": "verified"')) throw new Error(`${argv[1]} was not fixed:\n${stdout}`);
  const megabytes = Number(readFileSync(peak, 'utf8')) / 1024;
  console.log(`large file, ${argv[1]}: ${megabytes.toFixed(0)} MB (target ${targetMegabytes})`);
}

/** The peak memory of a verified typo fix in a source file of 1.5 MB. */
export async function benchmark(): Promise<void> {
  await build({ fast: true });
  const scratch = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
  try {
    for (const program of programs) measure(scratch, program);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
