import { expect } from 'vitest';
import { makeFolder } from '../../support/folders';
import { failureOf, proposalsFor } from './run-rules';

/** Files whose first is the program. `«wrong|right»` marks what the patch must change; no mark means no patch. */
export type Program = string | Record<string, string>;

const side = (text: string, index: 1 | 2) => text.replace(/«(.*?)\|(.*?)»/g, `$${index}`);

/** Runs the program for real, and compares the rules' patch with the marks. */
export async function checkProgram(extension: string, program: Program) {
  const files = Object.entries(typeof program === 'string' ? { [`main.${extension}`]: program } : program);
  const root = makeFolder(Object.fromEntries(files.map(([name, text]) => [name, side(text, 1)])));
  const failure = failureOf(root, [extension === 'py' ? 'python3' : 'node', files[0][0]]);
  // Abstaining on an unrelated mistake in the program would prove nothing.
  expect(failure.type).toMatch(/^(?:Name|UnboundLocal|Attribute|Import|Reference|Type)Error$|^SyntaxError$/);
  if (failure.type === 'SyntaxError') expect(failure.message).toMatch(/export/);
  const proposals = await proposalsFor({ root, overlay: new Map() }, failure);
  const changes = proposals.flatMap(({ patch }) => patch?.changes ?? []).map(({ path, after }) => [path, after]);
  const expected = files.filter(([, text]) => text.includes('«')).map(([name, text]) => [name, side(text, 2)]);
  expect(changes, failure.text).toEqual(expected);
}
