import type { Codebase, SourceFile } from '../../../context/code/codebase';
import type { FileEdit, RuleAnswer } from '../rule';

/** A way to stop one file from loading the next as it starts. */
export interface Cut extends FileEdit {
  readonly cost: number;
  /** What the change does, as the end of a sentence. */
  readonly how: string;
  /** It works, at a price that the user should weigh. */
  readonly isDoubtful?: boolean;
}

/** Shows a cycle, given as files that each import the next and the last the first, and makes its cheapest cut. */
export async function cutCycle(
  codebase: Codebase,
  cycle: readonly string[],
  cutBetween: (file: SourceFile, next: string) => Promise<Cut | undefined>,
): Promise<RuleAnswer> {
  const cuts: Cut[] = [];
  // Of two equal cuts the later is the better: it is the import that closes the cycle.
  for (const [index, path] of [...cycle.entries()].reverse()) {
    const file = await codebase.open(path);
    const cut = file && (await cutBetween(file, cycle[(index + 1) % cycle.length] ?? ''));
    if (cut) cuts.push(cut);
  }
  const shown = `These files import each other in a cycle: ${[...cycle, cycle[0]].map((path) => `\`${path}\``).join(' → ')}.`;
  const [best] = cuts.filter(({ isDoubtful }) => !isDoubtful).sort((a, b) => a.cost - b.cost);
  if (best) return { rootCause: `${shown} The fix breaks the cycle in ${best.file.path}, ${best.how}.`, edits: [best] };
  return {
    rootCause: `${shown} No import in it can safely be delayed, so move what they share into a module of its own.`,
    choices: cuts.map((cut) => ({ label: `Break the cycle in ${cut.file.path}, ${cut.how}`, edits: [cut] })),
  };
}
