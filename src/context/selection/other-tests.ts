import type { Failure } from '../../failures/failure';
import { sameMessage } from '../../failures/identity';
import type { Redactor } from '../../system/redaction';
import { estimateTokens } from '../../system/tokens';
import { shortenMiddle } from './shorten';

/** The first few are told with their expected and actual values, and the rest in a line. */
const inDetail = { tests: 4, tokens: 90 };
const lineTokens = 30;

/** Every failing test but `failure`'s own, in about `tokens`. Detail goes before a name does. Empty if there is none. */
export function describeOtherTests(
  failure: Failure,
  failures: readonly Failure[],
  redactor: Redactor,
  tokens: number,
): string {
  const others = failures
    .filter((other) => other.test !== undefined && (other.test !== failure.test || !sameMessage(other, failure)))
    .map(({ test = '', type, message }) => ({
      name: shortenMiddle(redactor.redact(test), 40),
      told: redactor.redact([type, message].filter(Boolean).join(': ')),
    }));
  const list = (detailed: number, withLine: number): string[] =>
    others.map(({ name, told }, index) => {
      if (index >= withLine || told === '') return name;
      const text =
        index < detailed
          ? shortenMiddle(told, inDetail.tokens)
          : shortenMiddle(told.split('\n', 1)[0] ?? '', lineTokens);
      return `${name}: ${text.replaceAll('\n', '\n  ')}`;
    });
  const forms = [list(inDetail.tests, Infinity), list(inDetail.tests, inDetail.tests), list(1, 1), list(0, 0)];
  const texts = forms.map((lines) => [...new Set(lines)].join('\n'));
  const fitting = texts.find((text) => estimateTokens(text) <= tokens);
  if (fitting !== undefined) return fitting;
  const names = [...new Set(list(0, 0))];
  let room = tokens - 10;
  const kept = names.filter((name) => (room -= estimateTokens(name) + 1) >= 0);
  return [...kept, `and ${names.length - kept.length} more`].join('\n');
}
