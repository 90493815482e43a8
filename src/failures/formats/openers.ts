import type { Format } from './format';
import { formats } from './index';

function anyOf(patterns: readonly (RegExp | undefined)[]): string {
  return patterns.flatMap((pattern) => (pattern ? [pattern.source] : [])).join('|') || '(?!)';
}

function openerTest(chosen: readonly Format[]): (text: string) => boolean {
  const starts = new RegExp(`^(?:${anyOf(chosen.map((format) => format.starts))})`);
  const contains = new RegExp(anyOf(chosen.map((format) => format.contains)));
  return (text) => starts.test(text) || contains.test(text);
}

/** Whether any format might start at this trimmed line. Most lines of a log meet only this test. */
export const opensFailure = openerTest(formats);

const openers = formats.map((format) => ({ format, opens: openerTest([format]) }));

export function formatsOpenedBy(text: string): Format[] {
  return openers.filter(({ opens }) => opens(text)).map(({ format }) => format);
}
