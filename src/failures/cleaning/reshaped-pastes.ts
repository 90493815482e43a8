import { atWord } from '../formats/dotnet';
import { isRecord } from './json-logs';
import { withoutLinks } from './links';

const mostLines = 12;
const holdsStack =
  /", line \d|\(most recent call last\)|\bat .{1,200}:\d+\)|\.(?:cs|vb):\S+ \d|Uncaught .{0,400}at |:\d+:in [`']|\.go:\d+ \+0x|@https?:|Stack trace: #0 /;
// Line breaks as a string literal and as syslog write them.
const escapedBreak = /\\n(?= |\\t|[A-Z][\w.]*(?:Error|Exception))|#012/;

/** A space that was a line break, told by what comes `before` or `after` it, and the next line's indentation. */
const breaks: readonly { before?: RegExp; after?: RegExp; indent?: string }[] = [
  // Python, IPython, VS Code's box and AWS Lambda
  { after: /Traceback \(most recent call last\):|During handling of the above|The above exception was/ },
  { after: /\S+ Traceback \(most recent call last\)(?!:)|Exception has occurred: |\[ERROR\] |END RequestId: / },
  { before: /\(most recent call last\)|Exception has occurred: [\w.]+|is paused at: \S+\)/, after: /(?!\(note: )/ },
  { after: /File "[^"]+", line \d/, indent: '  ' },
  { before: /", line \d+(?:, in \S+)?/, indent: '    ' },
  { after: /~*\^[~^]*(?: |$)/, indent: '    ' },
  { after: /(?:Cell|Input) In ?\[|File \S+:\d+, in |\S+\.py in |<ipython-input-|-+> \d/ },
  // JavaScript, Java, .NET and Unity
  { after: /at (?:(?:async |new )?\S+(?: \[as \w+\])? \(|\S+:\d+:\d+)|\.\.\. \d+ more/, indent: '    ' },
  { after: new RegExp(String.raw`${atWord} [\w$]+[./][^\s(]+\(`), indent: '    ' },
  { after: /Caused by: |--- \S+ \S.{0,80} ---|[\w$./<]*@https?:|\w+[.:+][^\s(]+ ?\([^()]*\) \(at / },
  { before: /\.\w+:\d+(?::\d+)?\)|\.(?:cs|vb):\S+ \d+\.?/, after: /[^{~[]/ },
  // Ruby and Rails
  { after: /from \S+:\d+:in /, indent: '\t' },
  { before: /\):|'/, after: /\S+:\d+:in / },
  { after: /[A-Z][\w:]+ \([^\n]{1,400}\):\n/ },
  // Go and PHP
  { after: /goroutine \d+ \[|Stack trace: #0 |#\d+ (?:\S+\(\d+\): |\{main\})|thrown in \S+ on line / },
  { before: /goroutine \d+ \[[\w ]+\]:|\.go:\d+ \+0x[\da-f]+/ },
  { after: /\S+\.go:\d+ \+0x/, indent: '\t' },
];
const breakPatterns = breaks.map(({ before, after, indent = '' }) => ({
  space: new RegExp(` (?<=(?:${before?.source ?? String.raw`\S`}) )(?=${after?.source ?? ''})`, 'g'),
  lineBreak: `\n${indent}`,
}));
// Python's last line follows the source of the last frame. Source may name an exception too, but not before a colon.
const pythonError =
  /^( {4}|-+> \d+ )(.*?)(?<!\S)(?<!except |raise )((?:\w+\.)*(?:\w*(?:Error|Exception|Interrupt|Exit|Iteration)(?=: |$)|(?:(?!None|True|False)[A-Z][a-z]\w+|(?<=\.)error)(?=: )).*)$(?!\n(?: |-+> |Cell |File ))/gm;

/** A text less the indentation of all its lines, which hides the prefixes of a log. */
export function unindented(text: string): string | undefined {
  const margin = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? '';
  const lines = text.split('\n');
  if (margin === '' || !lines.every((line) => line.startsWith(margin) || line.trim() === '')) return undefined;
  return lines.map((line) => line.slice(margin.length)).join('\n');
}

/** A short text with the line breaks of its stack put back, if it has lost them. */
export function withLineBreaks(text: string): string | undefined {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const isFlat = (line: string): boolean => !isRecord(line) && holdsStack.test(line);
  if (lines.length > mostLines || !lines.some(isFlat)) return undefined;
  return lines.map((line) => (isFlat(line) ? breakLine(line) : line)).join('\n');
}

function breakLine(line: string): string {
  const bare = unquoted(withoutLinks(line).trim());
  const records = /^[\d-]{5,10}[ T]\d\d:/.test(bare) ? bare.split(/ (?=[\d-]{5,10}[ T]\d\d:\d\d:)/) : [];
  // Each line of a log starts with its time.
  if (records.length > 2) return records.join('\n');
  if (escapedBreak.test(bare))
    return bare
      .replace(/(?:\\r)?\\n|#012/g, '\n')
      .replace(/\\t|#011/g, '\t')
      .replaceAll('\\"', '"');
  const broken = breakPatterns.reduce(
    (rows, { space, lineBreak }) => rows.replace(space, lineBreak),
    bare.replace(/\s+/g, ' '),
  );
  return /", line \d|call last\)/.test(bare) ? broken.replace(pythonError, '$1$2\n$3').replace(/^ +\n/gm, '') : broken;
}

/** The stack alone, where quotes or a code span mark its ends. */
function unquoted(line: string): string {
  const text = line.replace(/^(?:> ?)+/, '');
  const span = /`+(.*[^`])`+(?=$|[\s.,])/.exec(text)?.[1] ?? /^"(.*)"$|^'(.*)'$/.exec(text)?.slice(1).join('');
  return span && holdsStack.test(span) && !holdsStack.test(text.replace(span, '')) ? span : text;
}
