import type { EngineEvent, Stage, Connection, Ports } from '../engine/api';
import type { Redactor } from '../system/redaction';
import type { McpCall } from './tool';

const stages: Record<Stage, string> = {
  context: 'Gathering evidence',
  analyze: 'Looking for the cause',
  propose: 'Writing a patch',
  verify: 'Verifying on a copy',
};

function progressOf(event: EngineEvent): string | undefined {
  if (event.kind === 'stage') return stages[event.stage];
  if (event.kind === 'timeline') return event.steps.at(-1)?.title;
  return event.kind === 'progress' ? event.message : undefined;
}

/** There is nobody to ask, so a risky patch runs only if the server was started with permission for that. */
export function portsFor(call: McpCall, { model, expert, prices, secrets }: Connection, redactor: Redactor): Ports {
  const { host } = call.client;
  return {
    model,
    expert,
    prices,
    secrets: [...secrets, ...host.secrets],
    approveRisks: host.allowRisky ? () => Promise.resolve(true) : undefined,
    emit(event) {
      const message = progressOf(event);
      if (message) call.progress(redactor.redact(message));
    },
  };
}
