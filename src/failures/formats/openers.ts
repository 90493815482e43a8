import type { Format } from './format';
import { formats } from './index';

function anyOf(patterns: readonly (RegExp | undefined)[]): string {
  return patterns.flatMap((pattern) => (pattern ? [pattern.source] : [])).join('|');
}

function atStart(source: string): RegExp {
  return new RegExp(`^(?:${source})`);
}

const anyStart = atStart(anyOf(formats.map((format) => format.starts)));
const anyContent = new RegExp(anyOf(formats.map((format) => format.contains)));

/** Whether any format might start at this trimmed line. Most lines of a log meet only this test. */
export function opensFailure(text: string): boolean {
  return anyStart.test(text) || anyContent.test(text);
}

const openers = formats.map((format) => ({ format, starts: format.starts && atStart(format.starts.source) }));

export function formatsOpenedBy(text: string): Format[] {
  return openers
    .filter(({ format, starts }) => starts?.test(text) || format.contains?.test(text))
    .map(({ format }) => format);
}
