import type { Redactor } from '../../system/redaction';
import type { Verdict } from '../../verify/verdict';
import type { FixRequest } from '../fixer';
import { clip } from './budget';
import type { Note } from './compose';

// Text is redacted before it is clipped: half a secret would no longer be recognised.

export function revisionNotes(revisions: FixRequest['revisions'], redactor: Redactor): Note[] {
  return revisions.map(({ note, diff }) => {
    const subject = diff ? 'did not accept the patch below, which is not applied, and says' : 'says';
    return {
      text: `The user ${subject}: ${clip(redactor.redact(note), 2000)}`,
      data: { 'earlier patch': clip(redactor.redact(diff ?? ''), 1500) },
    };
  });
}

export function verdictNote(diff: string, verdict: Verdict, redactor: Redactor): Note {
  const failed = verdict.checks.filter(({ status }) => status === 'failed');
  const hides = verdict.outcome !== 'refuted' && failed.some(({ name }) => name === 'not-masked');
  const details = failed.map(({ detail }) => detail).filter((detail) => !verdict.reason.includes(detail));
  const run = verdict.suiteAfter ?? verdict.after;
  return {
    text: `Your patch below ${hides ? 'only hid the failure' : 'was tried and did not work'}. It is undone: write a different fix of the root cause, against the original files.`,
    data: {
      patch: clip(redactor.redact(diff), 1500),
      verdict: clip(redactor.redact([verdict.reason, ...details].join('\n')), 500),
      'output with the patch': clip(redactor.redact(run?.output ?? ''), 1500),
    },
  };
}
