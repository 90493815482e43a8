import type { GuidedProgress } from '../../engine/api/ask';
import type { Confidence, Step } from '../../engine/api';

const nextSteps: Record<Confidence, string> = {
  exploring: 'Read the code that the fault passes through, and note what could produce it.',
  low: 'Trace the failing path, and look for evidence for and against your hypothesis.',
  medium: 'Test the hypothesis: the debugger tools show real values. Rule out the other causes.',
  high: 'Confirm the exact line, and check that it explains every symptom.',
  certain: 'Write the smallest fix.',
};

const filesIn = (steps: readonly Step[]): string[] => [
  ...new Set(steps.flatMap(({ places }) => places.map(({ path }) => path))),
];

function whyNoOpinion({ problem, confidence }: GuidedProgress): string {
  if (problem) return `${problem.message} ${problem.nextStep}`;
  return confidence === 'certain' ? 'You are certain.' : 'use_assistant_model is false.';
}

/** Where an investigation stands, in the terms of the `debug` tool. Withdrawn steps count for nothing. */
export function describeProgress(progress: GuidedProgress, asked: { goesOn: boolean; wantsSearches: boolean }): object {
  const { investigation, hypothesis = null, confidence, opinion } = progress;
  const standing = investigation.steps.filter(({ withdrawn }) => !withdrawn);
  const findings = standing.filter(({ kind }) => kind === 'finding');
  const status = {
    investigation_complete: !asked.goesOn,
    hypothesis,
    confidence,
    steps_taken: findings.length,
    files_checked: filesIn(standing),
    relevant_files: filesIn(findings),
    relevant_methods: [...new Set(findings.flatMap(({ methods = [] }) => methods))],
  };
  if (asked.goesOn)
    return { ...status, next_steps: `${nextSteps[confidence]} Then call debug again, with this continuation_id.` };
  return {
    ...status,
    steps: findings.map(({ title, detail, hypothesis }) => ({ step: title, findings: detail, hypothesis })),
    expert_analysis: opinion
      ? {
          root_cause: opinion.diagnosis.rootCause,
          fix: opinion.fix,
          prevention: opinion.diagnosis.prevention ?? null,
          tests: opinion.diagnosis.manualChecks,
          searches: asked.wantsSearches ? (opinion.diagnosis.searches ?? []) : [],
        }
      : null,
    ...(!opinion && { expert_skipped: whyNoOpinion(progress) }),
    next_steps:
      'Write the fix as a diff, and prove it with verify_patch. Nothing here has been verified by running it.',
  };
}
