import { spawnSync } from 'node:child_process';
import { locateFailure } from '../../../src/context';
import { parseFailures, type Failure } from '../../../src/failures';
import type { FixRequest, Proposal } from '../../../src/fixers/fixer';
import { rulesFixer } from '../../../src/fixers/rules';
import { diagnoseEnvironment } from '../../../src/fixers/rules/environment/diagnose';
import type { Project } from '../../../src/system/project';

export function run(root: string, [program, ...args]: string[]) {
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1', NO_COLOR: '1' };
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
  if (error) throw error;
  return { status, stdout, output: stdout + stderr };
}

/** Runs a command that must fail, and gives its first failure. */
export function failureOf(root: string, command: string[]) {
  const { status, output } = run(root, command);
  const [failure] = parseFailures(output);
  if (status === 0 || !failure) throw new Error(`Expected a failure from ${command.join(' ')}:\n${output}`);
  return failure;
}

async function placeOf({ root }: Project, failure: Failure) {
  const located = await locateFailure(failure, { roots: [root], cwd: root });
  return located.kind === 'found' ? located : null;
}

export async function adviceOn(project: Project, failure: Failure, argv?: string[]) {
  const recipe = argv && ({ command: { kind: 'argv', argv }, cwd: project.root, env: {} } as const);
  return diagnoseEnvironment({ project, failure, place: await placeOf(project, failure), recipe });
}

export async function proposalsFor(project: Project, failure: Failure, overrides: Partial<FixRequest> = {}) {
  const request: FixRequest = {
    project,
    failure,
    place: await placeOf(project, failure),
    evidence: { sections: [], omitted: [], notes: [], files: [] },
    revisions: [],
    emit: () => undefined,
    ...overrides,
  };
  const proposals: Proposal[] = [];
  for await (const proposal of rulesFixer.propose(request, new AbortController().signal)) proposals.push(proposal);
  return proposals;
}
