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
    else {
      const [from, afterFrom] = [run.to + count, run.afterTo + count];
      runs.push({ from, to: from, afterFrom, afterTo: afterFrom });
    }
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

/** Whether comparing the children of two nodes would hide what changed, as when one call is wrapped in another. */
function isReplacedWhole(before: Node, after: Node): boolean {
  const wraps = (outer: Node, inner: Node): boolean =>
    inner.children.length > 0 && outer.walk().some((part) => part.shape === inner.shape);
  if (before.type !== after.type || before.children.length + after.children.length === 0) return true;
  if (/call|subscript|member|attribute/.test(before.type) && (wraps(after, before) || wraps(before, after)))
    return true;
  return before.children.length === after.children.length && before.tokens.join() !== after.tokens.join();
}

/** Gives each removed node the inserted one that is most like it. */
function pairUp(removed: readonly Node[], inserted: Node[]): TreeEdit[] {
  const isInStep = (node: Node, index: number): boolean =>
    node.type === inserted[index]?.type || !inserted.some((other) => other.type === node.type);
  const inStep = removed.length === inserted.length && removed.every(isInStep);
  const pairs = removed.map((before) => {
    const scores = inStep ? [1] : inserted.slice(0, 20).map((candidate) => likeness(before, candidate));
    const best = Math.max(0, ...scores);
    return best > 0 ? { before, after: inserted.splice(scores.indexOf(best), 1)[0] } : { before };
  });
  return [...pairs, ...inserted.map((after) => ({ after }))];
}

/** How `after` differs from `before`, leaving out the nodes of `after` that `ignore` accepts. */
export function treeEdits(before: Node, after: Node, ignore?: (node: Node) => boolean): TreeEdit[] {
  if (before.shape === after.shape) return [];
  const whole = [{ before, after }];
  if (isReplacedWhole(before, after)) return whole;
  const kept = after.children.filter((child) => !ignore?.(child));
  const shapes = (nodes: readonly Node[]): number[] => nodes.map(({ shape }) => shape);
  const runs = unequalRuns(shapes(before.children), shapes(kept));
  if (runs.length === 0 && kept.length === after.children.length) return whole;
  if (isQuoted(before) && before.children.length !== kept.length) return whole;
  const inner = runs
    .flatMap((run) => pairUp(before.children.slice(run.from, run.to), kept.slice(run.afterFrom, run.afterTo)))
    .flatMap((pair) => (pair.before && pair.after ? treeEdits(pair.before, pair.after, ignore) : [pair]));
  return isQuoted(before) && wording(before) !== wording(after) ? [...whole, ...inner] : inner;
}
