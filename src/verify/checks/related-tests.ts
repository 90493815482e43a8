import { causeKey, sameMessage } from '../../failures';
import { readSource } from '../../patch';
import type { Project } from '../../system/project';
import { withSyntaxTree, type SyntaxNode } from '../../system/syntax';
import { isTestFile } from '../masking';
import type { Trial } from '../trial/trial';
import { namesFile, type PatchLines } from './patch-lines';
import { testsOf } from './target';

const functionNode =
  /^(function_(definition|declaration|expression|item)|arrow_function|method_(definition|declaration))$/;

/** The functions around a line, innermost first. */
function functionsAt(root: SyntaxNode, text: string, line: number): SyntaxNode[] {
  const column = Math.max((text.split('\n', line)[line - 1] ?? '').trimEnd().length - 2, 0);
  const found: SyntaxNode[] = [];
  for (let node = root.descendantForPosition({ row: line - 1, column }); node; node = node.parent) {
    if (functionNode.test(node.type)) found.push(node);
  }
  return found;
}

function nameOf(node: SyntaxNode): string[] {
  const name =
    node.childForFieldName('name') ?? node.parent?.childForFieldName('name') ?? node.parent?.childForFieldName('left');
  return name?.text.split('.').slice(-1) ?? [];
}

async function changedFunctions(lines: PatchLines): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { change, touched } of lines.maps) {
    const text = change.before;
    if (text === null || isTestFile(change.path)) continue;
    await withSyntaxTree(change.path, text, (root) => {
      const some = [...touched].filter((line) => line > 0).slice(0, 200);
      for (const line of some) for (const name of functionsAt(root, text, line).flatMap(nameOf)) names.add(name);
    });
  }
  return names;
}

/**
 * Of the tests that still fail, those that belong to the failure which the patch set out to mend: they share a cause
 * or a test function with a mended one, fail differently now, or call a function that the patch changed.
 */
export async function relatedTests(
  project: Project,
  lines: PatchLines,
  runs: { readonly before: Trial; readonly after: Trial },
  tests: { readonly mended: readonly string[]; readonly remaining: readonly string[] },
): Promise<string[]> {
  const { before, after } = runs;
  const printed = before.failures.map((failure) => ({ failure, ids: testsOf(failure, before) }));
  const mendedCauses = printed
    .filter(({ ids }) => ids.some((id) => tests.mended.includes(id)))
    .map(({ failure }) => causeKey(failure));
  const withoutParameters = (id: string): string => id.replace(/\[.*\]$/s, '');
  const mendedFunctions = new Set(tests.mended.map(withoutParameters));
  const changed = await changedFunctions(lines);

  async function isRelated(id: string): Promise<boolean> {
    const [old, now] = [before.tests.get(id), after.tests.get(id)];
    if (!old || !now || mendedFunctions.has(withoutParameters(id)) || !sameMessage(old, now)) return true;
    const failure = printed.find(({ ids }) => ids.includes(id))?.failure;
    if (!failure) return false;
    if (mendedCauses.includes(causeKey(failure))) return true;
    if (failure.frames.some((frame) => !frame.library && changed.has(frame.function?.split('.').at(-1) ?? '')))
      return true;
    const line = failure.frames.find((frame) => namesFile(project.root, frame.file, old.file))?.line;
    const text = line && (await readSource(project, old.file).catch(() => null));
    if (!line || !text) return false;
    const body = await withSyntaxTree(old.file, text, (root) => functionsAt(root, text, line)[0]?.text);
    return (body?.match(/[\p{L}\p{N}_$]+/gu) ?? []).some((word) => changed.has(word));
  }

  const related: string[] = [];
  for (const id of tests.remaining) if (await isRelated(id)) related.push(id);
  return related;
}
