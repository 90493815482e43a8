import type { Recording } from '../failures';
import type { BareRequest, Fixer } from '../fixers/fixer';
import { proposeByRules } from '../fixers/rules';
import type { Scene } from './failure-state';
import type { Judge } from './judge';
import type { InvestigationContext } from './context';

export interface StartedFixer extends Fixer<BareRequest> {
  /** Frees what it holds, whether or not it had its turn. */
  close(): Promise<void>;
}

/** Sets the rules to work while the failure is reproduced. Only a rule that reads a value waits for the run. */
export function startRulesEarly(
  scene: Promise<Scene>,
  recording: Promise<Recording | undefined>,
  judge: Judge,
  { signal, redactor }: InvestigationContext,
): StartedFixer {
  const closing = new AbortController();
  const proposals = (async function* () {
    yield* proposeByRules({ ...(await scene), recording }, AbortSignal.any([signal, closing.signal]));
  })();
  const first = proposals.next();
  // An error is reported in the rules' turn, if that comes.
  first
    .then(async ({ value }) => {
      // Compiles the patterns that the values will need.
      redactor.redact('');
      if (value?.patch) await judge.prepareFor(value.patch);
    })
    .catch(() => undefined);
  return {
    name: 'rules',
    async *propose() {
      for (let step = await first; !step.done; step = await proposals.next()) yield step.value;
    },
    async close() {
      closing.abort();
      await proposals.return();
    },
  };
}
