import type { Redactor } from '../system/redaction';
import { markerPattern } from '../system/secrets/marker';
import { sourcePath } from './changes';
import { formatChange, formatReadableChange, type HiddenLines } from './format-diff';
import { splitLines } from './lines';
import type { FileChange, Patch } from './patch';

export interface RedactedDiff {
  /** What `git apply` accepts. It quotes no line that holds a secret. */
  readonly exact: string;
  /** Has markers only where a changed line holds a secret. Without them Tracefix can apply it. */
  readonly readable: string;
}

function differingLines(text: string | null, shown: string | null): Set<number> {
  const lines = splitLines(shown ?? '');
  return new Set(splitLines(text ?? '').flatMap((line, index) => (line === lines[index] ? [] : index)));
}

async function redactChange(change: FileChange, redactor: Redactor, message?: string): Promise<RedactedDiff> {
  const before = change.before && (await redactor.redactFile(sourcePath(change), change.before, message));
  const redacted = change.after && (await redactor.redactFile(change.path, change.after, message));
  // What the patch brings is its author's own, and no secret of this file.
  const after =
    redacted?.replace(markerPattern, (marker) => {
      const value = redactor.restore(marker);
      return change.before?.includes(value) ? marker : value;
    }) ?? null;
  const hidden: HiddenLines = {
    before: differingLines(change.before, before),
    after: differingLines(change.after, after),
  };
  return {
    exact: formatChange(change, hidden),
    readable: formatReadableChange({ ...change, before, after: after && redactor.redact(after) }, hidden.before),
  };
}

/** Each file is redacted whole, since a few lines of context may not show that they hold a secret. */
export async function redactDiff({ changes }: Patch, redactor: Redactor, message?: string): Promise<RedactedDiff> {
  const parts: RedactedDiff[] = [];
  for (const change of changes) parts.push(await redactChange(change, redactor, message));
  return { exact: parts.map(({ exact }) => exact).join(''), readable: parts.map(({ readable }) => readable).join('') };
}
