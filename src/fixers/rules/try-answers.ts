import type { Failure } from '../../failures/failure';
import type { RulesRequest } from './input';
import { patchFromChange } from './make-patch';
import { suggestedName, type Change, type RuleAnswer, type RuleChoices, type RuleGuesses } from './rule';
import { pickName } from './spelling/pick-name';
import { describeDoubt } from './wording';

const mostRuns = 5;

/** `further`: stopped by a later failure. `same-line`: by another failure on the same line, which may be the change's doing. */
type TryOutcome = 'passed' | 'further' | 'same-line' | 'failed' | 'not-run';

/** Runs a rule's guesses, or its choices of names, on the copy. Other answers stand as they are. */
export async function settleByRuns(answer: RuleAnswer | RuleGuesses, request: RulesRequest): Promise<RuleAnswer> {
  if (answer && 'guesses' in answer) return tryGuesses(answer, request);
  return answer && 'choices' in answer ? tryNames(answer, request) : answer;
}

async function tryChange(change: Change, { project, failure, tryPatch }: RulesRequest): Promise<TryOutcome> {
  const patch = await patchFromChange(project, change);
  if (!patch) return 'failed';
  const tried = await tryPatch?.(patch);
  if (!tried) return 'not-run';
  if (!tried.isFailureGone) return 'failed';
  if (tried.run.exitCode === 0) return 'passed';
  const { failures } = tried.run;
  // The renamed file hid nothing.
  if (change.renamed && failures.some(({ type }) => type === 'ModuleNotFoundError')) return 'failed';
  const isHere = ({ location }: Failure): boolean =>
    location?.file === failure.location?.file && location?.line === failure.location?.line;
  return failures.some(isHere) ? 'same-line' : 'further';
}

async function tryGuesses({ guesses, isLikely, otherwise }: RuleGuesses, request: RulesRequest): Promise<RuleAnswer> {
  for (const guess of guesses.slice(0, mostRuns)) {
    const ending = await tryChange(guess, request);
    if (ending === 'passed' || ending === 'further' || (isLikely && ending !== 'failed')) return guess;
  }
  return otherwise;
}

async function tryNames(answer: RuleChoices, request: RulesRequest): Promise<RuleAnswer> {
  const { problem } = answer;
  const choices = answer.choices.slice(0, mostRuns);
  if (problem === undefined || !choices.every(({ renames }) => renames)) return answer;
  const endings: TryOutcome[] = [];
  for (const choice of choices) endings.push(await tryChange(choice, request));
  if (endings.includes('not-run')) return answer;
  // A wrong name often fails only some lines on, where its value is used.
  const best = (['passed', 'further'] as const).find((ending) => endings.includes(ending)) ?? 'same-line';
  const left = choices.filter((_, index) => endings[index] === best);
  const [first] = left;
  if (!first?.renames) return undefined;
  const names = left.flatMap(({ renames }) => renames?.meant ?? []);
  const hadRivals = choices.length > 1 && best !== 'same-line';
  const picked = pickName(first.renames.written, names, hadRivals, suggestedName(request.failure));
  const choice = left.find(({ renames }) => renames?.meant === picked);
  if (!choice) return { rootCause: `${problem}, and ${describeDoubt(names)}`, choices: left };
  const rank = left.length > 1 ? 'nearest' : 'only';
  return { ...choice, rootCause: `${problem}. \`${picked}\` is the ${rank} similar name that gets past the failure.` };
}
