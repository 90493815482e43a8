import { isKeyName, looksRandom, mentionsSecret, repeatsName, secrecyOf, type Secrecy } from './names';
import { isTemplate } from './shapes';
import type { TextRange } from './ranges';
import { isInConfig, isInMessage } from './surroundings';

/** A name that may be a secret's, at its place in a text. */
interface Name {
  readonly text: string;
  readonly name: string;
  readonly start: number;
  readonly secrecy: Secrecy | undefined;
}

/** Whether an unquoted value is surely data, has a line to itself, or may be code. */
type Form = 'data' | 'line' | 'code';

const candidateName = /(?<![\w-])[\w-]{2,80}(?![\w-])/g;
const nameHint = /pass|pw|secret|key|token|auth|cred|cookie|session|jwt|bearer|salt|sig/i;
const space = String.raw`[ \t]{0,40}`;
const closer = String.raw`(?:\\{0,3}["'])?(?:\]|\[[\dA-Z_]{0,30}\])?`;
const annotation = String.raw`(?:\??:${space}[\w.&[\]| ]{1,40}?| string| \(\w{1,20}\))`;
// What may stand between a name and a quoted value. Formatters move a long value to the next line.
const beforeQuoted = new RegExp(
  String.raw`${closer}\)?(?:${annotation}?${space}(?:=>|={1,3}|:=|!==?)|${space}(?::|\|\||\?\?|or ))${space}(?:\(?\r?\n${space}(?=["'][^"'\n]{1,500}["'](?!["']|\s?:)))?(?:(?:Secret\w{0,8}|String::from|new String)\()?`,
  'y',
);
const beforeArgument = new RegExp(String.raw`\\?["'],${space}(?:default=)?`, 'y');
const beforeBare = new RegExp(String.raw`(${space}=${space}|:[ \t]{1,40}|["']:${space}(?=\d))(?![=>])`, 'y');
const openingQuote = /(?:[bBrRuUfF]{1,2}|@)?("""|'''|\\{0,3}["'`])/y;
// A value is told by its start and read to its end only once it proves secret, which keeps the scan linear.
const bareValue = /[^\s"'`,;&)}<>\\]{1,200}/y;
const restOfValue = /[^\s"'`,;&)}<>\\]*/y;
const wordStart = /[^\s"'`]{1,200}/y;
const restOfWord = /[^\s"'`]*?(?=[\s"'`]|\\[nr]|[;\\]\s|$)/y;
const lastWordOfLine = /[^\s"'`()[\]{}<>]{1,200}(?<![,;])(?=[\r\n]|$| +#)/y;
const restOfSetting = /\S[^\r\n]{0,200}?(?=[ \t]{1,40}[#;]|[ \t]{0,40}(?:[\r\n]|\\[nr]|$))/y;
const endOfLine = /[ \t]{0,40}(?:[\r\n]|\\[nr]|$)|[ \t]{1,40}[#;]/y;
// In code, only an operator can follow a value.
const moreWords = / (?!(?:if|unless|else|and|or|not|in|is|as|for|instanceof|satisfies)\b)\(?[a-z]{2}/y;
// C and Dockerfiles put only spaces between a name and its value, as a command line does.
const directive = /(?:#define|\bENV)[ \t]+$/;
const spaces = / +(?= [^\s=])|/y;
const keyword =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|str|string|bytes|number|boolean|object|unknown|required|optional|missing|invalid|expired|include|omit|same-origin|await|lambda|function|is|was|must|and|or|not|to|for|the|with|options?|flag|argument|requires|expected|cannot)$/i;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function extended(rest: RegExp, text: string, start: number, head: string): TextRange {
  const end = start + head.length;
  return { start, end: end + (matchAt(rest, text, end)?.[0].length ?? 0) };
}

/** The inside of the string that opens at `index`. One that was cut short runs to the end of its line. */
function quotedAt(text: string, index: number): TextRange | undefined {
  const opening = matchAt(openingQuote, text, index);
  const quote = opening?.[1];
  if (!opening || !quote) return undefined;
  const start = index + opening[0].length;
  const spansLines = quote === '"""' || quote === "'''";
  let end = start;
  while (end < text.length && !text.startsWith(quote, end) && (spansLines || !/[\r\n]/.test(text.charAt(end)))) {
    end += text[end] === '\\' && !/[\r\n]/.test(text[end + 1] ?? '\n') ? 2 : 1;
  }
  const interpolates = /f|`/i.test(opening[0]) && text.slice(start, end).includes('{');
  return { start, end: interpolates ? start : end };
}

function isSecretString(value: string, name: string, secrecy: Secrecy | undefined): boolean {
  if (!secrecy) return looksRandom(value);
  const isFormat = !/[\p{L}\p{N}]/u.test(value.replace(/%[sr]|\{\w*\}/g, '')) && /^\W?[%{]|^.{0,5}$/.test(value);
  const isMessage = /^[A-Z][a-z]+(?: [A-Za-z\d']+)*[.:!? ]*$/.test(value) && mentionsSecret(value);
  if (isFormat || isMessage || isTemplate(value) || keyword.test(value) || repeatsName(value, name)) return false;
  return secrecy === 'strong' || (value.length >= 6 && !/\s|^[/~.]|^(?:[A-Z_]{1,16}|[A-Za-z]{1,10})$/.test(value));
}

/** Without quotes a value may be code, so its surroundings must show that it is data. */
function isSecretWord(value: string, secrecy: Secrecy | undefined, form: Form): boolean {
  if (looksRandom(value)) return true;
  if (!secrecy || isCode(value, form)) return false;
  if (form === 'data') return secrecy === 'strong' || value.length >= 6;
  const name = /^[*!-]?([A-Za-z_]\w*)[:.!?]?$/.exec(value)?.[1];
  if (name !== undefined) return isUnlikeVariable(name, form === 'line' && secrecy === 'strong');
  return value.length >= 6 && /[A-Za-z\d]/.test(value) && (secrecy === 'strong' || /\d/.test(value));
}

function isCode(value: string, form: Form): boolean {
  if (keyword.test(value) || isTemplate(value) || /^[$[{(/~|]|^%\(|^[\w$.?!*-]+[([]|^[\d.-]{1,3}$/.test(value))
    return true;
  const member = /^[A-Za-z_$][\w$]*(?:[?!]?\.([A-Za-z_$][\w$]*))+[!:]?$/.exec(value)?.[1];
  return member !== undefined && (form !== 'data' || mentionsSecret(member));
}

function isUnlikeVariable(name: string, isSuspect: boolean): boolean {
  if (name.length < 6 || mentionsSecret(name)) return false;
  if (/\d[A-Za-z]+\d|\d{3}/.test(name) && !/^sha\d|_sha\d/i.test(name)) return true;
  return isSuspect && /^(?:[a-z]+|[A-Za-z]+\d\w*)$/.test(name);
}

/** How an unquoted value stands in its text. `from` is where it starts. */
function formOf(
  { text, name, start, secrecy }: Name,
  separator: string,
  value: string,
  from: number,
): Form | 'variable' {
  const end = from + value.length;
  const isFollowedBy = (pattern: RegExp): boolean => matchAt(pattern, text, end) !== null;
  const isArgument = /^(?:,(?!\S)|\)(?!\w))/.test(text.slice(end, end + 3));
  if (separator === '=' && name === name.toUpperCase() && !isArgument) return 'variable';
  if (separator === '=' && /[?&;]/.test(text.charAt(start - 1))) return 'data';
  if (secrecy === 'strong' && separator.includes('=') && !mentionsSecret(value) && isInMessage(text, start))
    return 'data';
  if (separator === '=') return isArgument ? 'code' : 'line';
  const standsAlone = separator.startsWith(':')
    ? isFollowedBy(endOfLine)
    : /\d/.test(value) && (isFollowedBy(endOfLine) || isFollowedBy(moreWords));
  return standsAlone ? 'line' : 'code';
}

function bareAfterName(found: Name): TextRange | undefined {
  const { text, name, start, secrecy } = found;
  const separator = matchAt(beforeBare, text, start + name.length)?.[0];
  if (!separator) return undefined;
  const from = start + name.length + separator.length;
  const setting = secrecy && separator.includes('=') ? matchAt(restOfSetting, text, from)?.[0] : undefined;
  if (setting && isSecretWord(setting, secrecy, 'data') && isInConfig(text, start))
    return { start: from, end: from + setting.length };
  const wholeLine = separator.startsWith(':') ? matchAt(lastWordOfLine, text, from) : null;
  const value = (wholeLine ?? matchAt(bareValue, text, from))?.[0];
  if (!value) return undefined;
  const form = formOf(found, separator, value, from);
  if (!isSecretWord(value, secrecy, form === 'variable' ? 'data' : form)) return undefined;
  // A variable's value runs to the next space, whatever signs it holds.
  return extended(form === 'variable' ? restOfWord : restOfValue, text, from, value);
}

function afterFlag(text: string, end: number, secrecy: Secrecy): TextRange | undefined {
  const inList = matchAt(beforeArgument, text, end);
  if (!inList && !/[ =]/.test(text[end] ?? '')) return undefined;
  const from = end + (inList?.[0].length ?? 1);
  const quoted = quotedAt(text, from);
  if (inList && !quoted) return undefined;
  const value = quoted ? text.slice(quoted.start, quoted.end) : (matchAt(wordStart, text, from)?.[0] ?? '');
  // Usage text and option definitions: `--token TOKEN`, `('--token', '-t')`, `('--token', 'Your token')`.
  if (/^[-<[$]|^[A-Z_]+[\],]?$/.test(value) || (inList && value.includes(' '))) return undefined;
  if (!isSecretString(value, '', value.length >= 6 ? 'strong' : secrecy)) return undefined;
  return quoted ?? extended(restOfWord, text, from, '');
}

function inElement({ text, name, start, secrecy }: Name): TextRange | undefined {
  const from = start + name.length + 1;
  const value = /^[^<\n]*(?=<\/)/.exec(text.slice(from, from + 500))?.[0] ?? '';
  return isSecretString(value, name, secrecy) ? { start: from, end: from + value.length } : undefined;
}

function afterName(found: Name): TextRange | undefined {
  const { text, name, start, secrecy } = found;
  const end = start + name.length;
  const separator = matchAt(beforeQuoted, text, end)?.[0];
  const argument = separator ? undefined : matchAt(beforeArgument, text, end)?.[0];
  const from = end + (separator ?? argument ?? '').length;
  // In `input("Password: ")` the quote after the colon closes a string.
  const closesString = /^["'`](?:[),;\]}]+(?:\s|$|\.)|[ \t]*(?:[+%,] |\r?\n|$))/.test(text.slice(from, from + 8));
  const quoted = from > end && !closesString ? quotedAt(text, from) : undefined;
  if (!quoted) return bareAfterName(found);
  const value = text.slice(quoted.start, quoted.end);
  // A second argument is a default or a header's value, or else just the next name in a list.
  const isDefault = /(?:get|getenv|env|setdefault|config)\(\\?["']$/i.test(text.slice(Math.max(0, start - 16), start));
  const mayBeValue = !argument || isDefault || (/\d/.test(value) && !mentionsSecret(value));
  return mayBeValue && isSecretString(value, name, secrecy) ? quoted : undefined;
}

/** The secret that follows a name, if one does. */
function valueAfter(text: string, name: string, start: number): TextRange | undefined {
  const secrecy = secrecyOf(name);
  if (!secrecy && !isKeyName(name)) return undefined;
  const end = start + name.length;
  if (secrecy && name.startsWith('--')) return afterFlag(text, end, secrecy);
  if (secrecy === 'strong' && text[end] === ' ' && directive.test(text.slice(Math.max(0, start - 16), start))) {
    const value = afterFlag(text, end + (matchAt(spaces, text, end)?.[0].length ?? 0), secrecy);
    if (value) return value;
  }
  return (text[start - 1] === '<' && text[end] === '>' ? inElement : afterName)({ text, name, start, secrecy });
}

/** Values given to secret names: in code, data, printed objects, URLs and command lines. */
export function findAssignedSecrets(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  for (const { 0: found, index } of text.matchAll(candidateName)) {
    if (index < (ranges.at(-1)?.end ?? 0) || !nameHint.test(found)) continue;
    // In quoted output a name may follow an escape such as \n.
    const skip = text[index - 1] === '\\' && /^[nrt]/.test(found) ? 1 : 0;
    const secret = valueAfter(text, found.slice(skip), index + skip);
    if (secret) ranges.push(secret);
  }
  return ranges;
}
