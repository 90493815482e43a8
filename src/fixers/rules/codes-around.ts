import type { Code } from './code/trees';
import type { RuleInput } from './rule';

const mostFiles = 12;

/** The files of the failure's frames, and those that they import. */
export async function codesAround({ codebase, flow, frames }: RuleInput): Promise<Code[]> {
  const running = [...new Set((await frames()).map(({ file }) => file))];
  const imported = await Promise.all(running.slice(0, mostFiles).map((file) => codebase.neighbours(file)));
  const files = [...new Set([...running, ...imported.flat()])].slice(0, mostFiles);
  return flow.trees.ofAll(files);
}

/** For fixing a kind of mistake: `code` with the files around the failure, and the other files that mention `name`. */
export async function codesToSweep(
  input: RuleInput,
  code: Code,
  name: string,
): Promise<{ around: Code[]; farther: Code[] }> {
  const around = [...new Set([code, ...(await codesAround(input))])];
  return {
    around,
    farther: (await input.flow.trees.mentioning(code, name)).filter((other) => !around.includes(other)),
  };
}
