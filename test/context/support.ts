import { gatherEvidence, renderEvidence, type EvidenceRequest } from '../../src/context';
import { makeFailure, type Failure, type FrameParts, type Language } from '../../src/failures';
import { createRedactor } from '../../src/system/redaction';

/** Frames are given outermost first. */
export function failureAt(language: Language, ...frames: FrameParts[]) {
  return makeFailure({ language, type: 'Error', message: 'it broke', frames });
}

export async function gather(root: string, failure: Failure, options: Partial<EvidenceRequest> = {}) {
  const redactor = await createRedactor({ root, env: {} });
  const request = { project: { root, overlay: new Map() }, failure, tokenBudget: 6_000, redactor, ...options };
  const evidence = await gatherEvidence(request, new AbortController().signal);
  const code = evidence.sections.flatMap(({ kind, text }) => (kind === 'code' ? text : [])).join('\n');
  return { ...evidence, code, text: renderEvidence(evidence) };
}

/** Lines that nothing refers to, which make a file too long to be shown whole. */
export function padding(line: (index: number) => string, count = 90) {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}
