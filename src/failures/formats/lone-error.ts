import { logHeadLength } from '../cleaning/log-lines';
import { stripPrefixes } from '../cleaning/prefixes';
import { cleanText } from '../cleaning/terminal-codes';
import type { Language } from '../failure';
import type { FailureParts } from '../make-failure';

const errorLine =
  /^(?:E {3,}|Uncaught (?:\(in promise\) )?|Exception in thread "[^"]*" |Unhandled exception\. )?((?:\w+\.)*(?:[A-Z][\w$]*)?(?:Error|Exception))(?: \[\w+\])?: (.+)/;
// Python prints a library's exception with its module, and many such names don't end in Error.
const libraryErrorLine =
  /^(?:E {3,})?((?:[a-z_]\w*\.)+(?:[A-Z]\w*\.)?(?:(?<=^(?:re|struct|zlib|socket|_curses)\.)(?:gai)?error|Invalid\w+|\w*(?:NotExist|NotFound|Timeout|Violation|Denied|Refused|Expired|Failure)|MultipleObjectsReturned|No[A-Z]\w+)): (\S+ .+|['"].+)/;
const javascriptWords =
  /^(?:Uncaught |ReferenceError|RangeError|URIError)|Cannot (?:read|set) propert|Cannot find module| is not (?:a function|a constructor|valid JSON)|Unexpected (?:token|identifier|end of)|Assignment to constant|ERR_[A-Z]/;
// `MeanSquaredError: 0.12` and `db.Timeout: 30s` are a figure and a setting.
const figure = /^(?:[-+]?\d[\d.,e+-]* ?(?:%|[a-z]{1,3})?|[Tt]rue|[Ff]alse)$/;
const mostLines = 6;

/**
 * A short text whose point is one error line with no stack, as people paste it. In a longer text, or with more output
 * right after it, such a line is more likely a program's note on an error that it handled.
 */
export function readLoneError(text: string): FailureParts | undefined {
  const lines = cleanText(text)
    .split('\n')
    .map((line) => stripPrefixes(line.replace(/^(?:> ?)+/, '')).text)
    .filter((line) => logHeadLength(line) === 0)
    .map((line) => line.trim().replace(/^```\w*$/, ''));
  if (lines.filter(Boolean).length > mostLines) return undefined;
  const index = lines.findLastIndex((line) => errorLine.test(line) || libraryErrorLine.test(line));
  const line = lines[index] ?? '';
  const [, type, message] = errorLine.exec(line) ?? libraryErrorLine.exec(line) ?? [];
  if (!type || !message || (type === 'Error' && !javascriptWords.test(line))) return undefined;
  if (figure.test(message) && type !== 'KeyError' && type !== 'AssertionError') return undefined;
  const followsMarks = /^[~^]+$/.test(lines[index - 1] ?? '');
  if (!followsMarks && lines[index + 1]) return undefined;
  return { language: guessLanguage(type, line), type, message, text: line };
}

function guessLanguage(type: string, line: string): Language {
  if (/^(?:javax?|org|com)\./.test(type)) return 'java';
  if (/^(?:System\.|Microsoft\.|(?:NullReference|MissingReference|\w+OutOfRange)Exception$)/.test(type))
    return 'csharp';
  return javascriptWords.test(line) ? 'javascript' : 'python';
}
