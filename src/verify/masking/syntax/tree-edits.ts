import { unquote } from '../../../languages/nodes';
import { lineChanges } from '../../../patch/lines';
import type { Node } from './node';
import { isCall, isMember, isQuoted, isSubscript } from './kinds';

/** A smallest subtree that was replaced, removed (no `after`) or inserted (no `before`). */
export interface TreeEdit {
  readonly before?: Node;
  readonly after?: Node;
}

/** The text of a template around its placeholders. */
function wording(template: Node): string {
  return template.children.reduce((text, part) => text.replace(part.text, ''), unquote(template));
}

function likeness(before: Node, after: Node): number {
  if (before.type !== after.type) return 0;
  const shapes = new Set(before.children.map((child) => child.shape));
  return 1 + after.children.filter((child) => shapes.has(child.shape)).length;
}

/** Whether comparing the children of two nodes would hide what changed, as when one call is wrapped in another. */
function isReplacedWhole(before: Node, after: Node): boolean {
  const wraps = (outer: Node, inner: Node): boolean => inner.children.length > 0 && outer.containsCopyOf(inner);
  if (before.type !== after.type || before.children.length + after.children.length === 0) return true;
  if ([isCall, isSubscript, isMember].some((is) => is(before)) && (wraps(after, before) || wraps(before, after)))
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
  const shapes = (nodes: readonly Node[]): string[] => nodes.map(({ shape }) => String(shape));
  const runs = lineChanges(shapes(before.children), shapes(kept));
  if (runs.length === 0 && kept.length === after.children.length) return whole;
  if (isQuoted(before) && before.children.length !== kept.length) return whole;
  const inner = runs
    .flatMap((run) => pairUp(before.children.slice(run.start, run.end), kept.slice(run.newStart, run.newEnd)))
    .flatMap((pair) => (pair.before && pair.after ? treeEdits(pair.before, pair.after, ignore) : [pair]));
  return isQuoted(before) && wording(before) !== wording(after) ? [...whole, ...inner] : inner;
}
