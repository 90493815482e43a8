import type { Failure } from '../../failures';
import type { RequestReplay } from '../../system/http-request';
import type { Rerun } from '../inbox/capture';

/** What is known of the request behind a server's failure. `missing` says why it cannot be sent again as it is. */
export type SeenRequest = { readonly replay: RequestReplay } | { readonly missing: string };

const inHttpServer = /[>:]\/?(?:_http_server|internal\/http2\/core)$/;
const inFramework =
  /(?:node_modules[\\/](?:express|router|fastify|koa)|-packages[\\/](?:flask|werkzeug|starlette|uvicorn|django[\\/]core[\\/]handlers))[\\/]/;

/** A script may call a framework by itself, so those frames count only in a program that kept running. */
export function requestFromFrames({ frames }: Failure, hasEnded: boolean): SeenRequest | undefined {
  const isServer = frames.some(({ file }) => inHttpServer.test(file) || (!hasEnded && inFramework.test(file)));
  return isServer ? { missing: 'Tracefix did not see the request that failed.' } : undefined;
}

/** An access log holds all of a GET that is not a header. */
export function requestFromLog({ method, path }: { method: string; path: string }): SeenRequest {
  if (method === 'GET' || method === 'HEAD')
    return { replay: { request: { method, path, headers: [['accept', '*/*']] } } };
  return { missing: `The log names ${method} ${path.replace(/\?.*/, '')}, but not what it sent.` };
}

export function withRequest(rerun: Rerun, seen: SeenRequest | undefined): Rerun {
  if (!seen || !rerun.recipe) return rerun;
  return 'replay' in seen
    ? { ...rerun, recipe: { ...rerun.recipe, replay: seen.replay } }
    : { ...rerun, missingRequest: seen.missing };
}

/** For an error from a browser's console: the local page that it came from, or at least its site. */
export function pageOf({ frames }: Failure): string | undefined {
  const local = frames.find(({ file }) => /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\]):\d+\//.test(file));
  if (!local || !URL.canParse(local.file)) return undefined;
  const { origin, pathname } = new URL(local.file);
  return origin + (/\.(?!html?$)\w+$/.test(pathname) ? '/' : pathname);
}
