// What the names above a value, and its own form, say of it.
import type { Literal } from './formats/literals';
import type { Named } from './formats/setting';
import { isKeyName, isPlainName, looksLikePassword, looksRandom, mentionsSecret, repeatsName } from './names';
import { secrecyOf, secrecyOfGroup, type Secrecy } from './names';
import { isTemplate } from './shapes';

const empty = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|~|\W?)$/i;
const place =
  /^(?:~|\.{0,2})\/[\w./ -]*$|^[A-Z]:\\|^[\w./-]+\.(?:json|ya?ml|toml|txt|csv|pem|key|crt|log|db|html|py|js)$/;
const address = /^[a-z][\w+:]*:\/\/[\w./:{}$-]*$/i;
// A number or an amount that is too short to be a code, a decimal, a version, a date or a time.
const figure =
  /^[^\w\s]?\d{1,5}(?:[.,:]\d+){0,3}(?: ?[a-zA-Z%]{1,3})?$|^\d+\.\d+$|^\d{1,4}[-/]\d\d?[-/]\d{1,4}(?:[T ][\d:.+Z-]+)?$|^\d{1,3}0{3,}$/;
// In settings, unlike in code, these are not used for anything else.
const shortName = /(?:^|[^a-z])(?:pass|pwd?|pin|passcode)$/i;

/** Whether a value is a path, or a URL with no login or query, and holds nothing generated. */
export function isPlace(value: string): boolean {
  const isPath = place.test(value) && !looksRandom(value.slice(1));
  return isPath || (address.test(value) && !value.split(/[/:.]/).some(looksRandom));
}

function secrecyAbove(keys: readonly string[]): Secrecy | undefined {
  const all = keys.map((key) => secrecyOfGroup(key));
  return all.includes('strong') ? 'strong' : all.find(Boolean);
}

function isNoSecret({ keys, value }: Named): boolean {
  const own = keys.at(-1) ?? '';
  const isMessage = /^\p{Lu}\p{Ll}* /u.test(value) && mentionsSecret(value);
  const isVariableName = /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && (mentionsSecret(value) || !secrecyOf(own));
  if (empty.test(value) || isTemplate(value) || isPlace(value) || isMessage || isVariableName) return true;
  return repeatsName(value, keys.join(' ')) || (isPlainName(own) && !looksRandom(value));
}

/** Whether a value is a secret by its own name or by that of what holds it. */
export function isNamedSecret({ keys, value }: Named, where: 'settings' | 'code'): boolean {
  const own = keys.at(-1) ?? '';
  if (isNoSecret({ keys, value })) return false;
  if (secrecyOf(own) === 'strong' || isShortName(keys, where)) return true;
  const secrecy = secrecyAbove(keys) ?? (isKeyName(own.replace(/s$/i, '')) ? 'key' : undefined);
  if (secrecy === undefined || figure.test(value)) return false;
  return secrecy === 'strong' ? value.length >= 4 : isTokenLike(value, secrecy === 'key' || where === 'code');
}

function isShortName(keys: readonly string[], where: 'settings' | 'code'): boolean {
  return shortName.test(keys.at(-1) ?? '') && (where === 'settings' || secrecyAbove(keys.slice(0, -1)) !== undefined);
}

/** Under a name such as `tokens` or `auth` there are also the words of a grammar and the choices of a library. */
function isTokenLike(value: string, isDoubtful: boolean): boolean {
  if (looksLikePassword(value)) return true;
  if (value.length < 8 || !/^[\w.+/=:-]+$/.test(value) || !/[a-z]/.test(value)) return false;
  const isIdentifier = /^[a-z]+(?:[A-Z_][a-z]+)+$/.test(value);
  return !isDoubtful || /\d.*[a-z].*\d|\d{3}|[a-z]\d+[a-z]/i.test(value) || (value.length >= 20 && !isIdentifier);
}

/** Whether a value can be shown whatever it is for. Nearly any other could be a password. */
export function isHarmless({ keys, value }: Named): boolean {
  if (empty.test(value) || isTemplate(value)) return true;
  const own = keys.at(-1) ?? '';
  if (secrecyOfGroup(own) === 'strong' || shortName.test(own)) return false;
  if (isPlace(value)) return true;
  if (secrecyAbove(keys) === 'strong') return isPlainName(own) && (figure.test(value) || /^[a-z]{1,7}$/.test(value));
  if (figure.test(value) || value.length <= 5) return true;
  // The label of a `name` and `value` pair is a key.
  if (/^(?:parameter)?key$/i.test(own) && /^[A-Za-z_.:]+$/.test(value) && /[_.:]|^[A-Z]/.test(value)) return true;
  return isPlainName(own) && !/:\/\/|[;=]/.test(value) && !value.split(/\s/).some(looksLikePassword);
}

/** Whether a setting is hidden among runtime values too. A short one would match by chance. */
export function isWithheld(setting: Named): boolean {
  return setting.value.length >= 6 && !isPlainName(setting.keys.at(-1) ?? '') && !isHarmless(setting);
}

/** Whether a literal that stands where a password belongs is one. */
export function isPassword({ value, isQuoted, isCode }: Literal): boolean {
  const isName = /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && mentionsSecret(value);
  return isQuoted && !isCode && value.length >= 2 && !isTemplate(value) && !isPlace(value) && !isName;
}
