import { diffArrays } from 'diff';
import { isQuoted, unquote, type Node } from './tree';

/** A smallest subtree that was replaced, removed (no `after`) or inserted (no `before`). */
export interface TreeEdit {
  readonly before?: Node;
  readonly after?: Node;
}

/** Runs of unequal items, as index ranges. Past the edit limit the whole middle counts as one run. */
export function unequalRuns<Item>(
  before: readonly Item[],
  after: readonly Item[],
): { from: number; to: number; afterFrom: number; afterTo: number }[] {
  let head = 0;
  let tail = 0;
  const shorter = Math.min(before.length, after.length);
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middles = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)] as const;
  const parts = diffArrays(...middles, { maxEditLength: 2000 });
  if (!parts) return [{ from: head, to: before.length - tail, afterFrom: head, afterTo: after.length - tail }];
  const runs = [{ from: head, to: head, afterFrom: head, afterTo: head }];
  for (const { added, removed, count } of parts) {
    const run = runs.at(-1);
    if (!run) break;
    if (removed) run.to += count;
    else if (added) run.afterTo += count;
    else
      runs.push({
        from: run.to + count,
        to: run.to + count,
        afterFrom: run.afterTo + count,
        afterTo: run.afterTo + count,
      });
  }
  return runs.filter((run) => run.to > run.from || run.afterTo > run.afterFrom);
}

/** The text of a template around its placeholders. */
function wording(template: Node): string {
  return template.children.reduce((text, part) => text.replace(part.text, ''), unquote(template.text));
}

function likeness(before: Node, after: Node): number {
  if (before.type !== after.type) return 0;
  const shapes = new Set(before.children.map((child) => child.shape));
  return 1 + after.children.filter((child) => shapes.has(child.shape)).length;
}

/** How `after` differs from `before`, leaving out the nodes of `after` that `ignore` accepts. */
export function treeEdits(
  before: Node,
  after: Node,
  ignore?: (node: Node) => boolean,
  edits: TreeEdit[] = [],
): TreeEdit[] {
  if (before.shape === after.shape) return edits;
  const wraps = (outer: Node, inner: Node): boolean =>
    inner.children.length > 0 && outer.walk().some((part) => part.shape === inner.shape);
  if (/call|subscript|member|attribute/.test(before.type) && (wraps(after, before) || wraps(before, after))) {
    edits.push({ before, after });
    return edits;
  }
  if (before.type !== after.type || before.children.length + after.children.length === 0) {
    edits.push({ before, after });
    return edits;
  }
  const kept = after.children.filter((child) => !ignore?.(child));
  const runs = unequalRuns(
    before.children.map((child) => child.shape),
    kept.map((child) => child.shape),
  );
  const changesOperator =
    before.children.length === after.children.length && before.tokens.join() !== after.tokens.join();
  if (
    changesOperator ||
    (runs.length === 0 && kept.length === after.children.length) ||
    (isQuoted(before) && runs.length > 0 && before.children.length !== kept.length)
  ) {
    edits.push({ before, after });
    return edits;
  }
  if (isQuoted(before) && wording(before) !== wording(after)) edits.push({ before, after });
  for (const run of runs) {
    const removed = before.children.slice(run.from, run.to);
    const inserted = kept.slice(run.afterFrom, run.afterTo);
    const isInStep = (node: Node, index: number): boolean =>
      node.type === inserted[index]?.type || !inserted.some((other) => other.type === node.type);
    const inStep = removed.length === inserted.length && removed.every(isInStep);
    for (const old of removed) {
      const scores = inStep ? [1] : inserted.slice(0, 20).map((candidate) => likeness(old, candidate));
      const best = Math.max(0, ...scores);
      const [partner] = best > 0 ? inserted.splice(scores.indexOf(best), 1) : [];
      if (partner) treeEdits(old, partner, ignore, edits);
      else edits.push({ before: old });
    }
    for (const fresh of inserted) edits.push({ after: fresh });
  }
  return edits;
}
