import type { BareRequest, Choice, Diagnosis, Fixer } from '../fixers/fixer';
import type { Patch } from '../patch';
import { combinePatches, withPatch } from '../patch/changes';
import { formatReadableDiff } from '../patch/format-diff';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { better, essence, isMasked, joinDiagnoses, verdictFor, type Attempt } from './attempt';
import type { Judge } from './judge';
import type { InvestigationContext } from './context';

const shownDiffLength = 2_000;

/** Puts each fixer's patches before the judge, and remembers how they did. */
export class Attempts {
  /** The patch that removed every failure before the current one. */
  kept: Attempt | undefined;
  best: Attempt | undefined;
  /** The newest diagnosis of the current failure that no patch came with. */
  unpatched: Diagnosis | undefined;
  /** Against the user's project, with `kept` in each. */
  choices: readonly Choice[] = [];

  private readonly tried = new Set<string>();

  constructor(
    private readonly judge: Judge,
    private readonly context: InvestigationContext,
  ) {}

  keep(attempt: Attempt): void {
    this.kept = attempt;
    this.choices = [];
  }

  projectAfterKept(project: Project): Project {
    return this.kept ? withPatch(project, this.kept.patch) : project;
  }

  explain(diagnosis: Diagnosis): void {
    this.unpatched = diagnosis;
    this.context.emit({ kind: 'diagnosed', diagnosis });
  }

  /** Adds a second opinion's advice to an attempt that stands. */
  addAdvice(attempt: Attempt, { prevention, manualChecks, searches }: Diagnosis): Attempt {
    const advised = { ...attempt, diagnosis: { ...attempt.diagnosis, prevention, manualChecks, searches } };
    if (this.best === attempt) this.best = advised;
    this.context.emit({ kind: 'diagnosed', diagnosis: advised.diagnosis });
    return advised;
  }

  /**
   * Gives the attempt that settles the failure, or undefined when the next fixer should have a turn.
   * A fixer that offers the `standing` patch again, or none, agrees with it.
   */
  async tryFixer<Request extends BareRequest>(
    fixer: Fixer<Request>,
    request: Request,
    standing?: Attempt,
  ): Promise<Attempt | undefined> {
    const { signal, meter } = this.context;
    const emit: BareRequest['emit'] = (event) =>
      event.kind === 'diagnosed' ? this.explain(event.diagnosis) : request.emit(event);
    const proposals = fixer.propose({ ...request, emit }, signal);
    try {
      let step = await proposals.next();
      for (let tried = 1; !step.done; tried++) {
        const { diagnosis, patch: newest, choices } = step.value;
        const patch = newest && this.withKept(newest);
        if (standing && (!patch || essence(patch) === essence(standing.patch)))
          return this.addAdvice(standing, diagnosis);
        if (choices) this.choices = choices.map((choice) => ({ ...choice, patch: this.withKept(choice.patch) }));
        if (!newest || !patch) return void this.explain(diagnosis);
        this.refuseRepeat(newest, fixer.name);
        const attempt = await this.measure(patch, diagnosis, fixer.name, request);
        if (attempt.verdict.outcome !== 'refuted' && !isMasked(attempt.verdict)) return attempt;
        if (tried >= meter.budget.attempts) return undefined;
        step = await proposals.next(attempt.verdict);
      }
      return undefined;
    } finally {
      await proposals.return();
    }
  }

  private withKept(patch: Patch): Patch {
    return this.kept ? combinePatches(this.kept.patch, patch) : patch;
  }

  private refuseRepeat(patch: Patch, fixer: string): void {
    if (fixer === 'rules') return;
    if (patch.changes.length === 0) throw goingNowhere('model-no-change', 'proposed a patch that changes nothing');
    if (this.tried.has(essence(patch))) throw goingNowhere('model-repeated', 'repeated a patch that was already tried');
    this.tried.add(essence(patch));
  }

  private async measure(
    patch: Patch,
    newest: Diagnosis,
    fixer: string,
    { failure, project }: BareRequest,
  ): Promise<Attempt> {
    const { emit, signal, timeline, redactor } = this.context;
    const diagnosis = joinDiagnoses(this.kept?.diagnosis, newest);
    this.unpatched = undefined;
    emit({ kind: 'diagnosed', diagnosis });
    emit({ kind: 'proposed', patch, fixer });
    const measured = await this.judge.verdictOn(patch, signal);
    const verdict = this.kept
      ? verdictFor({ failure, patch: this.kept.patch }, patch, measured, project.root)
      : measured;
    emit({ kind: 'judged', verdict });
    // A first try that holds needs no timeline, unless an expert will read it.
    const isForExpert = this.context.expert !== undefined && verdict.outcome !== 'verified';
    if (timeline.steps.length > 0 || verdict.outcome === 'refuted' || isMasked(verdict) || isForExpert) {
      const diff = redactor.redact(formatReadableDiff(patch)).slice(0, shownDiffLength);
      const places = patch.changes.filter(({ before, after }) => before && after).map(({ path }) => ({ path }));
      timeline.add({
        kind: 'attempt',
        title: `Tried a patch: ${verdict.outcome}`,
        detail: `${verdict.reason}\n${diff}`,
        places,
      });
    }
    const attempt = { patch, diagnosis, verdict };
    // The overruled verdict's checks would contradict it, and the kept patch is the better one to show.
    if (verdict === measured) this.best = better(this.best, attempt);
    return attempt;
  }
}

function goingNowhere(code: string, what: string): TracefixError {
  const nextStep = 'Try again with a note on what to change, or choose a stronger model.';
  return new TracefixError(code, `The model ${what}, so Tracefix stopped asking.`, nextStep);
}
