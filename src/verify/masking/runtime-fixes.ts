// Edits that would hide an error, but are just how a hang or a leak is fixed.
import { isHang } from '../../debugger/hangs/hang-report';
import type { MaskingContext } from './detector';
import type { Node } from './syntax/node';
import { isLoop, isSubscript } from './syntax/kinds';

/** A new condition in a loop that never ended, or one on the value that a stuck consumer takes, such as an end marker. */
export function steersStuckLoop({ failures, sites }: MaskingContext, condition: Node): boolean {
  if (!failures.some(isHang) || !condition.ancestors().some(isLoop)) return false;
  return sites.some(({ statement, innermost }) => {
    if (!statement || !innermost) return false;
    return isLoop(statement) || condition.names().includes(statement.assignment?.target.text ?? '');
  });
}

/** A statement that only puts a value into a collection, in a program that is measured for a leak and must print the same. */
export function onlyRetains({ failures, output }: MaskingContext, statement: Node): boolean {
  if (output === undefined || !failures.some(({ type }) => type === 'MemoryGrowth')) return false;
  const target = statement.assignment?.target;
  return target ? isSubscript(target) : /^(append|appendleft|extend|push|unshift|add|set)$/.test(statement.calledName);
}
