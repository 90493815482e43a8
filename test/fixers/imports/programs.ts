import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { primaryFailure } from '../../../src/failures/primary-failure';
import { parseFailures } from '../../../src/failures';
import { writePatch } from '../../../src/patch';
import { judgeMasking } from '../../../src/verify/masking';
import { makeFolder } from '../../support/folders';
import { adviceOn, failureOf, proposalsFor, run } from '../rules/run-rules';

/** A command, then the files: each starts with a line `== path`. Text before the first is the command's own file. */
function setUp(line: string, source: string) {
  const command = line.split(' ');
  const [first, ...parts] = source.split(/^== (.+)\n/m);
  const files = Object.fromEntries(parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : [])));
  const root = makeFolder(first === '' ? files : { [command.at(-1)!]: first, ...files });
  return { command, root, project: { root, overlay: new Map<string, string>() } };
}

export type Fix = [name: string, command: string, files: string, output: string | RegExp, ...mended: string[]];

/** One patch must give the output, so it has to reach every occurrence. Each `mended` text must be in a changed file. */
export async function expectFix(...[, line, source, output, ...mended]: Fix) {
  const { command, root, project } = setUp(line, source);
  const before = run(root, command);
  const failure = primaryFailure(parseFailures(before.output));
  expect(failure, before.output).toBeDefined();
  const [proposal] = await proposalsFor(project, failure!);
  expect(proposal?.patch, `${failure!.message}\n${proposal?.diagnosis.rootCause}`).toBeTruthy();
  const masking = await judgeMasking({ project, patch: proposal.patch!, failure: failure!, coveredByAssertion: false });
  await writePatch(root, proposal.patch!);
  const texts = proposal.patch!.changes.map((change) => readFileSync(path.join(root, change.path), 'utf8')).join('\n');
  const after = run(root, command);
  expect(after.status, `${texts}\n${after.output}`).toBe(0);
  if (typeof output === 'string') expect(after.stdout.trim(), texts).toBe(output);
  else expect(after.stdout).toMatch(output);
  expect(masking.check.status, masking.check.detail).toBe('passed');
  for (const text of mended) expect(`${texts}\n${proposal.diagnosis.rootCause}`).toContain(text);
}

export type Trap = [name: string, command: string, files: string, choices?: number];

export async function expectNoPatch(...[, line, source, choices]: Trap) {
  const { command, root, project } = setUp(line, source);
  const proposals = await proposalsFor(project, failureOf(root, command));
  expect(proposals.flatMap(({ patch }) => patch?.changes ?? [])).toEqual([]);
  if (choices !== undefined) expect(proposals.flatMap((proposal) => proposal.choices ?? [])).toHaveLength(choices);
}

export async function adviceFor(line: string, source: string) {
  const { command, root, project } = setUp(line, source);
  const failure = failureOf(root, command);
  expect(await proposalsFor(project, failure)).toEqual([]);
  const advice = await adviceOn(project, failure, command);
  return advice && `${advice.rootCause} ${advice.userAction}`;
}
