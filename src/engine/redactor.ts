import { secretsOf } from '../system/http-request';
import { createRedactor, type Redactor } from '../system/redaction';
import type { InvestigationRequest } from './request';

/** The parts of a request that hold the program's variables and input. */
export type ProgramSecrets = Partial<Pick<InvestigationRequest, 'env' | 'testEnvironment' | 'recipe'>>;

/** Knows the secrets of the project, of Tracefix's environment and of the program's. */
export function redactorFor(
  { root, env: own, testEnvironment, recipe }: ProgramSecrets & { readonly root: string },
  secrets: readonly string[] = [],
): Promise<Redactor> {
  const given = Object.entries({ ...own, ...testEnvironment?.env, ...recipe?.env }).filter(
    ([, value]) => value !== null,
  );
  const env = { ...process.env, ...(Object.fromEntries(given) as Record<string, string>) };
  const typed = (recipe?.isStdinTyped && recipe.stdin?.split('\n')) || [];
  return createRedactor({ root, env, secrets: [...secrets, ...typed, ...secretsOf(recipe?.replay)] });
}
