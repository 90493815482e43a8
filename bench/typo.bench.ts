import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { repositoryRoot } from '../scripts/commands';
import { build } from '../scripts/vsix';
import { median } from './support/median';

const rounds = 41;
const targets = { ratio: 2.5, megabytes: 150 };

function measure(scratch: string, runtime: string, example: string): void {
  const cwd = mkdtempSync(path.join(scratch, 'project-'));
  const file = path.basename(example);
  copyFileSync(path.join(repositoryRoot, 'examples', example), path.join(cwd, file));
  // Extra certificates slow every start of Node, and would flatter the ratio.
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    TRACEFIX_STATE_DIR: scratch,
    TRACEFIX_CONFIG_DIR: scratch,
  };
  const time = (program: string, ...args: string[]): { ms: number; stdout: string } => {
    const startedAt = performance.now();
    const { stdout } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
    return { ms: performance.now() - startedAt, stdout };
  };
  const fix = [path.join(repositoryRoot, 'dist/cli.js'), 'run', '--provider', 'none', '--json', '--', runtime, file];
  const [floors, fixes]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    floors.push(
      time(process.execPath, '-e', '').ms + time(runtime, file).ms + time(runtime, file).ms + time(runtime, file).ms,
    );
    const { ms, stdout } = time(process.execPath, ...fix);
    if (!stdout.includes('"outcome": "verified"')) throw new Error(`${example} was not fixed:\n${stdout}`);
    fixes.push(ms);
  }
  const [hook, peak] = [path.join(scratch, 'peak.cjs'), path.join(scratch, 'peak.txt')];
  writeFileSync(
    hook,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  time(process.execPath, '--require', hook, ...fix);
  const [floor, whole, megabytes] = [median(floors), median(fixes), Number(readFileSync(peak, 'utf8')) / 1024];
  console.log(
    `typo, ${file}: ${whole.toFixed(0)} ms against a floor of ${floor.toFixed(0)} ms, ${(whole / floor).toFixed(2)} times ` +
      `(target ${targets.ratio}); ${megabytes.toFixed(0)} MB (target ${targets.megabytes})`,
  );
}

/** A verified typo fix as a whole process, beside Node's start-up plus three runs of the program. */
export async function benchmark(): Promise<void> {
  await build({ fast: true });
  const scratch = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
  // A version manager's shim would add its own time to the floor, and so flatter the ratio.
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
  try {
    measure(scratch, python, 'python/typo.py');
    measure(scratch, process.execPath, 'node/typo.js');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
