import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Recipe } from '../../system/recipe';
import { StoredList, type Storage } from '../stored-list';

const consentSchema = z.object({
  hash: z.string(),
  answer: z.enum(['run', 'skip']),
  /** The command line that the user typed over the captured one. */
  command: z.string().optional(),
  /** Set when the user said that the command ends by itself, where Tracefix took it for a server. */
  endsByItself: z.boolean().optional(),
});
export type Consent = Omit<z.infer<typeof consentSchema>, 'hash'>;

const keptConsents = 500;

/** The user's answers on rerunning commands. They live in the editor's storage, out of a repository's reach. */
export class Consents {
  private readonly stored: StoredList<z.infer<typeof consentSchema>>;

  constructor(storage: Storage) {
    this.stored = new StoredList(storage, 'consents', consentSchema);
  }

  find(recipe: Recipe, suite: string): Consent | undefined {
    const hash = hashOf(recipe, suite);
    return this.stored.read().find((consent) => consent.hash === hash);
  }

  remember(recipe: Recipe, suite: string, consent: Consent): Promise<void> {
    const hash = hashOf(recipe, suite);
    return this.stored.update((all) =>
      [...all.filter((other) => other.hash !== hash), { ...consent, hash }].slice(-keptConsents),
    );
  }

  forgetAll(): Promise<void> {
    return this.stored.update(() => []);
  }
}

/** Covers everything that decides what runs, so that a changed setting or launch configuration asks again. */
export function hashOf({ command, cwd, env, interpreter, prepare }: Recipe, suite: string): string {
  const words = (run: Recipe['command']): unknown => (run.kind === 'argv' ? run.argv : run.line);
  const variables = Object.keys(env)
    .sort()
    .map((name) => [name, env[name]]);
  const facts = [words(command), cwd, variables, interpreter, prepare && [words(prepare.command), prepare.cwd], suite];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}
