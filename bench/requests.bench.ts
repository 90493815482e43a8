import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { structuredPatch } from 'diff';
import { run } from '../scripts/commands';
import { readOutline } from '../src/context/code/outline';
import type { Edit } from '../src/patch/patch';
import { estimateTokens } from '../src/system/tokens';
import { startScriptedModel } from '../test/support/scripted-model';
import { measuredBugs, tuningBugs, type RealBug } from './requests/bugs';
import { installRelease, makeProject, testCommand } from './requests/projects';
import { median } from './support/median';

interface Measure {
  readonly tokens: number;
  readonly allTokens: number;
  readonly calls: number;
  readonly hasLine: boolean;
  readonly hasFunction: boolean;
}

const repository = path.join(__dirname, '..');
const bugs = process.env.TRACEFIX_BENCH_BUGS === 'tuning' ? tuningBugs : measuredBugs;
const env = { ...process.env, PYTHONPATH: 'src', PYTHONDONTWRITEBYTECODE: '1' };

async function sourceOf(bug: RealBug, version: string): Promise<string> {
  return fs.readFileSync(path.join(await installRelease(bug, version), bug.file), 'utf8');
}

/** The fixed release's own changes to the faulty file. */
async function editsOf(bug: RealBug): Promise<Edit[]> {
  const [before, after] = [await sourceOf(bug, bug.faulty), await sourceOf(bug, bug.fixed)];
  return structuredPatch('', '', before, after, '', '', { context: 8 }).hunks.map(({ lines }) => {
    const side = (marks: RegExp): string => lines.flatMap((line) => (marks.test(line) ? line.slice(1) : [])).join('\n');
    return { kind: 'replace', path: bug.file, search: side(/^[ -]/), replace: side(/^[ +]/) };
  });
}

/** The lines of `file` that a request shows, by its headings. */
function shownLines(request: string, file: string): Set<number> {
  const shown = new Set<number>();
  let current = '';
  for (const [, name, start, end = start] of request.matchAll(/^(?:## (\S+),|###) lines? (\d+)(?:-(\d+))?/gm)) {
    current = name ?? current;
    for (let line = Number(start); current === file && line <= Number(end); line++) shown.add(line);
  }
  return shown;
}

/** The lines of the function that holds the bug, or of its statement outside any function. */
async function faultyLines(bug: RealBug): Promise<number[]> {
  const text = await sourceOf(bug, bug.faulty);
  const { definitions } = await readOutline(bug.file, text);
  const { start = bug.line, end = bug.line } =
    definitions.findLast((item) => item.start <= bug.line && bug.line <= item.end) ?? {};
  return text.split('\n').flatMap((line, index) => (line.trim() && start <= index + 1 && index < end ? index + 1 : []));
}

/** Runs a build up to the model's first patch. The model is sure of itself, and gives its edits in every reply. */
async function measure(cli: string, bug: RealBug): Promise<Measure> {
  const project = await makeProject(bug, bug.faulty);
  const analysis = { rootCause: 'The next release says so.', confidence: 'high', fixIn: 'code', userAction: '' };
  const reply = JSON.stringify({ ...analysis, edits: await editsOf(bug) });
  const model = await startScriptedModel([reply, reply, reply], { contextTokens: 128_000 });
  try {
    const flags = ['--provider', 'compatible', '--base-url', `${model.url}/v1`, '--model', 'scripted'];
    const child = spawn(process.execPath, [cli, 'run', ...flags, '--', ...testCommand(bug)], {
      cwd: project.root,
      env: { ...env, TRACEFIX_STATE_DIR: path.join(project.root, '..', 'state') },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let calls = 0;
    createInterface({ input: child.stderr }).on('line', (line) => {
      if (calls > 0 || !line.includes('Verifying the patch') || model.requests.length === 0) return;
      calls = model.requests.length;
      child.kill('SIGINT');
    });
    await once(child, 'close');
    if (calls === 0) throw new Error(`${cli} took no patch from the model for ${bug.name} ${bug.faulty}.`);
    const texts = model.requests.slice(0, calls).map(({ text }) => text);
    const [first = ''] = texts;
    const shown = shownLines(first, bug.file);
    return {
      tokens: estimateTokens(first),
      allTokens: estimateTokens(texts.join('')),
      calls,
      hasLine: shown.has(bug.line),
      hasFunction: (await faultyLines(bug)).every((line) => shown.has(line)),
    };
  } finally {
    await model.close();
    project.remove();
  }
}

async function checkFixed(bug: RealBug): Promise<void> {
  const project = await makeProject(bug, bug.fixed);
  const [program = '', ...args] = testCommand(bug);
  const { status } = spawnSync(program, args, { cwd: project.root, env, stdio: 'ignore' });
  project.remove();
  if (status !== 0) console.log(`  Note: ${bug.test} has a failure on ${bug.name} ${bug.fixed} too.`);
}

function summarize(measures: readonly Measure[]): string {
  const count = (key: 'hasLine' | 'hasFunction'): number => measures.filter((each) => each[key]).length;
  const middle = (key: 'tokens' | 'allTokens' | 'calls'): number => median(measures.map((each) => each[key]));
  return (
    `first request ${middle('tokens')} tokens, ${middle('calls')} calls and ${middle('allTokens')} tokens to a patch (medians); ` +
    `faulty line in ${count('hasLine')} of ${measures.length}, its whole function in ${count('hasFunction')}`
  );
}

/** What the first request holds for real bugs. `TRACEFIX_BENCH_BASELINE` names another build's `cli.js` to compare with. */
export async function benchmark(): Promise<void> {
  await run(process.execPath, [path.join(repository, 'esbuild.mjs'), '--fast']);
  const { TRACEFIX_BENCH_BASELINE: baseline } = process.env;
  const builds = [
    ...(baseline ? [{ label: 'baseline', cli: path.resolve(baseline) }] : []),
    { label: 'this build', cli: path.join(repository, 'dist', 'cli.js') },
  ].map((build) => ({ ...build, measures: [] as Measure[] }));
  console.log(`The first request for ${bugs.length} real bugs, with a scripted model`);
  for (const bug of bugs) {
    await checkFixed(bug);
    const results: string[] = [];
    for (const { label, cli, measures } of builds) {
      const result = await measure(cli, bug);
      measures.push(result);
      const found = result.hasFunction ? 'whole function' : result.hasLine ? 'line' : 'MISSED';
      results.push(`${label}: ${result.tokens} tokens, ${result.calls} calls, ${found}`);
    }
    console.log(`  ${bug.name} ${bug.faulty}, ${bug.test}: ${results.join('; ')}`);
  }
  for (const { label, measures } of builds) console.log(`  ${label}: ${summarize(measures)}`);
}
