import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { repositoryRoot } from '../../scripts/commands';
import { runCommand } from '../../src/system/process';

const program = `def average(numbers):
    return sum(numbers) / len(numbers)


scores = {"ada": [90, 80], "bob": []}
for name, marks in scores.items():
    print(name, average(marks))
`;

const resultShape = z.object({
  outcome: z.enum(['verified', 'refuted', 'unverified', 'no-fix']),
  reason: z.string().min(1),
  failure: z.object({ type: z.literal('ZeroDivisionError') }),
  diagnosis: z.string().nullable(),
  patch: z.string().nullable(),
  applied: z.literal(false),
  checks: z.array(z.object({ name: z.string(), status: z.string() })),
  problem: z.object({ code: z.string() }).nullish(),
  usage: z.object({ modelCalls: z.number().min(1), inputTokens: z.number().min(1), outputTokens: z.number().min(1) }),
});

// What a weak model may truthfully end with. Any other problem is a fault of ours or of the server.
const modelsOwnFaults = /^(model-(bad-reply|bad-edit|reply-cut|repeated|no-change)|over-budget)$/;

/** Runs the built command line on an average of an empty list, and checks its outcome without the verifier. */
export async function checkPipeline(url: string, model: string, folder: string): Promise<void> {
  const project = path.join(folder, 'project');
  mkdirSync(project);
  writeFileSync(path.join(project, 'scores.py'), program);
  const cli = [process.execPath, path.join(repositoryRoot, 'dist', 'cli.js')];
  const options = ['--json', '--provider', 'ollama', '--base-url', url, '--model', model];
  let printed = '';
  const { exitCode } = await runCommand(
    { kind: 'argv', argv: [...cli, 'run', ...options, '--', 'python3', 'scores.py'] },
    {
      cwd: project,
      env: { ...process.env, TRACEFIX_STATE_DIR: path.join(folder, 'state') },
      timeoutMs: 1_800_000,
      onOutput: (text, stream) => (stream === 'stdout' ? (printed += text) : process.stderr.write(text)),
    },
    new AbortController().signal,
  );
  const result = resultShape.parse(JSON.parse(printed));
  console.log(JSON.stringify(result, null, 2));

  assert.equal(exitCode, 1, 'Nothing was applied, so the failure remains');
  assert.deepEqual(readdirSync(project), ['scores.py']);
  assert.equal(readFileSync(path.join(project, 'scores.py'), 'utf8'), program);
  if (result.problem) assert.match(result.problem.code, modelsOwnFaults);
  assert.equal(result.patch === null, result.outcome === 'no-fix');
  if (result.patch === null) return;

  const patched = path.join(folder, 'patched');
  cpSync(project, patched, { recursive: true });
  execFileSync('git', ['init', '--quiet'], { cwd: patched });
  execFileSync('git', ['apply'], { cwd: patched, input: result.patch });
  // A patch is left unverified when, among other reasons, it is too risky to run.
  if (result.outcome === 'unverified') return;
  const rerun = spawnSync('python3', ['scores.py'], { cwd: patched, encoding: 'utf8', timeout: 60_000 });
  console.log(`With the patch applied by git, the program exits with ${rerun.status}:\n${rerun.stdout}${rerun.stderr}`);
  if (result.outcome === 'refuted') {
    assert.notEqual(rerun.status, 0, 'A refuted patch must still fail');
    return;
  }
  assert.equal(rerun.status, 0, 'A verified patch must run');
  assert.match(rerun.stdout, /^ada 85\.0$/m, 'A verified patch must keep what worked');
  assert.deepEqual(
    result.checks.filter(({ status }) => status === 'failed' || status === 'doubt'),
    [],
  );
}
