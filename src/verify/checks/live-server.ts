import { programName, ScriptReader } from '../../run/scripts';
import { advice } from '../../system/advice';
import { TracefixError } from '../../system/errors';
import type { Recipe } from '../../system/recipe';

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
