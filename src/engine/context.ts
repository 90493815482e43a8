import { Timeline } from '../fixers/investigator/timeline';
import { redactDeeply } from '../system/redact-deeply';
import type { Redactor } from '../system/redaction';
import { budgetFrom } from './budget';
import type { EngineEvent } from './events';
import { Meter } from './models/meter';
import type { GateParts, ModelGate } from './models/model-gate';
import type { Ports } from './ports';
import { redactorFor, type ProgramSecrets } from './redactor';
import type { InvestigationRequest } from './request';

/** What every part of one investigation shares. Its models are behind their gates. */
export interface InvestigationContext {
  readonly ports: Ports;
  readonly emit: (event: EngineEvent) => void;
  /** Tells the user what is being done. */
  readonly report: (message: string) => void;
  readonly redactor: Redactor;
  readonly meter: Meter;
  readonly timeline: Timeline;
  readonly model?: ModelGate;
  readonly expert?: ModelGate;
  readonly signal: AbortSignal;
}

/** Hosts log these two, and both may quote the failure. */
function redactEvent(event: EngineEvent, redactor: Redactor): EngineEvent {
  return event.kind === 'progress' || event.kind === 'diagnosed' ? redactDeeply(event, redactor) : event;
}

export async function openContext(
  start: ProgramSecrets & Pick<InvestigationRequest, 'project' | 'budget' | 'steps'>,
  ports: Ports,
  signal: AbortSignal,
): Promise<InvestigationContext> {
  const redactor = await redactorFor({ ...start, root: start.project.root }, ports.secrets);
  const emit = (event: EngineEvent): void => ports.emit?.(redactEvent(event, redactor));
  const meter = new Meter(budgetFrom(start.budget));
  const timeline = new Timeline(
    start.steps ?? [],
    (text) => redactor.redact(text),
    (steps) => emit({ kind: 'timeline', steps }),
  );
  const shared = { redactor, meter, emit };
  // A long investigation must not use up the second opinion that it then needs most.
  const { modelCalls, tokens } = meter.budget;
  const reserve =
    ports.expert && !ports.pack
      ? { modelCalls: Math.min(2, Math.floor(modelCalls / 4)), tokens: tokens / 4 }
      : undefined;
  const gated = async (given: Ports['model'], own: Partial<GateParts>): Promise<ModelGate | undefined> =>
    given ? new (await import('./models/model-gate')).ModelGate(given, { ...shared, ...own }) : undefined;
  const model = await gated(ports.model, { price: ports.prices?.model, reserve });
  const expert = await gated(ports.expert, { price: ports.prices?.expert });
  const report = (message: string): void => emit({ kind: 'progress', message });
  return { ...shared, ports, report, timeline, model, expert, signal };
}
