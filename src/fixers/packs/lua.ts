import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { luaPaths } from '../../system/assets';
import { describeError } from '../../system/errors';
import { limits } from '../../system/limits';
import { packFault, type Pack, type PackStage } from './pack';

const replySchema = z.object({
  /** An empty Lua table may come as a list. */
  values: z.record(z.string(), z.string()).catch({}),
  next: z.string().optional(),
  error: z.string().optional(),
});
const startUpMs = 60_000;

export type LuaReply = Omit<z.infer<typeof replySchema>, 'error'>;

/** A pack's script, with its `agent_context`, in a worker that has no files, processes or network. */
export class LuaScript {
  private readonly worker: Worker;

  private constructor(
    private readonly pack: Pack,
    private readonly signal: AbortSignal,
  ) {
    const { worker, wasm } = luaPaths();
    const workerData = { wasm, memoryBytes: limits.luaBytes };
    this.worker = new Worker(worker, { workerData, env: {}, execArgv: [], stdout: true, stderr: true });
    this.worker.on('error', () => undefined);
  }

  /** The caller must `stop` it. */
  static async start(pack: Pack, inputs: Readonly<Record<string, string>>, signal: AbortSignal): Promise<LuaScript> {
    const script = new LuaScript(pack, signal);
    try {
      await script.reply('Lua', startUpMs);
      script.worker.postMessage({ source: pack.lua, inputs });
      const { values: functions } = await script.reply('The script');
      for (const { processor, selector, line } of pack.stages) {
        const missing = [processor, selector].find((name) => name && !Object.hasOwn(functions, name));
        if (missing) throw packFault(pack.agentFile, line, `main.lua defines no function "${missing}"`);
      }
      return script;
    } catch (error) {
      await script.stop();
      throw error;
    }
  }

  /** Runs a stage's processor and selector. Gives the context with the output laid over it. */
  step({ name, processor, selector }: PackStage, content: string): Promise<LuaReply> {
    this.worker.postMessage({
      name,
      content: content.replaceAll('\0', ''),
      ...(processor && { processor }),
      ...(selector && { selector }),
    });
    return this.reply([processor, selector].filter(Boolean).join(' or '));
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private async reply(what: string, timeoutMs: number = limits.luaCallMs): Promise<LuaReply> {
    const { pack, signal } = this;
    const deadline = AbortSignal.timeout(timeoutMs);
    const definedAt =
      pack.lua.split('\n').findLastIndex((line) => line.includes(`function ${what.split(' ')[0]}(`)) + 1;
    const [message] = await (
      once(this.worker, 'message', { signal: AbortSignal.any([signal, deadline]) }) as Promise<unknown[]>
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      const cause = deadline.aborted
        ? `ran past the limit of ${timeoutMs / 1000} s, and was stopped`
        : `failed: ${describeError(error)}`;
      throw packFault(pack.luaFile, definedAt || 1, `${what} ${cause}`);
    });
    const { error, ...reply } = replySchema.parse(message);
    if (error === undefined) return reply;
    const [, line, cause = error] = /^main\.lua:(\d+): ([^]*)/.exec(error) ?? [];
    const explained = cause.includes('not enough memory')
      ? `${what} went past the limit of ${limits.luaBytes / 2 ** 20} MiB`
      : cause;
    throw packFault(pack.luaFile, Number(line ?? (definedAt || 1)), explained.slice(0, 500));
  }
}
