import { homedir, tmpdir } from 'node:os';
import { pathWithin } from '../../system/project';
import type { Connection } from '../ports';
import { type DoctorFinding, warning } from './finding';
import { examineModels } from './models';
import { examineProject } from './project';
import { examineSandbox } from './sandbox';
import { examineDebugpy, examineNode, examinePython, findWorkingPython } from './runtimes';

/** What a host knows of the user's set-up. */
export interface HostSetup {
  /** Absent with no project open. */
  readonly root?: string;
  /** False where nothing may be run. */
  readonly isTrusted: boolean;
  readonly python?: string;
  /** The user's own test command. */
  readonly suite?: string;
  /** Editor extensions that bundle debugpy. */
  readonly debugpyExtensions?: readonly string[];
  /** Absent when the settings could not be read. */
  readonly connect?: () => Connection | Promise<Connection>;
}

/** Checks what both hosts share. It runs none of the project's code, and changes nothing. */
export async function examine(setting: HostSetup, signal: AbortSignal): Promise<DoctorFinding[]> {
  const { connect } = setting;
  // Both settle first, so that a cancel leaves no copy behind.
  const found = await Promise.allSettled([
    examineTools(setting, signal),
    connect ? examineModels(connect, signal) : [],
  ]);
  return found.flatMap((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

async function examineTools(setting: HostSetup, signal: AbortSignal): Promise<DoctorFinding[]> {
  if (!setting.isTrusted) {
    const detail = 'The workspace is not trusted, so nothing runs: no fix is verified, and no interpreter was checked.';
    return [warning('copy', detail, 'Trust it with "Workspaces: Manage Workspace Trust".')];
  }
  const holdsEverything = (folder: string): boolean =>
    [homedir(), tmpdir()].some((wide) => pathWithin(folder, wide) !== undefined);
  const root = setting.root && !holdsEverything(setting.root) ? setting.root : undefined;
  const python = await findWorkingPython(setting.python, root, signal);
  const noProject = warning(
    'copy',
    'This is not a project folder, so no tests were looked for.',
    "Run the doctor in your project's folder.",
  );
  const { findings, files, environments } = root
    ? await examineProject(root, python, setting.suite, signal)
    : { findings: [noProject], files: [], environments: [] };
  const uses = (name: RegExp): boolean => files.some((file) => name.test(file));
  const usesPython = uses(/\.py$/);
  return [
    examinePython(python, usesPython, environments),
    await examineNode(uses(/(^|\/)package\.json$/), root, signal),
    ...findings,
    await examineSandbox(signal),
    ...(python && (usesPython || files.length === 0)
      ? [await examineDebugpy(python, setting.debugpyExtensions ?? [])]
      : []),
  ];
}
