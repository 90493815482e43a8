import type { Trigger } from '../backend';

/** The global function through which a logpoint speaks. Test runners hold back or replace the console. */
export const logBinding = '__tracefixLog';

// Runs in the program, in whichever context reaches the breakpoint. It must not rely on anything but built-ins.
const runTrigger = `(id, holds, isWanted, log) => {
  const state = (globalThis[Symbol.for('tracefix.breakpoints')] ??= {});
  const show = (part) => {
    try {
      const value = typeof part === 'function' ? part() : part;
      const isData = typeof value === 'object' && !(value instanceof Error);
      const plain = (_key, each) => (each instanceof Map || each instanceof Set ? [...each] : each);
      return String(isData ? JSON.stringify(value, plain) : value).slice(0, 2000);
    } catch (error) {
      return '<' + error + '>';
    }
  };
  try {
    if (!holds()) return false;
  } catch (error) {
    if (!state[id + ' failed']) globalThis.${logBinding}('The condition of ' + id + ' failed: ' + error);
    state[id + ' failed'] = true;
    return false;
  }
  if (!isWanted((state[id] = (state[id] ?? 0) + 1))) return false;
  if (log) globalThis.${logBinding}(log.map(show).join(''));
  return !log;
}`;

function callFor({ id, condition, hitCondition, log }: Trigger): string {
  const { operator, value } = hitCondition ?? { operator: '>', value: 0 };
  const isWanted = `(hits) => hits ${operator} ${value}${operator === '%' ? ' === 0' : ''}`;
  const parts = log?.map((part, place) => (place % 2 === 1 ? `() => (${part}\n)` : JSON.stringify(part)));
  return `__tracefixRun(${JSON.stringify(id)}, () => (${condition || 'true'}\n), ${isWanted}${parts ? `, [${parts.join()}]` : ''})`;
}

export function nodeCondition(triggers: readonly Trigger[]): string {
  return `((__tracefixRun) => [${triggers.map(callFor).join()}].includes(true))(${runTrigger})`;
}
