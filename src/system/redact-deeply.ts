import type { Redactor } from './redaction';

/** Fields that hold one of a fixed set of words, which a secret such as `python` must not spoil. */
const fixedWords = new Set(['kind', 'language', 'confidence', 'outcome', 'status']);

/** A copy of plain data with every text in it redacted. */
export function redactDeeply<Value>(value: Value, redactor: Pick<Redactor, 'redact'>): Value {
  const replace = (key: string, item: unknown): unknown =>
    typeof item === 'string' && !(fixedWords.has(key) && /^[a-z-]{1,12}$/.test(item)) ? redactor.redact(item) : item;
  return JSON.parse(JSON.stringify(value, replace)) as Value;
}
