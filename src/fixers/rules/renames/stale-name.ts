import { wordPattern } from '../../../system/text';
import type { Code } from '../code/trees';
import type { FileEdit, ProjectInput, ProjectRule, RuleFix, RuleGuesses } from '../rule';
import { findRenames, type Rename } from './find-renames';
import { innerEdits, moduleEdits, topLevelEdits } from './stale-uses';

const mostRenames = 10;

/** The change that broke the command renamed something, and left uses of the old name behind. */
export const staleName: ProjectRule<RuleGuesses | undefined> = async (input) => {
  const { codebase, failure, brokenBy } = input;
  if (!brokenBy) return undefined;
  const frames = await input.frames();
  const seen = [failure.message, ...frames.map(({ file, line }) => file.lines[line - 1])].join('\n');
  const isSeen = ({ old }: Rename): number => Number(wordPattern(old).test(seen));
  const renames = (await findRenames(codebase, brokenBy.changes)).sort((a, b) => isSeen(b) - isSeen(a));
  const guesses: RuleFix[] = [];
  for (const rename of renames.slice(0, mostRenames)) {
    // A key may be defined in a data file, which has no language.
    const near = (rename.kind === 'inner' ? frames[0]?.file.path : undefined) ?? rename.path;
    const sets = await editsFor(input, rename, await input.flow.trees.patchableWith(rename.old, near));
    guesses.push(...sets.filter((edits) => edits.length > 0).map((edits) => fixOf(rename, edits)));
  }
  return guesses.length > 0 ? { guesses } : undefined;
};

async function editsFor(input: ProjectInput, rename: Rename, codes: readonly Code[]): Promise<FileEdit[][]> {
  if (rename.kind === 'inner') return innerEdits(input, rename, codes);
  return [await (rename.kind === 'top' ? topLevelEdits : moduleEdits)(input, rename, codes)];
}

function fixOf({ kind, old, fresh, path }: Rename, edits: readonly FileEdit[]): RuleFix {
  const files = [...new Set(edits.map(({ file }) => file.path))];
  const what = kind === 'module' ? `The module \`${old}\`` : `\`${old}\` in ${path}`;
  const where = files.length > 3 ? `${files.length} files` : files.join(', ');
  return { rootCause: `${what} was renamed to \`${fresh}\`, and the old name is still used in ${where}.`, edits };
}
