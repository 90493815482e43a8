import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { repositoryRoot } from '../scripts/commands';
import { build } from '../scripts/vsix';
import { median } from './support/median';

const rounds = 9;
const files = 50_000;
const target = 5;

function makeProject(root: string, otherFiles: number): string {
  mkdirSync(path.join(root, '.git'), { recursive: true });
  copyFileSync(path.join(repositoryRoot, 'examples/node/typo.js'), path.join(root, 'typo.js'));
  for (let index = 0; index < otherFiles; index++) {
    const folder = path.join(root, `package${Math.floor(index / 1000)}`, `folder${Math.floor(index / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, `file${index}.js`), `exports.value${index} = ${index};\n`);
  }
  return root;
}

function timeFix(cwd: string, scratch: string): number {
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    TRACEFIX_STATE_DIR: scratch,
    TRACEFIX_CONFIG_DIR: scratch,
  };
  const fix = [
    path.join(repositoryRoot, 'dist/cli.js'),
    'run',
    '--provider',
    'none',
    '--json',
    '--',
    process.execPath,
    'typo.js',
  ];
  const startedAt = performance.now();
  const { stdout } = spawnSync(process.execPath, fix, { cwd, env, encoding: 'utf8' });
  if (!stdout.includes('"outcome": "verified"')) throw new Error(`The typo was not fixed:\n${stdout}`);
  return performance.now() - startedAt;
}

/** A verified typo fix in a project of many files, beside the same in a project of one. */
export async function benchmark(): Promise<void> {
  await build({ fast: true });
  const scratch = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
  try {
    const projects = [makeProject(path.join(scratch, 'a/small'), 0), makeProject(path.join(scratch, 'b/large'), files)];
    const pairs = Array.from({ length: rounds }, () => projects.map((project) => timeFix(project, scratch)));
    const [small = 0, large = 0] = projects.map((_, at) => median(pairs.map((pair) => pair[at] ?? 0)));
    console.log(
      `typo among ${files.toLocaleString('en')} files: ${large.toFixed(0)} ms against ${small.toFixed(0)} ms alone, ` +
        `${(large / small).toFixed(2)} times (target ${target})`,
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
