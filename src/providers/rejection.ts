import * as z from 'zod';

const optionalText = z.string().optional().catch(undefined);
const errorObject = z.object({
  message: optionalText,
  type: optionalText,
  param: optionalText,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  n_ctx: z.number().optional().catch(undefined),
});
const wrappedError = z.object({ error: z.union([z.string(), z.looseObject({})]) });

/** A server's own account of why it did not answer. Its text may quote the key, so it is never shown as it is. */
export class Rejection extends Error {
  readonly status: number | undefined;
  /** The message with the error's type, code and parameter, to match against. */
  readonly words: string;
  /** The context size that an overflow error names. */
  readonly contextTokens: number | undefined;

  /** `body` is text, an error object, or either of them under `error`. An error within a stream has no status. */
  constructor(
    body: unknown,
    status?: number,
    readonly retryAfterMs?: number,
  ) {
    const outer: unknown = Array.isArray(body) ? body[0] : body;
    const inner = wrappedError.safeParse(outer).data?.error ?? outer;
    const fields = errorObject.safeParse(inner).data ?? {};
    super((typeof inner === 'string' ? inner : (fields.message ?? JSON.stringify(inner) ?? '')).slice(0, 4000));
    this.status = status ?? (typeof fields.code === 'number' ? fields.code : undefined);
    this.words = [this.message, fields.type, fields.code, fields.param].join(' ');
    const named =
      /(?:context (?:length|size|window)(?: is| of)?(?: only)?|tokens >|tokens allowed) \(?(\d{3,8})\b/i.exec(
        this.message,
      )?.[1];
    this.contextTokens = fields.n_ctx ?? (named ? Number(named) : undefined);
  }

  get kind(): 'quota' | 'key' | 'overflow' | 'refusal' | 'model' | 'rate' | 'busy' | 'path' | 'other' {
    const { status, words } = this;
    if (status === 402 || quotaWords.test(words)) return 'quota';
    if (status === 401 || /invalid_api_key|api key not valid|pass a valid api key/i.test(words)) return 'key';
    if (status === 429 || /rate_limit/i.test(words)) return status === 413 ? 'overflow' : 'rate';
    if (status === 413 || overflowWords.test(words)) return 'overflow';
    if (/content_filter|content_policy|invalid_prompt|moderation/i.test(words)) return 'refusal';
    if (missingModelWords.test(words)) return 'model';
    if (status === 403) return 'key';
    if ([408, 502, 503, 504, 529].includes(status ?? 0) || /overloaded/i.test(words)) return 'busy';
    return status === 404 || status === 405 ? 'path' : 'other';
  }

  /** Whether it says that the model or its server has no such feature, rather than that this use of it was wrong. */
  lacks(feature: 'tools' | 'vision'): boolean {
    return ['other', 'path', 'model'].includes(this.kind) && lackWords[feature].test(this.words);
  }
}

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
const quotaWords =
  /insufficient_quota|credit.balance|(spend|usage)_limit_exceeded|api usage limits|billing_hard_limit/i;
const overflowWords =
  /context_length_exceeded|exceed_context_size|(prompt|input) is too long|input token count.{0,30}exceeds|exceeds token limit|maximum context length|(exceed|overflow|greater than|longer than).{0,60}context|context.{0,60}(exceed|overflow)/i;
const missingModelWords =
  /model_not_found|^model: .*not_found_error|\bmodels\/\S+ is not found|DeploymentNotFound|\bmodel\b.{0,200}(not found|not exist)|(unknown|invalid|no such|not a valid) model|no models? loaded/i;
