import { formatReadableDiff, type Patch } from '../../patch';
import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { Choice, Diagnosis, FixRequest } from '../fixer';
import type { Step } from '../../protocol/steps';
import { describeStep } from '../investigator/timeline';
import { clipTokens } from './budget';
import type { Note } from './compose';

// Text is redacted before it is clipped: half a secret would no longer be recognised.

/** All that a request holds beside its evidence. */
export function requestNotes(request: Pick<FixRequest, 'revisions' | 'background'>, redactor: Redactor): Note[] {
  return [...(request.background ?? []), ...revisionNotes(request.revisions, redactor)];
}

/** What the rules saw and would not decide. */
export function choicesNote(diagnosis: Diagnosis | undefined, choices: readonly Choice[], redactor: Redactor): Note[] {
  if (!diagnosis) return [];
  const candidates = choices.map(
    ({ label, patch }) => `${label}\n${clipTokens(redactor.redact(formatReadableDiff(patch)), 200)}`,
  );
  const finding = redactor.redact([diagnosis.rootCause, ...candidates].join('\n\n'));
  return [{ text: 'A static check found this, and was not sure. None of it need be right.', data: { finding } }];
}

export function stepsNote(steps: readonly Step[]): Note[] {
  if (steps.length === 0) return [];
  return [{ text: 'The investigation so far:', data: { steps: steps.map(describeStep).join('\n\n') } }];
}

function revisionNotes(revisions: FixRequest['revisions'], redactor: Redactor): Note[] {
  return revisions.map(({ note, diff }) => {
    const subject = diff ? 'did not accept the patch below, which is not applied, and says' : 'says';
    return {
      text: `The user ${subject}: ${clipTokens(redactor.redact(note), 2000)}`,
      data: { 'earlier patch': clipTokens(redactor.redact(diff ?? ''), 1500) },
    };
  });
}

/** With no `patch` to show, it tells only how the patch did. */
export function verdictNote(patch: Patch | null, verdict: Verdict, redactor: Redactor): Note {
  const diff = patch ? formatReadableDiff(patch) : '';
  const failed = verdict.checks.filter(({ status }) => status === (verdict.hasBehaviourDoubt ? 'doubt' : 'failed'));
  const hides = verdict.outcome !== 'refuted' && failed.some(({ name }) => name === 'not-masked');
  const details = failed.map(({ detail }) => detail).filter((detail) => !verdict.reason.includes(detail));
  const run = verdict.suiteAfter ?? verdict.after;
  const told = verdict.hasBehaviourDoubt
    ? 'removed the failure, but running it raised the doubt below. It is undone: write a fix that settles the doubt, or the same one if that behaviour is right'
    : `${hides ? 'only hid the failure' : 'was tried and did not work'}. It is undone: write a different fix of the root cause`;
  return {
    text: `Your ${diff ? 'patch below' : 'patch'} ${told}, against the original files.`,
    data: {
      patch: clipTokens(redactor.redact(diff), 1500),
      verdict: clipTokens(redactor.redact([verdict.reason, ...details].join('\n')), 500),
      'output with the patch': clipTokens(redactor.redact(run?.output ?? ''), 1500),
    },
  };
}

/** A verdict, for a model that has just written the patch. */
export function describeRefusal(verdict: Verdict, redactor: Redactor): string {
  const { text, data = {} } = verdictNote(null, verdict, redactor);
  return [text, ...Object.values(data)].filter(Boolean).join('\n\n');
}
