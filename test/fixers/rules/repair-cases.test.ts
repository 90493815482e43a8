import { execSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { writePatch } from '../../../src/patch';
import { makeFolder } from '../../support/folders';
import { adviceOn, proposalsFor, run } from './run-rules';

interface RepairCase {
  setup: string[];
  command: string[];
  expect: 'fix' | 'abstain';
  stdout?: string;
  files: Record<string, string>;
}

const cases = ['repair', 'repair-more'].flatMap((set) => {
  const folder = path.join(__dirname, '../../cases', set);
  return readdirSync(folder).flatMap((file) => (file.endsWith('.toml') ? [[path.parse(file).name, folder]] : []));
});
const environmentProblems = ['js-sales-file', 'py-deploy-target', 'py-slug-dependency'];

test.each(cases)('%s', async (name, folder) => {
  const repair = parse(readFileSync(path.join(folder, `${name}.toml`), 'utf8')) as unknown as RepairCase;
  const root = makeFolder(repair.files);
  const project = { root, overlay: new Map() };
  for (const line of repair.setup) execSync(line, { cwd: root });

  const readFiles = () => Object.keys(repair.files).map((file) => readFileSync(path.join(root, file)));
  const before = readFiles();

  // Checking TypeScript's own declarations takes most of tsc's time, and changes no result.
  const command = repair.command.map((word) => word.replace('tsc -p', 'tsc --skipLibCheck -p'));
  if (command[0] === 'tsc') command.push('--skipLibCheck');

  let result = run(root, command);
  const [first] = parseFailures(result.output);
  expect(first, result.output).toBeDefined();
  const advice = await adviceOn(project, first, repair.command);
  expect(advice !== undefined).toBe(environmentProblems.includes(name));

  let patches = 0;
  while (result.status !== 0 && patches < 4) {
    const [proposal] = await proposalsFor(project, parseFailures(result.output)[0]);
    if (!proposal?.patch) break;
    await writePatch(root, proposal.patch);
    patches++;
    result = run(root, command);
  }
  if (repair.expect === 'abstain') {
    expect(patches).toBe(0);
    return expect(readFiles()).toEqual(before);
  }
  expect(result.status, result.output).toBe(0);
  if (repair.stdout !== undefined) expect(result.stdout).toBe(repair.stdout);
});
