import { cutMiddle, keptOfFailure } from '../make-failure';
import { startsWithDigit } from './log-lines';

const record = /^\s*(?:\[?\{\s?"|"[\w.@-]+": ?"|[a-z_]+=\S)/;
// Docker, `go test -json`, Cloud Logging, journald and most loggers keep a line of output under one of these keys.
const outputKey = /"(log|Output|textPayload|MESSAGE|message|msg)": ?"/;
const stackList = /(?:stack|trace|traceback|exception|exc_info)": ?\["/i;
// Each text gets a reader of its own, which is wasted on one too short for an error and a place.
const shortestReport = 16;
const mostStrings = 2_000;
const mostCharacters = keptOfFailure.textCharacters;

/** Whether a line is a JSON or logfmt record, or one field of a pretty-printed record. */
export function isRecord(line: string): boolean {
  // Most lines of a log start with a digit, and no record does.
  return !startsWithDigit(line) && record.test(line);
}

/** Some loggers store a stack as a list of its lines. This makes the list one string. */
export function withStackListJoined(line: string): string {
  const key = line.includes('["') ? stackList.exec(line) : null;
  if (!key) return line;
  let start = key.index + key[0].length;
  let joined = line.slice(0, start);
  for (let count = 0; count < mostStrings; count++) {
    const end = closingQuote(line, start);
    const separator = /^", ?"/.exec(line.slice(end, end + 4))?.[0];
    if (!separator) break;
    joined += line.slice(start, end) + (line.endsWith('\\n', end) ? '' : '\\n');
    start = end + separator.length;
  }
  return joined + line.slice(start);
}

/** The output that a record carries, if it is one piece of a longer stream. */
export function carriedOutput(line: string): string | undefined {
  const key = outputKey.exec(line);
  if (!key) return undefined;
  const start = key.index + key[0].length;
  const literal = cutMiddle(line.slice(start, closingQuote(line, start)), mostCharacters);
  if (!line.includes('\\')) return literal;
  const text = decodeString(literal);
  const output = text.endsWith('\n') ? text.slice(0, -1) : text;
  return key[1] === 'log' || !line.includes('\\n') || key[1] === 'Output' ? output : undefined;
}

/** A record's strings of several lines. They are found by scanning, so a cut or endlessly nested record is read too. */
export function embeddedTexts(line: string): string[] {
  const texts: string[] = [];
  let quote = line.includes('\\n') ? line.indexOf('"') : -1;
  for (let count = 0, characters = 0; quote !== -1 && count < mostStrings && characters < 2 * mostCharacters; count++) {
    const end = closingQuote(line, quote + 1);
    const literal = cutMiddle(line.slice(quote + 1, end), mostCharacters);
    if (literal.length >= shortestReport && literal.includes('\\n')) {
      texts.push(decodeString(literal));
      characters += literal.length;
    }
    quote = line.indexOf('"', end + 1);
  }
  return texts;
}

function closingQuote(line: string, start: number): number {
  for (let quote = line.indexOf('"', start); quote !== -1; quote = line.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (line[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return line.length;
}

const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** Unlike `JSON.parse`, this accepts logfmt's escapes and a string cut in the middle of one. */
function decodeString(literal: string): string {
  if (!literal.includes('\\')) return literal;
  return literal.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (escapes[escape] ?? escape),
  );
}

const literal = String.raw`"((?:[^"\\]|\\.)*)"`;
const stackField = new RegExp(String.raw`"(?:stack|stackTrace|trace)": ?\[((?:\s*${literal},?)*)\s*\]`);

/** AWS Lambda's answer to a failed call, which keeps type, message and frames apart, as its runtime would print it. */
export function printedErrorObject(text: string): string | undefined {
  const [type, message] = ['errorType', 'errorMessage'].map(
    (key) => new RegExp(`"${key}": ?${literal}`).exec(text)?.[1],
  );
  const list = type && stackField.exec(text)?.[1];
  if (!type || message === undefined || list === undefined) return undefined;
  const rows = [...list.matchAll(new RegExp(literal, 'g'))].map(([, row = '']) => decodeString(row).trimEnd());
  const error = `${type}: ${decodeString(message)}`;
  const header = 'Traceback (most recent call last):';
  if (rows[0] === undefined || rows[0].includes('" Line ')) return [error, header, ...rows].join('\n');
  if (rows[0].trimStart().startsWith('File "')) return [header, ...rows, error].join('\n');
  return (
    rows[0].startsWith(type) ? rows : [error, ...rows.map((row) => `  ${row.replace(/^(?!\s*at )(?=\S+\()/, 'at ')}`)]
  ).join('\n');
}
