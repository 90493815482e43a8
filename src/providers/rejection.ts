import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import { parseJson } from '../system/json';

const optionalText = z.string().optional().catch(undefined);
const errorObject = z.object({
  message: optionalText,
  type: optionalText,
  param: optionalText,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  n_ctx: z.number().optional().catch(undefined),
  // OpenRouter's own message is only "Provider returned error".
  metadata: z.object({ raw: z.unknown() }).optional().catch(undefined),
  // Gemini gives its wait here.
  details: z
    .array(z.object({ retryDelay: optionalText }))
    .optional()
    .catch(undefined),
});
const wrappedError = z.object({ error: z.union([z.string(), z.looseObject({})]) });

type Kind = (typeof kinds)[number][0] | 'other';

/** A server's own account of why it did not answer. Its text may quote the key, so it is never shown as it is. */
export class Rejection extends Error {
  readonly status: number | undefined;
  /** The message with the error's type, code and parameter, to match against. */
  readonly words: string;
  readonly kind: Kind;
  /** The context size that an overflow error names. */
  readonly contextTokens: number | undefined;
  readonly retryAfterMs: number | undefined;
  /** The same request may succeed later. */
  readonly mayPass: boolean;

  /** `body` is text, an error object, or either of them under `error`. An error within a stream has no status. */
  constructor(body: unknown, status?: number, headers: IncomingHttpHeaders = {}) {
    const fields = readError(body);
    super(fields.message.slice(0, 4000));
    this.status = status ?? (typeof fields.code === 'number' ? fields.code : undefined);
    this.words = [this.message, fields.type, fields.code, fields.param].join(' ');
    this.kind = kinds.find(([, fits]) => fits(this.status, this.words))?.[0] ?? 'other';
    const named = contextSizeWords.exec(this.message)?.[1];
    this.contextTokens = fields.n_ctx ?? (named ? Number(named) : undefined);
    this.retryAfterMs = waitInHeaders(headers) ?? waitInBody(fields);
    this.mayPass = mayPass(this, headers['x-should-retry']);
  }

  /** Whether it says that the model or its server has no such feature, rather than that this use of it was wrong. */
  lacks(feature: 'tools' | 'vision'): boolean {
    return ['other', 'path', 'model'].includes(this.kind) && lackWords[feature].test(this.words);
  }
}

function readError(body: unknown): z.infer<typeof errorObject> & { message: string } {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const inner = wrappedError.safeParse(outer).data?.error ?? outer;
  const fields = errorObject.safeParse(inner).data ?? {};
  const message = typeof inner === 'string' ? inner : (fields.message ?? JSON.stringify(inner) ?? '');
  const raw = fields.metadata?.raw;
  if (!raw) return { ...fields, message };
  const cause = readError(typeof raw === 'string' ? (parseJson(raw) ?? raw) : raw);
  const words = [cause.type, cause.code].join(' ');
  return { ...cause, type: words, code: fields.code, message: `${message}: ${cause.message}` };
}

function waitInHeaders(headers: IncomingHttpHeaders): number | undefined {
  const given = headers['retry-after'] ?? '';
  const inSeconds = /^[\d.]+$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now();
  const waitMs = [Number.parseFloat(String(headers['retry-after-ms'])), inSeconds].find((ms) => !Number.isNaN(ms));
  return waitMs === undefined ? undefined : Math.max(0, waitMs);
}

function waitInBody({ message, details }: ReturnType<typeof readError>): number | undefined {
  const [, count, unit] =
    /(?:retry|try again) in (\d+(?:\.\d+)?) ?(ms|s)/i.exec(message) ??
    /^(\d+(?:\.\d+)?)(s)$/.exec(details?.find(({ retryDelay }) => retryDelay)?.retryDelay ?? '') ??
    [];
  return count === undefined ? undefined : Number(count) * (unit === 'ms' ? 1 : 1000);
}

function mayPass({ kind, status }: Rejection, serversAdvice: unknown): boolean {
  if (serversAdvice === 'true' || serversAdvice === 'false') return serversAdvice === 'true';
  if (kind === 'other') return status === undefined || status === 409 || status >= 500;
  return kind === 'rate' || kind === 'busy' || kind === 'garbled';
}

/** The first that fits. `garbled` leads, as its text quotes the model's reply, which may hold any word. */
const kinds = [
  ['garbled', (_status, words) => garbledWords.test(words)],
  ['quota', (status, words) => status === 402 || quotaWords.test(words)],
  ['key', (status, words) => status === 401 || /invalid_api_key|api key not valid|pass a valid api key/i.test(words)],
  ['workspace', (_status, words) => /anthropic-workspace-id/i.test(words)],
  ['rate', (status, words) => status === 429 || (status !== 413 && /rate_limit/i.test(words))],
  ['overflow', (status, words) => status === 413 || overflowWords.test(words)],
  ['refusal', (_status, words) => /content_filter|content_policy|invalid_prompt|moderation/i.test(words)],
  ['model', (_status, words) => missingModelWords.test(words)],
  ['key', (status) => status === 403],
  ['busy', (status, words) => [408, 502, 503, 504, 529].includes(status ?? 0) || /overloaded/i.test(words)],
  ['path', (status) => status === 404 || status === 405],
] as const satisfies readonly (readonly [string, (status: number | undefined, words: string) => boolean])[];

const lackOf = (feature: string, more: string): RegExp =>
  new RegExp(
    [
      `(not support|n't support|no endpoints found that support|no support for)[^.]{0,30}\\b(${feature})\\b`,
      `(unsupported|unrecognized|unknown) (parameter|field|request argument|variant)[^.]{0,20}\\b(${feature})\\b`,
      `\\b(${feature})\\W{0,3}( \\w+){0,3} (not (currently |yet )?(supported|enabled|available)|unsupported|only supported)`,
      more,
    ].join('|'),
    'i',
  );
const lackWords = {
  tools: lackOf('tools?|function.call(s|ing)?', 'enable-auto-tool-choice|tool-call-parser|requires --jinja'),
  vision: lackOf(
    'images?|image_url|input_image|vision|multi-?modal',
    'mmproj|required for image input|not a multi-?modal model|at most 0 image|content.{0,10} must be a string',
  ),
};
const garbledWords =
  /(error parsing|failed to parse) tool call|tool_use_failed|MALFORMED_FUNCTION_CALL|schema_enforcement_failed/i;
const contextSizeWords =
  /(?:context (?:length|size|window)(?: is| of)?(?: only)?|tokens >|tokens allowed) \(?(\d{3,8})\b/i;
const quotaWords =
  /insufficient_quota|credit.balance|(spend|usage)_limit_exceeded|api usage limits|billing_hard_limit/i;
const overflowWords =
  /context_length_exceeded|exceed_context_size|(prompt|input) is too long|input token count.{0,30}exceeds|exceeds token limit|maximum context length|(exceed|overflow|greater than|longer than).{0,60}context|context.{0,60}(exceed|overflow)/i;
const missingModelWords =
  /model_not_found|^model: .*not_found_error|\bmodels\/\S+ is not found|DeploymentNotFound|\bmodel\b.{0,200}(not found|not exist)|(unknown|invalid|no such|not a valid) model|no models? loaded/i;
