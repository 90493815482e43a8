import type { FileEdit, RuleAnswer, RuleChoice } from './rule';

/** One way to fix a failure. */
export interface Option {
  /** One line, for a list of choices. */
  readonly label: string;
  /** The rest of the diagnosis, when this is the fix. */
  readonly reason: string;
  /** False when even as the only option it is a guess. */
  readonly sure: boolean;
  readonly renames?: RuleChoice['renames'];
  readonly edits: () => Promise<FileEdit[]> | FileEdit[];
}

export const mostChoices = 5;

/** The fix when exactly one option is sure, else the options as choices. `problem` is a sentence with no full stop. */
export async function answer(problem: string, options: readonly Option[]): Promise<RuleAnswer> {
  const distinct = options.filter(
    (option, index) => options.findIndex(({ label }) => label === option.label) === index,
  );
  const sure = distinct.filter((option) => option.sure);
  const [only] = sure;
  if (only && sure.length === 1) {
    const edits = await only.edits();
    const files = new Set(edits.filter((edit) => edit.replacements.length > 0).map(({ file }) => file.path));
    return { edits, rootCause: `${problem}: ${only.reason}${files.size > 1 ? ` (${files.size} files)` : ''}.` };
  }
  if (distinct.length === 0) return undefined;
  const offered = (sure.length > 0 ? sure : distinct).slice(0, mostChoices);
  return {
    rootCause: `${problem}, and the code does not show for certain what was meant.`,
    choices: await Promise.all(
      offered.map(async ({ label, edits, renames }) => ({ edits: await edits(), label, renames })),
    ),
    problem,
  };
}
