export interface Image {
  readonly mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  readonly base64: string;
}

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema of an object. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON text as the model wrote it, which may be malformed. */
  readonly arguments: string;
}

export interface Message {
  readonly role: 'system' | 'user' | 'assistant' | 'tool';
  readonly content: string;
  /** In a user message. A model with no vision fails with `model-no-vision`. */
  readonly images?: readonly Image[];
  /** In an assistant message, with `rawTurn`: both as the reply gave them. */
  readonly toolCalls?: readonly ToolCall[];
  readonly rawTurn?: unknown;
  /** In a tool message: the call that it answers. */
  readonly answers?: Pick<ToolCall, 'id' | 'name'>;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  readonly maxOutputTokens: number;
  /** A JSON Schema for servers that can enforce one. The caller still validates the reply. */
  readonly schema?: Readonly<Record<string, unknown>>;
  /** A model that cannot call tools fails with `model-no-tools`. */
  readonly tools?: readonly ToolSpec[];
  /** Asks for another answer than the likeliest, unless the user has set a temperature. */
  readonly varied?: boolean;
  /** Called with the reply so far, as it grows. It starts afresh when the request is retried. */
  readonly onText?: (text: string) => void;
}

export interface ModelReply {
  readonly text: string;
  readonly toolCalls?: readonly ToolCall[];
  /** What the server wants back with this turn, such as signed reasoning. Only its adapter reads it. */
  readonly rawTurn?: unknown;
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
  /** How many weights it has, where its server tells. */
  parameterCount?(signal: AbortSignal): Promise<number | undefined>;
  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}
