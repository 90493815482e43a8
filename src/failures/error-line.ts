import { clip } from '../system/text';
import { stripPrefixes } from './cleaning/prefixes';
import type { Failure } from './failure';

const headlineLength = 120;
const errorLine =
  /^(?:(?:E|Uncaught|Caused by:|Unhandled exception\.|Exception in thread "[^"]*"|\|) +)?(?:\w+ )?[\w.$]*(?:Error|Exception|ExceptionGroup)(?: \[\w+\])?(?::|$)|^(?:panic|fatal error|(?:PHP )?(?:Fatal|Parse) error|Fatal Python error|error\[E\d+\]): |^E +assert |[\d)]:? (?:- )?(?:[Ff]atal )?error(?: [A-Z]+\d+)?: |^thread '.*' (?:\(\d+\) )?panicked at |ERROR: \w+Sanitizer/;

/** The types that Tracefix gives to a measurement. They are no exceptions, and should not look like one. */
const measurementTitles = new Map<Failure['type'], string>([
  ['SlowCode', 'Slow code'],
  ['MemoryGrowth', 'Growing memory'],
]);

/** One short line, such as `KeyError: 'a'`. */
export function headline(failure: Pick<Failure, 'type' | 'message' | 'test'>): string {
  const title = measurementTitles.get(failure.type) ?? failure.type;
  const line = [title, firstLine(failure.message)].filter(Boolean).join(': ') || (failure.test ?? 'Failure');
  return clip(line, headlineLength);
}

/** Whether one plain line is the one that states this failure's error. Frames and quoted source never are. */
export function errorLineMatches(line: string, failure: Failure): boolean {
  const text = withoutDecoration(line);
  const message = firstLine(failure.message).slice(0, headlineLength);
  if (message === '') return failure.type !== null && errorLine.test(`${text}:`) && text.endsWith(failure.type);
  if (!text.includes(message)) return false;
  if (failure.type === null) return text.startsWith(message) || errorLine.test(text) || /^\S+:\d+:/.test(text);
  const { type } = failure;
  const statesType = text.includes(`${type}: `) || text.includes(`${type} [`) || text.endsWith(`(${type})`);
  return statesType || (/^E +/.test(text) && text.slice(1).trimStart().startsWith(message));
}

function withoutDecoration(line: string): string {
  return stripPrefixes(line.slice(0, 1_000)).text.trim();
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0]?.trim() ?? '';
}
