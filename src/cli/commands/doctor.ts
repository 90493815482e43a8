import { examine } from '../../engine/api/doctor';
import { type DoctorFinding, renderFindings, ok, problemFrom } from '../../engine/api';
import type { ModelSettings } from '../../connection/model-settings';
import { configPath, readConfig, withConfig } from '../config';
import { connect } from '../connection';
import { currentRoot } from '../job';
import { exitStatus } from '../options';
import { colorsFor, printJson } from '../terminal';

export interface DoctorOptions {
  readonly json?: boolean;
  readonly suite?: string;
}

/** Reports on the set-up. A wrong config file is one more finding here, not a reason to stop. */
export async function doctor(options: DoctorOptions, flags: ModelSettings, signal: AbortSignal): Promise<number> {
  const { finding, settings } = await readSettings(flags);
  const root = currentRoot();
  const setting = { root, isTrusted: true, suite: options.suite, connect: settings && (() => connect(settings)) };
  const findings = [
    ok(
      'terminals',
      'Start your program with "tracefix run -- COMMAND". For the editor\'s terminals, run "Tracefix: Doctor" there.',
    ),
    finding,
    ...(await examine(setting, signal)),
  ];
  const isWell = findings.every(({ status }) => status !== 'problem');
  if (options.json) {
    printJson({ ok: isWell, findings: findings.map((each) => ({ ...each, remedy: each.remedy ?? null })) });
  } else {
    const { green, yellow, red } = colorsFor(process.stdout);
    const paints = { ok: green, warning: yellow, problem: red };
    process.stdout.write(renderFindings(findings, { paint: (status, text) => paints[status](text) }));
  }
  return isWell ? exitStatus.done : exitStatus.failureRemains;
}

async function readSettings(flags: ModelSettings): Promise<{ finding: DoctorFinding; settings?: ModelSettings }> {
  try {
    const config = await readConfig();
    const detail = config ? `Read from ${configPath()}.` : `Defaults and flags only: there is no ${configPath()}.`;
    return { finding: ok('config', detail), settings: withConfig(flags, config) };
  } catch (error) {
    return { finding: problemFrom('config', error), settings: flags.provider && flags };
  }
}
