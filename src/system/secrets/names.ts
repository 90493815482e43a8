/** `strong` names hold a secret whatever it looks like. `weak` ones, such as `token`, have other uses too. */
export type Secrecy = 'strong' | 'weak';

const strongWord = /(?:password|passwd|passphrase|secret|(?:api|access|secret|private)key|(?:api|auth|access)token)$/;
const weakWord = /^(?:token|pass|pwd|pw|auth|credentials?|creds|cookies?|sessionid|jwt|bearer|salt|sig|passcode)$/;
const keyKinds =
  /^(?:api|secret|private|access|signing|encryption|master|license|account|auth|app|client|subscription)$/;
const tokenKinds = /^(?:api|access|auth|refresh|bearer|session|secret|private|bot|id|csrf|oauth|github|gh|npm|slack)$/;
const passwordKinds = /^(?:db|database|mysql|pg|postgres|redis|smtp|mail|email|ftp|admin|user|root)$/;
// Words that may follow the telling one, as in SECRET_KEY_BASE or password_prod.
const qualifier =
  /^(?:\d+|v|value|base|b|hex|str|string|raw|plain|hash|prod|production|dev|test|live|staging|old|new|confirm|confirmation)$/;
const plainWords = new Set(
  `action address adapter algorithm backend branch bucket category charset class city color column country currency
  database date db dbname description dialect dir directory domain driver encoding endpoint engine env environment
  extension field file filename folder format from header host hostname image kind label lang language level locale
  message method mode model module name namespace origin path pattern policy port prefix profile protocol provider queue
  ref region required role route schema scheme scope server service size sku state status strategy suffix table tag
  template theme tier time timeout timestamp timezone title topic ttl type unit uri url user username version xmlns
  zone`.split(/\s+/),
);

function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}

export function secrecyOf(name: string): Secrecy | undefined {
  if (name.includes('REDACTED_SECRET')) return undefined;
  const words = wordsOf(name);
  while (qualifier.test(words.at(-1) ?? '')) words.pop();
  const [last = '', previous = ''] = words.reverse();
  if (strongWord.test(last)) return 'strong';
  const isVariable = previous !== '' && name === name.toUpperCase();
  if (last === 'key') return keyKinds.test(previous) ? 'strong' : undefined;
  if (last === 'token' && tokenKinds.test(previous)) return 'strong';
  if (/^(?:pass|pwd|pw)$/.test(last) && (isVariable || passwordKinds.test(previous))) return 'strong';
  return weakWord.test(last) ? 'weak' : undefined;
}

/** For the name of a mapping, list or section, such as `API_KEYS` or `[credentials]`, as well as of one value. */
export function secrecyOfGroup(name: string): Secrecy | undefined {
  if (/(?:credentials?|creds)$/i.test(name)) return 'strong';
  return secrecyOf(name) ?? secrecyOf(name.replace(/s$/i, ''));
}

/** Whether a name says that its value is a place, a label or a choice. */
export function isPlainName(name: string): boolean {
  const last = wordsOf(name).findLast((word) => !qualifier.test(word)) ?? '';
  return plainWords.has(last) || plainWords.has(last.replace(/s$/, ''));
}

/** Whether the name ends in "key", which holds a secret only when its value looks like one. */
export function isKeyName(name: string): boolean {
  return wordsOf(name).at(-1) === 'key';
}

/** Whether a value only repeats words of its name, as in `RESET_PASSWORD = "reset-password"`. */
export function repeatsName(value: string, name: string): boolean {
  const words = wordsOf(name);
  return /^[A-Za-z][A-Za-z_: -]*$/.test(value) && wordsOf(value).every((word) => words.includes(word));
}

/** Whether a value speaks of a secret, as a message or another variable does. */
export function mentionsSecret(value: string): boolean {
  if (/\d[A-Za-z]*\d/.test(value)) return false;
  return wordsOf(value).some((word) => weakWord.test(word) || /^(?:key|secret|pass(?:word|wd|phrase))$/.test(word));
}

/** How often a value changes between letters and digits, or to upper case. */
export function countChanges(value: string): number {
  return value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
}

/** Whether a value looks generated: long, unbroken, and changing often between letters and digits or cases. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=-]+$/.test(value) || value.startsWith('/')) return false;
  return /\d/.test(value) && countChanges(value) >= Math.min(value.length / 5, 12);
}

/** Whether a value has the make of a chosen or generated password, and not that of a name, a path or a version. */
export function looksLikePassword(value: string): boolean {
  if (looksRandom(value)) return true;
  if (value.length < 8 || /[\s/\\{}[\]<>|]|^[%$#^.]|@[\w.-]+\.[a-z]{2,}$|^\d{4}-\d\d/.test(value)) return false;
  return /[a-z]/.test(value) && /\d/.test(value) && /[A-Z!@#$%^&*]/.test(value);
}
