import type { Result } from './events';
import type { Ports } from './ports';
import { repair } from './repair';
import type { InvestigationRequest } from './request';
import { openSession } from './session';

export type { InvestigationRequest };

/** Finds the cause of a failure, proposes a patch and tries it on a copy. It changes no file of the project. */
export async function investigate(request: InvestigationRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  const { project, recipe, testEnvironment, budget, steps } = request;
  const env = { ...request.env, ...testEnvironment?.env, ...recipe?.env };
  const session = await openSession({ root: project.root, env, budget, steps }, ports, signal);
  let result = await repair(request, session);
  if (request.wantsTest || session.model)
    result = await (await import('./regression')).proveByTest(result, request, session);
  return { ...result, usage: session.meter.usage, steps: session.timeline.steps };
}
