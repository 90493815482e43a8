// A command that calls the user's own running server, which never has the patch.
import { pathsOf } from '../../run/copy-runner';
import { programName, ScriptReader } from '../../run/scripts';
import { addressOf, everything, isLoopback } from '../../system/access';
import { advice } from '../../system/advice';
import { TracefixError } from '../../system/errors';
import type { Recipe } from '../../system/recipe';
import { findCheck } from '../verdict';
import { found, type CheckStep } from './candidate';

const clients = /^(curl|wget|https?|xh)$/;
const filters = /^(jq|grep|head|tail|cat|tee|echo|test|set|sleep|)$/;
const localUrl = /^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|(?=:\d))(:\d+)?([/?]|$)/;

export const replayAdvice = advice('request');

/** A command that only calls the user's running server runs none of the copy, so it can say nothing of a patch. */
export async function refuseClientOfLiveServer({ command, cwd, prepare }: Recipe): Promise<void> {
  if (prepare || !/\b(curl|wget|https?|xh)\b/.test(JSON.stringify(command))) return;
  const { commands } = await new ScriptReader().read(command, cwd);
  const [client, ...words] = commands.find(([program]) => clients.test(programName(program))) ?? [];
  const isOnlyClient = commands.every(
    ([program]) => clients.test(programName(program)) || filters.test(programName(program)),
  );
  if (!isOnlyClient || !words.some((word) => localUrl.test(word))) return;
  const message = `${programName(client)} only calls your running server, which does not have the patch.`;
  throw new TracefixError('live-server', message, replayAdvice);
}

/** A client that may call a real server goes on failing however right the patch is, if the patch is to that server. */
export const checkCalledServer: CheckStep = ({ runner, patch, after, reproduction }, soFar) => {
  const passes = findCheck(soFar, 'passes');
  const mayCall = runner.permissions.allowed.some((target) => {
    const address = addressOf(target);
    return address ? isLoopback(address) : target === everything;
  });
  if (passes?.status !== 'failed' || !mayCall || after.exchange || !after.interpreter) return undefined;
  const isUsed = (file: string): boolean =>
    [after, reproduction.run].some((run) => run.loaded.has(file) || run.read.has(file));
  if (pathsOf(patch).some(isUsed) || after.exitCode !== reproduction.run.exitCode) return undefined;
  const detail = `${passes.detail} But the command ran none of the changed files, and may have called your own server, which does not have the patch. ${replayAdvice}`;
  return found('passes', 'doubt', detail);
};
