import type { Check } from '../verdict';
import { detectors } from './detectors';
import { readContext, type MaskingInput } from './read-context';

export { isTestFile } from './file-roles';
export type { MaskingInput } from './read-context';
export { findRisks, type Risk } from './risks';

const findingsShown = 4;
const ofDefaults = ['defaulted-names', 'skipping-guards'];

function describe(places: ReadonlyMap<string, string>): string {
  const sentences = [...places].slice(0, findingsShown).map(([place, seen]) => `${place} ${seen}.`);
  if (places.size > findingsShown) sentences.push(`There are ${places.size - findingsShown} more.`);
  return sentences.join(' ');
}

/** Judges whether a patch hides its failure instead of fixing it. Nothing is run or written. */
export async function judgeMasking(
  input: MaskingInput,
): Promise<{ check: Check; editedTests: string[]; hasOneDefault: boolean }> {
  const context = await readContext(input);
  const findings = Object.entries(detectors).flatMap(([id, detect]) =>
    detect(context).map((found) => ({ ...found, id })),
  );
  const masks = findings.filter((finding) => finding.weight === 'masks');
  const doubts = findings.filter((finding) => finding.weight === 'doubt');
  const ranked = [...masks, ...doubts];
  const places = new Map<string, string>();
  for (const { path, line, seen } of ranked) if (!places.has(`${path}:${line}`)) places.set(`${path}:${line}`, seen);
  return {
    check: {
      name: 'not-masked',
      status: masks.length > 0 ? 'failed' : doubts.length > 0 ? 'doubt' : 'passed',
      detail: describe(places) || 'No sign that the patch weakens a test or hides the failure.',
      ...(ranked.length > 0 && { detectors: [...new Set(ranked.map(({ id }) => id))] }),
    },
    hasOneDefault: masks.length === 0 && places.size === 1 && doubts.every(({ id }) => ofDefaults.includes(id)),
    editedTests: [...new Set(findings.filter((finding) => finding.editsTest).map((finding) => finding.path))],
  };
}
