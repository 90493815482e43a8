// The extension calls this on activation, so it imports the two modules alone and not all of their folders.
import { recoverInterruptedApplies } from '../patch/recover';
import { removeAbandonedCopies } from '../verify/shadow/copy-folders';

/** Clears up after a Tracefix process that was killed. Gives one message for each apply it finished or undid. */
export async function recoverFromKills(): Promise<string[]> {
  const [messages] = await Promise.all([recoverInterruptedApplies(), removeAbandonedCopies()]);
  return messages;
}
