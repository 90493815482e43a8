import { recoverInterruptedApplies } from '../patch';
import { removeAbandonedCopies } from '../verify';

/** Clears up after a Tracefix process that was killed. Gives one message for each apply it finished or undid. */
export async function recoverFromKills(): Promise<string[]> {
  const [messages] = await Promise.all([recoverInterruptedApplies(), removeAbandonedCopies()]);
  return messages;
}
