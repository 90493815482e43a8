export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  readonly maxOutputTokens: number;
  /** A JSON Schema for servers that can enforce one. The caller still validates the reply. */
  readonly schema?: Readonly<Record<string, unknown>>;
  /** Called with each new piece of the reply. */
  readonly onText?: (text: string) => void;
}

export interface ModelReply {
  readonly text: string;
  /** The reply hit the token limit, so its end is missing. */
  readonly cut: boolean;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** The port that every provider fills. It fails with a TracefixError, or with the signal's reason on cancel. */
export interface Model {
  /** Provider and model, for display. */
  readonly label: string;
  /** How many tokens a request and its reply may hold together. */
  contextTokens(signal: AbortSignal): Promise<number>;
  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}
