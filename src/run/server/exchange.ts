import type { Failure } from '../../failures/failure';
import type { HttpRequest, RequestReplay } from '../../system/http-request';
import { randomId } from '../../system/ids';

export interface Reply {
  readonly status: number;
  /** The start of its body; of a page, the title; of a redirect, the target. */
  readonly text: string;
}

/** A replayed request and its reply, as they may be shown. It holds no header. */
export interface Exchange {
  /** Such as "POST /orders". */
  readonly request: string;
  /** The start of the request's body. */
  readonly body?: string;
  readonly reply: Reply | null;
  /** Why there is no whole reply, as the rest of a sentence about the server: "did not listen within 5 s". */
  readonly problem?: string;
  /** A browser loaded it. */
  readonly isPage?: boolean;
}

/** What the checks need to know of a replay besides. */
export interface ReplayFindings {
  /** The exceptions that passed through the project's code during the request, printed or not. */
  readonly raised: readonly Failure[];
  /** The server gave the same reply to a path that it cannot have. */
  readonly isFallback: boolean;
  /** The status of each of the other requests, or null where there was no reply. */
  readonly others: readonly (number | null)[];
}

export function describeReply({ request, reply, problem = 'gave no reply' }: Exchange): string {
  return reply ? `answers ${request} with ${reply.status}` : problem;
}

export const isError = (status: number | null | undefined): boolean => !status || status >= 400;

const unknownPath = `${randomId()}/${randomId()}`;

/** The same request, for a path that no application has. */
export function unknownPathOf({ request }: RequestReplay): HttpRequest {
  const folder = request.path.replace(/\?.*/s, '').replace(/[^/]*\/?$/, '');
  return { ...request, path: `${folder || '/'}${unknownPath}` };
}
