import { parseReplay } from '../../engine/api/servers';
import type { ConsentQuestion } from '../../protocol/views';
import { describeError, TracefixError } from '../../system/errors';
import { describeRequest, type RequestReplay } from '../../system/http-request';
import type { Recipe } from '../../system/recipe';
import type { Restarted } from '../entry/servers';
import type { Capture, Rerun } from '../inbox/capture';
import { pageOf, withRequest } from '../recipes/server';
import type { RunContext } from './host';

type Afterwards = ConsentQuestion['server']['afterwards'];

const waysToGiveIt = 'Paste it as a curl line, or restart the server so that Tracefix records it.';
const sendItAgain = 'The server now runs in the Tracefix terminal. Send the failing request again, then go on here.';

/** What a review knows of the request or the page that shows its failure. It is kept in memory only. */
export class ServerPlan {
  private typed: RequestReplay | undefined;
  private restarted: Restarted | undefined;
  private readonly page: string | undefined;
  /** Why the last answer could not be used. */
  private problem: string | undefined;

  constructor(
    private readonly capture: Capture,
    private readonly runs: RunContext,
  ) {
    this.page = capture.page ?? pageOf(capture.failure);
  }

  /** The capture's own way to run, or else that of the server which was restarted or which serves its page. */
  async rerun(): Promise<Rerun> {
    const { restarted, page, capture } = this;
    if (restarted)
      return withRequest({ recipe: restarted.recipe }, restarted.latestRequest() ?? { missing: sendItAgain });
    const own = await capture.rerun();
    const serving = !own.recipe && page ? await this.runs.servers?.serving(page, capture.failure) : undefined;
    return serving?.recipe
      ? withRequest(serving, { missing: 'Give the address of the page that shows the error.' })
      : own;
  }

  replayFor(offered: Recipe): RequestReplay | undefined {
    return this.typed ?? offered.replay;
  }

  /** Whether the command is a server, and there is nothing yet to send it. */
  lacksRequest(rerun: Rerun): boolean {
    return rerun.missingRequest !== undefined && !this.typed;
  }

  question(rerun: Rerun, offered: Recipe): ConsentQuestion['server'] {
    const replay = this.replayFor(offered);
    const isPage = replay ? replay.isPage : this.page !== undefined;
    const canRestart = rerun.recipe !== null && !isPage && !this.restarted && this.capture.source === 'terminal';
    const missing = this.lacksRequest(rerun)
      ? [rerun.missingRequest, canRestart && waysToGiveIt].filter(Boolean).join(' ')
      : null;
    return {
      afterwards: isPage ? 'page' : replay || missing ? 'request' : 'nothing',
      known: replay ? describeRequest({ ...replay.request, path: replay.request.path.replace(/\?.*/s, '') }) : null,
      text: replay ? '' : (this.page ?? ''),
      note: this.problem ?? missing,
      canRestart: canRestart && Boolean(this.runs.servers),
      isRestarted: this.restarted !== undefined,
    };
  }

  async restart(recipe: Recipe): Promise<void> {
    this.problem = undefined;
    this.restarted = await this.runs.servers?.restart(this.capture, { ...recipe, replay: undefined });
  }

  /** False when the question must be put again. Empty text stands for the request that is known. */
  async take(afterwards: Afterwards, text: string, offered: Recipe): Promise<boolean> {
    this.problem = undefined;
    if (afterwards === 'nothing') return true;
    const known = this.replayFor(offered);
    if (!text.trim() && known) this.typed = { ...known, isPage: afterwards === 'page' };
    if (!text.trim()) return known !== undefined;
    try {
      const typed = await parseReplay({ [afterwards]: text }, { cwd: offered.cwd }, true);
      this.typed = typed && { ...typed, others: known?.others };
      return true;
    } catch (error) {
      if (!(error instanceof TracefixError)) throw error;
      this.problem = describeError(error);
      return false;
    }
  }
}
