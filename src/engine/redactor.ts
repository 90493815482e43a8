import { secretsOf } from '../system/http-request';
import type { Recipe } from '../system/recipe';
import { createRedactor, type Redactor } from '../system/redaction';
import type { InvestigationRequest } from './request';

/** Knows the secrets of the project, of Tracefix's environment and of the program's. */
export function redactorFor(
  start: { readonly root: string; readonly env?: InvestigationRequest['env']; readonly recipe?: Recipe | null },
  secrets: readonly string[] = [],
): Promise<Redactor> {
  const given = Object.entries(start.env ?? {}).filter(([, value]) => value !== null);
  const env = { ...process.env, ...(Object.fromEntries(given) as Record<string, string>) };
  const typed = (start.recipe?.isStdinTyped && start.recipe.stdin?.split('\n')) || [];
  return createRedactor({ root: start.root, env, secrets: [...secrets, ...typed, ...secretsOf(start.recipe?.replay)] });
}
