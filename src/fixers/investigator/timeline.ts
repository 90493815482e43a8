import { TracefixError } from '../../system/errors';
import type { Confidence, Step } from '../../protocol/steps';

export type NewStep = Omit<Step, 'number' | 'withdrawn' | 'places'> & Partial<Pick<Step, 'places'>>;

/** The steps of one investigation. Text is redacted as it comes in. */
export class Timeline {
  constructor(
    public steps: readonly Step[],
    private readonly redact: (text: string) => string,
    private readonly onChange: (steps: readonly Step[]) => void = () => undefined,
  ) {}

  /** The newest hypothesis that no backtrack has withdrawn. */
  get belief(): { readonly hypothesis?: string; readonly confidence: Confidence } {
    const standing = this.steps.filter((step) => !step.withdrawn && step.kind !== 'opinion');
    return {
      hypothesis: standing.findLast((step) => step.hypothesis)?.hypothesis,
      confidence: standing.findLast((step) => step.confidence)?.confidence ?? 'exploring',
    };
  }

  add({ title, detail, hypothesis, methods, places = [], ...rest }: NewStep): Step {
    const { redact } = this;
    const step: Step = {
      ...rest,
      number: this.steps.length + 1,
      title: redact(title),
      detail: redact(detail),
      places,
      ...(hypothesis && { hypothesis: redact(hypothesis) }),
      ...(methods?.length && { methods: methods.map(redact) }),
    };
    this.steps = [...this.steps, step];
    this.onChange(this.steps);
    return step;
  }

  /** Withdraws step `from` and the reasoning after it. What was measured or answered still stands. */
  backtrack(from: number, reason: string): Step {
    if (!this.steps[from - 1]) {
      const nextStep = this.steps.length > 0 ? `Name a step from 1 to ${this.steps.length}.` : 'Take a step first.';
      throw new TracefixError('unknown-step', `There is no step ${from} to go back from.`, nextStep);
    }
    const isFact = ({ kind }: Step): boolean => kind === 'attempt' || kind === 'question' || kind === 'backtrack';
    this.steps = this.steps.map((step) => (step.number < from || isFact(step) ? step : { ...step, withdrawn: true }));
    return this.add({ kind: 'backtrack', title: `Went back to before step ${from}`, detail: reason });
  }
}

export function describeStep(step: Step): string {
  const places = step.places.map(({ path, line }) => (line ? `${path}:${line}` : path));
  return [
    `${step.number}. ${step.title}${step.withdrawn ? ' (withdrawn)' : ''}`,
    step.detail,
    places.length > 0 && `Files: ${places.join(', ')}`,
    step.methods && `Methods: ${step.methods.join(', ')}`,
    step.hypothesis && `Hypothesis: ${step.hypothesis}`,
    step.confidence && `Confidence: ${step.confidence}`,
  ]
    .filter(Boolean)
    .join('\n');
}
