import { realpathSync } from 'node:fs';
import path from 'node:path';
import { prependSearchPath } from '../system/environment';
import type { Launcher } from '../system/launcher';
import { nodeProbeOption, pythonProbes } from '../system/probe-loading';
import { pathWithin } from '../system/project';
import { stateFolder } from '../system/state-folder';
import type { ProjectCopy } from './copy/project-copy';
import type { RunSpec } from './copy-runner';
import { programName } from './scripts';

/** These name an environment after the project's path, so from the copy they would make a new, empty one. */
const environmentQueries: Readonly<Record<string, readonly string[]>> = {
  poetry: ['env', 'info', '--path'],
  pipenv: ['--venv'],
};

/** Variables that make Poetry or Pipenv, if a command uses one, take the environment that the original has. */
export async function managedEnvironment(
  commands: readonly (readonly string[])[],
  launcher: Launcher,
  options: { cwd: string; env: NodeJS.ProcessEnv; timeoutMs: number },
  signal: AbortSignal,
): Promise<NodeJS.ProcessEnv> {
  for (const [program = ''] of commands) {
    const name = programName(program);
    if (!Object.hasOwn(environmentQueries, name)) continue;
    const argv = [program, ...(environmentQueries[name] ?? [])];
    const env = { ...options.env, PYTHONDONTWRITEBYTECODE: '1' };
    const { exitCode, output } = await launcher.launch({ kind: 'argv', argv }, { ...options, env }, signal);
    const found = exitCode === 0 && output.split(/\r?\n/).findLast((line) => path.isAbsolute(line));
    return { ...(found && { VIRTUAL_ENV: found }), POETRY_VIRTUALENVS_CREATE: 'false', PIPENV_VERBOSITY: '-1' };
  }
  return {};
}

/** Where Python keeps the probes' bytecode. Not in the user's own folder, where a write is refused and spoils the run. */
export function probeCacheFor(copy: ProjectCopy): string {
  try {
    const folder = realpathSync(stateFolder('probe-bytecode'));
    return pathWithin(copy.guarded, folder) === undefined ? folder : '';
  } catch {
    return '';
  }
}

/** The user's environment, already pointing at the copy, with the probes and safeguards added. */
export function runEnvironment(
  given: NodeJS.ProcessEnv,
  copy: ProjectCopy,
  run: RunSpec & { readonly reports: string; readonly probeCache: string; readonly probes: readonly string[] },
): NodeJS.ProcessEnv {
  const env = { ...given };
  const append = (name: string, option: string): void => {
    if (!env[name]?.includes(option)) env[name] = [env[name], option].filter(Boolean).join(' ');
  };
  // Left by a test runner that started Tracefix, these would make the project's own runner act as a child.
  for (const name of ['NODE_TEST_CONTEXT', 'PYTEST_CURRENT_TEST', 'TRACEFIX_PROBE_IN_TEST']) delete env[name];
  if (!env.PYTHONPATH?.startsWith(pythonProbes)) prependSearchPath(env, 'PYTHONPATH', pythonProbes);
  append('NODE_OPTIONS', nodeProbeOption);
  // pytest expands the variable, which the probe sets for each process.
  const report = path.join(run.reports, 'pytest-${TRACEFIX_REPORT_NAME}.xml').replaceAll('\\', '/');
  append('PYTEST_ADDOPTS', `--junitxml="${report}" -o junit_family=xunit1`);
  append('GOFLAGS', '-count=1');
  if (!/^\d+$/.test(env.PYTHONHASHSEED ?? '')) env.PYTHONHASHSEED = String(run.seed);
  // Build output must not land in a folder that the original shares.
  if (env.CARGO_TARGET_DIR) env.CARGO_TARGET_DIR = path.join(copy.folder, 'cargo-target');
  return {
    ...env,
    // Without it, and with a socket for its input, bash takes itself for a remote login and reads ~/.bashrc.
    SHLVL: String(Math.max(Number(env.SHLVL) || 0, 1)),
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONUNBUFFERED: '1',
    // Else `uv run` would point the user's own environment at the copy, and pnpm might install.
    UV_NO_SYNC: '1',
    npm_config_update_notifier: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    TRACEFIX_PYTHON_PROBES: pythonProbes,
    TRACEFIX_PROBE_ROOT: copy.original,
    TRACEFIX_PROBE_GUARDED: copy.guarded,
    TRACEFIX_PROBE_COPY: copy.root,
    TRACEFIX_PROBE_SHARED: copy.shared.join(path.delimiter),
    TRACEFIX_PROBE_REPORTS: run.reports,
    TRACEFIX_PROBE_CACHE: run.probeCache,
    TRACEFIX_PROBE_EXTRAS: run.probes.join(' '),
    TRACEFIX_PROBE_SOUGHT: run.soughtMessages ? JSON.stringify(run.soughtMessages) : '',
    TRACEFIX_PROBE_LOADS: run.traceLoads ? '1' : '',
  };
}
