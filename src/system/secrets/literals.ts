// Secrets with no name of their own: what holds them has one, or their place among a call's arguments tells.
import { readLines } from './formats/lines';
import { readLiterals, type Literal } from './formats/literals';
import { isNamedSecret, isPlace } from './judge';
import { isKeyName, looksLikePassword, looksRandom, mentionsSecret, secrecyOf, secrecyOfGroup } from './names';
import { isTemplate, type Span } from './shapes';

const longestLiteral = 20_000;
const longestCall = 600;
const nameHint = /pass|pw|secret|key|token|auth|cred|cookie|jwt|salt/i;
const maker = String.raw`(?:(?:new )?(?:Object\.freeze|dict|Map|Set|(?:List|Map|Set)\.of|Arrays\.asList)(?=\()|(?:map\[\w+\]|\[\])\w+|vec!)?`;
const container = new RegExp(
  String.raw`(?<![\w-])([\w-]{2,80})\\?["']?\]?(?::[\w.<>[\]|, ]{1,60}?(?= =))? {0,8}(?:=>|:?=|:)\s{0,40}${maker}(?=[[({])`,
  'g',
);
const block = /^( *)(?:([\w-]{2,80}): *([|>][+-]?)? *|\[([\w. -]{2,80})\] *)\r?\n/gm;
const labelledValue =
  /\b(?:name|key)["']? ?[:=] ?["']?([\w.-]{2,80})["']?,?\s{1,40}["']?value["']? ?[:=] ?(?:(["'])([^\r\n]{1,500}?)\2|([^\s"'][^\r\n]{0,500}))/dgi;
const call = /(?<![\w$])([A-Za-z_$][\w$]{1,80})\((?=[^()]{0,300}(?:\([^()]{0,100}\)[^()]{0,100}){0,3}["'`])/g;
const userName = /(?:user|username|mail|login)$|^(?:admin|root)$|@/i;
const definition =
  /\b(?:def|function|func|fn) (\w{2,80})\(([^()]{1,400})\)|\b(\w{2,80}) = (?:async )?\(([^()]{1,400})\) =>/g;
// Where libraries take the secret. A project's own functions say so by their parameters.
const secretPositions: readonly (readonly [RegExp, number])[] = [
  [/^(?:Sequelize|getConnection|connect|FTP(?:_TLS)?|PlainAuth|pg_connect|mysqli(?:_connect)?|PDO)$/, 2],
  [/^(?:log_?[io]n|sign_?in\w*|auth(?:enticate)?|simple_bind(?:_s)?|\w*Authenticat(?:ion|or)(?:Token)?)$/i, 1],
  [/(?:Auth|Credentials?|basic_auth|UserPassword)$|^createHmac$/, 1],
  [/^(?:set_?password|Fernet|hashpw)$/i, 0],
];

function isPassword({ value, isQuoted, isCode }: Literal): boolean {
  const isName = /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && mentionsSecret(value);
  return isQuoted && !isCode && value.length >= 2 && !isTemplate(value) && !isPlace(value) && !isName;
}

function moved(spans: readonly Span[], offset: number): Span[] {
  return spans.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
}

/** As in `API_KEYS = {"maps": "…"}`, `tokens: ['…']` and `auth=("kim", "…")`. */
function inContainers(text: string): Span[] {
  const spans: Span[] = [];
  let readTo = 0;
  for (const { 0: head, 1: name = '', index } of text.matchAll(container)) {
    if (index < readTo || !nameHint.test(name)) continue;
    if (!secrecyOfGroup(name) && !isKeyName(name.replace(/s$/i, ''))) continue;
    const from = index + head.length;
    const { settings, names, end } = readLiterals(text.slice(from, from + longestLiteral), 'first');
    readTo = from + end;
    const isLogin = /(?:auth|credentials?|creds)$/i.test(name) && text[from] !== '{' && names.length === 0;
    const secrets = settings.filter((literal) => {
      if (isLogin && literal.depth === 1 && literal.position === 1) return isPassword(literal);
      return (
        literal.isQuoted && !literal.isCode && isNamedSecret({ ...literal, keys: [name, ...literal.keys] }, 'code')
      );
    });
    const keys = moved(names, from).filter((key) => looksRandom(text.slice(key.start, key.end)));
    spans.push(...moved(secrets, from), ...keys);
  }
  return spans;
}

/** YAML or INI that was pasted or printed: the lines under `secrets:`, `private_key: |` or `[credentials]`. */
function inBlocks(text: string): Span[] {
  const spans: Span[] = [];
  let readTo = 0;
  for (const { 0: head, 1: indent = '', 2: key, 3: sign, 4: section = '', index } of text.matchAll(block)) {
    if (index < readTo || !secrecyOfGroup(key ?? section)) continue;
    const line =
      key === undefined
        ? String.raw`[\w.-]+ *[=:].*`
        : `${indent}(?: +${sign ? '' : String.raw`(?:- |[\w.-]+:)`}|- ).*`;
    const rest = text.slice(index + head.length, index + longestLiteral);
    const lines = head + new RegExp(String.raw`^(?:${line}(?:\r?\n|$))*`).exec(rest)?.[0];
    readTo = index + lines.length;
    spans.push(
      ...moved(
        readLines(lines).settings.filter((each) => isNamedSecret(each, 'settings')),
        index,
      ),
    );
  }
  return spans;
}

/** As in Kubernetes' `name: DB_PASSWORD` and `value: …`. */
function afterLabels(text: string): Span[] {
  return [...text.matchAll(labelledValue)].flatMap(({ 1: name = '', 3: quoted, 4: bare = '', indices }) => {
    const [start = 0, end = 0] = indices?.[3] ?? indices?.[4] ?? [];
    const isValue = quoted !== undefined || !/[,;()}]|^[\w$]+\./.test(bare);
    return isValue && isNamedSecret({ keys: [name], value: quoted ?? bare }, 'code') ? [{ start, end }] : [];
  });
}

/** For each function that the text defines, the positions of its secret-named parameters. */
function secretParameters(text: string): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const match of text.matchAll(definition)) {
    const names = (match[2] ?? match[4] ?? '')
      .replace(/\[[^[\]]*\]/g, '')
      .split(',')
      .map((part) => /\w+/.exec(part)?.[0] ?? '');
    const positions = names
      .filter((name) => name !== 'self' && name !== 'cls')
      .flatMap((name, position) => (secrecyOf(name) === 'strong' || /^p(?:wd?|ass)$/.test(name) ? [position] : []));
    if (positions.length > 0) found.set(match[1] ?? match[3] ?? '', positions);
  }
  return found;
}

function inCalls(text: string): Span[] {
  const defined = secretParameters(text);
  return [...text.matchAll(call)].flatMap(({ 0: head, 1: name = '', index }) => {
    const positions = defined.get(name) ?? secretPositions.find(([pattern]) => pattern.test(name))?.slice(1) ?? [];
    const from = index + head.length - 1;
    const rest = text.slice(from, from + longestCall);
    if (positions.length === 0 && !/(?:user|admin|root|mail|@|^\(\w+),?[^,]{0,40},\s*b?["'`]/i.test(rest.slice(0, 200)))
      return [];
    const given = readLiterals(rest, 'first').settings.filter(({ depth, keys }) => depth === 1 && keys.length === 0);
    const secrets = given.filter((literal, place) => {
      const isAfterUser = userName.test(given[place - 1]?.value ?? '');
      const isSigningKey = literal.position === 1 && /jwt\.$/i.test(text.slice(Math.max(0, index - 4), index));
      const isInPlace = isSigningKey || positions.includes(literal.position);
      return isPassword(literal) && (isInPlace || (isAfterUser && looksLikePassword(literal.value)));
    });
    return moved(secrets, from);
  });
}

export function findLiteralSecrets(text: string): Span[] {
  return [...inContainers(text), ...inBlocks(text), ...afterLabels(text), ...inCalls(text)];
}
