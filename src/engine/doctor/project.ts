import path from 'node:path';
import { advice } from '../../system/advice';
import { pathWithin } from '../../system/project';
import { describeCommand, type Recipe } from '../../system/recipe';
import { limits } from '../../system/limits';
import { findSuites } from '../../verify/suites/find-suites';
import type { Suite } from '../../verify/suites/suite';
import { CopyRunner } from '../../run/copy-runner';
import { type DoctorFinding, ok, problemFrom, warning } from './finding';
import type { Python } from './runtimes';

const shownSuites = 5;

export interface ProjectFindings {
  readonly findings: readonly DoctorFinding[];
  readonly files: readonly string[];
  /** The project's virtual environments. */
  readonly environments: readonly string[];
}

/** Makes the copy that the verifier would make, and asks its own search for the suites. No test is run. */
export async function examineProject(
  root: string,
  python: Python | undefined,
  givenSuite: string | undefined,
  signal: AbortSignal,
): Promise<ProjectFindings> {
  const recipe: Recipe = { command: { kind: 'shell', line: 'exit 0' }, cwd: root, env: {} };
  let runner: CopyRunner | undefined;
  try {
    runner = await CopyRunner.create({ root, overlay: new Map() }, recipe, limits.runMs, signal);
    const { files, shared } = runner.copy;
    const copied = ok(
      'copy',
      `${root} can be copied to try fixes on (${files.length.toLocaleString('en-US')} ${files.length === 1 ? 'file' : 'files'}).`,
    );
    const tests = givenSuite
      ? ok('tests', `${givenSuite} (the command that you set).`)
      : describeSuites(root, await findAllSuites(runner, python, signal));
    return { findings: [copied, tests], files, environments: shared };
  } catch (error) {
    signal.throwIfAborted();
    return { findings: [problemFrom('copy', error)], files: [], environments: [] };
  } finally {
    await runner?.copy.dispose();
  }
}

function findAllSuites(runner: CopyRunner, python: Python | undefined, signal: AbortSignal): Promise<Suite[]> {
  // Given no interpreter, the search prefers the project's own environment.
  const isOwn =
    python && (runner.copy.shared.length === 0 || pathWithin(runner.project.root, python.prefix) !== undefined);
  // A change to a file of no language concerns every suite.
  return findSuites(['.'], { runner, run: { interpreter: isOwn ? python.file : undefined }, signal });
}

function describeSuites(root: string, suites: readonly Suite[]): DoctorFinding {
  if (suites.length === 0) {
    const remedy = `If the project has tests, name their command with ${advice('suite')}.`;
    return warning('tests', 'None was found, so a fix is checked only with the command that failed.', remedy);
  }
  const lines = suites.slice(0, shownSuites).map(({ command, cwd }) => {
    const folder = path.relative(root, cwd);
    return describeCommand(command) + (folder && ` (in ${folder})`);
  });
  const more = suites.length > shownSuites ? `; and ${suites.length - shownSuites} more` : '';
  return ok('tests', lines.join('; ') + more);
}
