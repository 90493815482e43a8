import { functionTypes } from '../../languages';
import { field } from '../../languages/nodes';
import { causeKey, cleanText, sameMessage } from '../../failures';
import { readSource } from '../../files/source';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';
import { filterAsync } from '../../system/lists';
import { isTestFile } from '../masking/file-roles';
import type { TestResult } from '../../run/test-reports';
import type { Comparison } from './candidate';
import { namesFile, wordsIn, type PatchLines } from './patch-lines';
import { testsOf } from './symptoms';

/** The functions that reach into a line, outermost first. */
function functionsAt(root: SyntaxNode, line: number): SyntaxNode[] {
  const found = root.descendantsOfType([...functionTypes], { row: line - 1, column: 0 }, { row: line, column: 0 });
  return found.filter((node) => node !== null).filter((node) => node.isNamed && node.startPosition.row < line);
}

/** The test around a line: a named function, or the one given to `it` or `test`. */
function testAt(root: SyntaxNode, line: number): SyntaxNode | undefined {
  const around = functionsAt(root, line);
  const callee = (node: SyntaxNode): string => node.parent?.parent?.childForFieldName('function')?.text ?? '';
  return around.findLast((node) => /^(it|test)\b/.test(callee(node))) ?? around[0];
}

/** Runners put the values that differ on the lines after the first, and then the stack. */
function failsAlike(old: TestResult, now: TestResult): boolean {
  const [before = [], after = []] = [old, now].map(({ message }) =>
    cleanText(message)
      .split(/\n\s+at /, 1)
      .join()
      .split('\n', 20),
  );
  return before.every((message, index) => sameMessage({ message }, { message: after[index] ?? '' }));
}

/** A function's own name, or that of what holds it. */
function nameOf(node: SyntaxNode): string[] {
  const holder = node.parent?.type === 'keyword_argument' ? undefined : node.parent;
  const given = ['name', 'left', 'key', 'property', 'pattern'].map((part) => field(holder, part)).find(Boolean);
  const name = field(node, 'name') ?? given;
  return name?.text.split('.').slice(-1) ?? [];
}

async function changedFunctions(lines: PatchLines): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { change, touched } of lines.maps) {
    const text = change.before;
    if (text === null || isTestFile(change.path)) continue;
    await withSyntaxTree(change.path, text, (root) => {
      const some = [...touched].filter((line) => line > 0).slice(0, 200);
      for (const line of some) for (const name of functionsAt(root, line).flatMap(nameOf)) names.add(name);
    });
  }
  return names;
}

/**
 * Of the tests that still fail, those that belong to the failure which the patch set out to fix: they share a cause
 * or a test function with a fixed one, fail differently now, or call a function that the patch changed.
 */
export async function relatedTests(
  { project, lines, reproduction: { run: before }, after }: Comparison,
  fixed: readonly string[],
  remaining: readonly string[],
): Promise<string[]> {
  if (remaining.length === 0) return [];
  const printed = before.failures.map((failure) => ({ failure, ids: testsOf(failure, before) }));
  const fixedCauses = printed
    .filter(({ ids }) => ids.some((id) => fixed.includes(id)))
    .map(({ failure }) => causeKey(failure));
  const withoutParameters = (id: string): string => id.replace(/\[.*\]$/s, '');
  const fixedFunctions = new Set(fixed.map(withoutParameters));
  const changed = await changedFunctions(lines);

  async function isRelated(id: string): Promise<boolean> {
    const [old, now] = [before.tests.get(id), after.tests.get(id)];
    if (!old || !now || fixedFunctions.has(withoutParameters(id)) || !failsAlike(old, now)) return true;
    const failure = printed.find(({ ids }) => ids.includes(id))?.failure;
    if (!failure) return false;
    if (fixedCauses.includes(causeKey(failure))) return true;
    if (failure.frames.some((frame) => !frame.library && changed.has(frame.function?.split('.').at(-1) ?? '')))
      return true;
    const line = failure.frames.find((frame) => namesFile(project.root, frame.file, old.file))?.line;
    const text = line && (await readSource(project, old.file).catch(() => null));
    if (!line || !text) return false;
    const body = await withSyntaxTree(old.file, text, (root) => testAt(root, line)?.text);
    return [...wordsIn(body)].some((word) => changed.has(word));
  }

  return filterAsync(remaining, isRelated);
}
