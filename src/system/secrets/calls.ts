// Secrets that only their place among a call's arguments gives away.
import { readLiterals, type Literal } from './formats/literals';
import { isPassword } from './values';
import { looksLikePassword, mentionsSecret, secrecyOf } from './names';
import { moved, type TextRange } from './ranges';

type ArgumentPosition = number | 'last';

const longestCall = 600;
const call = /(?<![\w$])([A-Za-z_$][\w$]{1,80})\((?=[^()]{0,300}(?:\([^()]{0,100}\)[^()]{0,100}){0,3}["'`])/g;
const userName = /(?:user|username|mail|login)$|^(?:admin|root)$|@/i;
const definition =
  /\b(?:def|function|func|fn) (\w{2,80})\(([^()]{1,400})\)|\b(\w{2,80}) = (?:async )?\(([^()]{1,400})\) =>/g;
// Where libraries take the secret, by the called name and its owner. A project's own functions say so by their parameters.
const secretPositions: readonly (readonly [RegExp, ArgumentPosition])[] = [
  [/(?:oracle\w*\.connect|jwt\.(?:sign|verify|encode|decode)|ldap\w*\.bind|\.createHmac)$/i, 1],
  [
    /\.(?:Sequelize|getConnection|connect|FTP(?:_TLS)?|PlainAuth|pg_connect|mysqli(?:_connect)?|PDO|create_(?:super)?user)$/,
    2,
  ],
  [/(?:redis\w*\.auth|bcrypt\.(?:hash|compare)\w*|\.(?:Fernet|hashpw|checkpw))$/i, 0],
  [/\.(?:do|try|perform|user)?_?(?:log_?[io]n|sign_?in|auth(?:enticate)?)_?(?:as|user|with\w*)?$/i, 1],
  [/(?:Auth|Credentials?|basic_auth|UserPassword|Authenticat(?:ion|or)(?:Token)?|simple_bind(?:_s)?)$/, 1],
  [/(?:\.(?:set|add|check|verify|change|hash|make)_?password|_pw_set)$/i, 'last'],
];
// As in `builder.password(…)`. A plain function of such a name more often looks one up.
const setter = /^(?:set|with)?_?(?:password|(?:api|secret|access)_?key|client_?secret|(?:access|auth)_?token)$/i;
// As in `login(page, user, password)`.
const context = /^(?:page|req|request|client|driver|browser|session|app|ctx|host|server|url)$/i;
const client = /[cC]lient$|^[A-Z][a-z]+$/;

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

/** `before` is the text in front of the called name. */
function knownPositions(name: string, before: string): ArgumentPosition[] | undefined {
  const owner = /\w{1,30}(?=\.$)/.exec(before)?.[0] ?? '';
  const listed = secretPositions.find(([pattern]) => pattern.test(`${owner}.${name}`));
  if (listed) return [listed[1]];
  return before.endsWith('.') && setter.test(name) ? ['last'] : undefined;
}

/** Elsewhere a value must look the part, and follow a user's name or go to something that connects. */
function isLikelyPassword({ value, position }: Literal, previous: string, name: string): boolean {
  if (secrecyOf(previous.replace(/^[#.]/, '')) === 'strong' && /^(?:fill|type)$/.test(name)) return true;
  const isMixed = /^[\w-]{8,}$/.test(value) && /[a-z]\d+[a-z]|[a-z]-?\d{3}/.test(value);
  if (/connect|^bind$/i.test(name)) return position > 0 && (isMixed || looksLikePassword(value));
  return looksLikePassword(value) && (userName.test(previous) || (position > 0 && client.test(name)));
}

export function findSecretArguments(text: string): TextRange[] {
  const defined = secretParameters(text);
  return [...text.matchAll(call)].flatMap(({ 0: head, 1: name = '', index }) => {
    const known: ArgumentPosition[] | undefined =
      defined.get(name) ?? knownPositions(name, text.slice(Math.max(0, index - 31), index));
    const from = index + head.length - 1;
    const rest = text.slice(from, from + longestCall);
    if (!known && !/,\s*b?["'`]/.test(rest.slice(0, 200))) return [];
    const given = readLiterals(rest, 'first').settings.filter(({ depth, keys }) => depth === 1 && keys.length === 0);
    if (known?.includes(1) && !defined.has(name) && context.test(given[0]?.value ?? '')) known.push(2);
    const secrets = given.filter((literal, place) => {
      const isLast = place === given.length - 1 && !(/ /.test(literal.value) && mentionsSecret(literal.value));
      const isInPlace = known?.some((position) => position === literal.position || (position === 'last' && isLast));
      return (
        isPassword(literal) && (isInPlace === true || isLikelyPassword(literal, given[place - 1]?.value ?? '', name))
      );
    });
    return moved(secrets, from);
  });
}
