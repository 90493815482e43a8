import type { CallToolResult } from '@modelcontextprotocol/server';
import { asTracefixError, TracefixError } from '../system/errors';
import { redactDeeply } from '../system/redact-deeply';
import type { Redactor } from '../system/redaction';

const longestReply = 60_000;
const longestPatch = 200_000;
const valueFields = ['value', 'oldValue', 'newValue'];

/** A value such as `hunter2` is known for a secret only by the name that stands beside it. */
function redactByName(item: unknown, redactor: Redactor): unknown {
  if (Array.isArray(item)) return item.map((each) => redactByName(each, redactor));
  if (typeof item !== 'object' || item === null) return item;
  const fields = item as Record<string, unknown>;
  const label = fields.name ?? fields.expression;
  const name = typeof label === 'string' ? /([\w-]+)\W*$/.exec(label.slice(-200))?.[1] : undefined;
  const hide = (value: string): string => {
    const redacted = redactor.redactValue(`${name} = ${value}`);
    return redacted.slice(redacted.indexOf(' = ') + 3);
  };
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      key,
      name && valueFields.includes(key) && typeof value === 'string' ? hide(value) : redactByName(value, redactor),
    ]),
  );
}

/** Runs a tool's work, and removes secrets from its reply or its error. */
export async function redacted(redactor: Redactor, work: () => object | Promise<object>): Promise<object> {
  try {
    return redactDeeply(redactByName(await work(), redactor) as object, redactor);
  } catch (error) {
    throw redactError(error, redactor);
  }
}

export function redactError(error: unknown, redactor: Redactor): TracefixError {
  const { code, message, nextStep } = asTracefixError(error);
  return new TracefixError(code, redactor.redact(message), redactor.redact(nextStep));
}

/** Cuts every text and list to a size. A patch is whole or absent, since half of one is worse than none. */
function shrink(reply: object, characters: number, items: number): object {
  const cut = (key: string, item: unknown): unknown => {
    if (Array.isArray(item)) return item.slice(0, items);
    if (typeof item !== 'string') return item;
    if (key === 'patch') return item.length > longestPatch ? null : item;
    if (item.length <= characters) return item;
    return key === 'output' ? `…${item.slice(-characters)}` : `${item.slice(0, characters)}…`;
  };
  const truncated = `The reply was over its limit, so texts were cut to ${characters} characters and lists to ${items} items. A patch over ${longestPatch} characters is left out.`;
  return { ...(JSON.parse(JSON.stringify(reply, cut)) as object), truncated };
}

function sizeOf(reply: object): number {
  const isKept = (key: string, item: unknown): boolean =>
    key === 'patch' && typeof item === 'string' && item.length <= longestPatch;
  return JSON.stringify(reply, (key, item: unknown) => (isKept(key, item) ? '' : item)).length;
}

export function toResult(fields: object, isError = false): CallToolResult {
  let reply: object = { status: isError ? 'error' : 'success', ...fields };
  for (let characters = 8192; characters >= 64 && sizeOf(reply) > longestReply; characters /= 2)
    reply = shrink(reply, characters, characters / 32);
  const text = JSON.stringify(reply);
  return { content: [{ type: 'text', text }], structuredContent: JSON.parse(text) as Record<string, unknown>, isError };
}
