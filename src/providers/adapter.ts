import type { Endpoint } from './endpoint';
import type { ModelRequest } from './model';

/** The only way for an adapter to reach its server. It rejects unless the answer is a success. */
export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

export type Piece =
  | { readonly kind: 'text' | 'thinking' | 'refusal'; readonly text: string }
  | { readonly kind: 'usage'; readonly inputTokens: number; readonly outputTokens: number }
  /** A stream without this piece was broken off. */
  | { readonly kind: 'end'; readonly reason: 'done' | 'cut' | 'refused' };

export interface Call {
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
  contextTokens(model: string, fetch: Fetch): Promise<number>;
  stream(call: Call, fetch: Fetch): AsyncIterable<Piece>;
}

/** Low, since there is one right answer, and above zero, where small models loop. */
export const temperature = 0.2;
