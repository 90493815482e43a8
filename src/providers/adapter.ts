import type { Endpoint } from './endpoint';
import type { ModelReply, ModelRequest } from './model';

/** The only way for an adapter to reach its server. It rejects unless the answer is a success. */
export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The last piece of a reply. A stream without it was broken off. */
export interface End extends Pick<ModelReply, 'toolCalls' | 'rawTurn'> {
  readonly kind: 'end';
  readonly reason: 'done' | 'cut' | 'refused';
}

export type ReplyPiece =
  | { readonly kind: 'text' | 'thinking' | 'refusal' | 'arguments'; readonly text: string }
  | { readonly kind: 'usage'; readonly inputTokens: number; readonly outputTokens: number }
  | End;

/** What a model offers. A trait that its server doesn't tell is absent. */
export interface Traits {
  readonly contextTokens: number;
  /** The server names no context size, so this one is a guess until an overflow error corrects it. */
  readonly isContextAssumed?: boolean;
  /** The server will know more of the model once a request has loaded it. */
  readonly isUnloaded?: boolean;
  readonly parameterCount?: number;
  readonly tools?: boolean;
  readonly vision?: boolean;
  /** A local server passes this model's requests on to another host. */
  readonly remoteHost?: string;
}

export interface ModelCall {
  readonly model: string;
  readonly contextTokens: number;
  readonly request: ModelRequest;
  /** False for an option that this server has rejected. */
  readonly allows: (option: string) => boolean;
}

/** One model API. Time limits, cancelling, retries and error messages are shared, and not an adapter's concern. */
export interface Adapter {
  readonly endpoint: Endpoint;
  /** The parts of a request that can be left out, each with the words that a server uses to reject it. */
  readonly options: Readonly<Record<string, RegExp>>;
  listModels(fetch: Fetch): Promise<string[]>;
  traits(model: string, fetch: Fetch): Promise<Traits>;
  /** `signal` is for an adapter that has no use for `fetch`, which obeys it already. */
  stream(call: ModelCall, fetch: Fetch, signal: AbortSignal): AsyncIterable<ReplyPiece>;
}

/** Low unless variety is wanted, since there is one right answer, and above zero, where small models loop. */
export function usualTemperature({ varied }: ModelRequest): number {
  return varied ? 0.8 : 0.2;
}
