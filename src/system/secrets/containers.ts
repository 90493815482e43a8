// Secrets with no name of their own: what holds them has one.
import { readLines } from './formats/lines';
import { readLiterals, type Literal } from './formats/literals';
import { isNamedSecret, isPassword } from './values';
import { isKeyName, looksLikePassword, looksRandom, secrecyOf, secrecyOfGroup } from './names';
import { moved, type TextRange } from './ranges';

const longestLiteral = 20_000;
const nameHint = /pass|pw|secret|key|token|auth|cred|cookie|jwt|salt|user|account|login/i;
const people = /(?:users|accounts|logins)$/i;
const maker = String.raw`(?:(?:new )?(?:Object\.freeze|dict|Map|Set|(?:List|Map|Set)\.of|Arrays\.asList)(?=\()|(?:map\[\w+\]|\[\])\w+|vec!)?`;
const container = new RegExp(
  String.raw`(?<![\w-])([\w-]{2,80})\\?["']?\]?(?::[\w.<>[\]|, ]{1,60}?(?= =))? {0,8}(?:=>|:?=|:)\s{0,40}${maker}(?=[[({])`,
  'g',
);
const block = /^( *)(?:([\w-]{2,80}): *([|>][+-]?)? *|\[([\w. -]{2,80})\] *)\r?\n/gm;
const labelledValue =
  /\b(?:name|key)["']? ?[:=] ?["']?([\w.-]{2,80})["']?,?\s{1,40}["']?value["']? ?[:=] ?(?:(["'])([^\r\n]{1,500}?)\2|([^\s"'][^\r\n]{0,500}))/dgi;
const tuple = /^[ \t]*(\w{1,60}(?:, \w{1,60}){1,8}) = (?=.{0,300}["'])(.{1,400})/gm;

/** As in `API_KEYS = {"maps": "…"}`, `tokens: ['…']` and `auth=("kim", "…")`. */
function inContainers(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  let readTo = 0;
  for (const { 0: head, 1: name = '', index } of text.matchAll(container)) {
    if (index < readTo || !nameHint.test(name)) continue;
    if (!secrecyOfGroup(name) && !people.test(name) && !isKeyName(name.replace(/s$/i, ''))) continue;
    const from = index + head.length;
    const { settings, names, end } = readLiterals(text.slice(from, from + longestLiteral), 'first');
    readTo = from + end;
    const isLogin = /(?:auth|credentials?|creds)$/i.test(name) && text[from] !== '{' && names.length === 0;
    const secrets = settings.filter((literal) => {
      if (people.test(name)) return isPassword(literal) && looksLikePassword(literal.value) && literal.depth === 1;
      if (isLogin && literal.depth === 1 && literal.position === 1) return isPassword(literal);
      return (
        literal.isQuoted && !literal.isCode && isNamedSecret({ ...literal, keys: [name, ...literal.keys] }, 'code')
      );
    });
    const keys = moved(names, from).filter((key) => looksRandom(text.slice(key.start, key.end)));
    ranges.push(...moved(secrets, from), ...keys);
  }
  return ranges;
}

/** YAML or INI that was pasted or printed: the lines under `secrets:`, `private_key: |` or `[credentials]`. */
function inBlocks(text: string): TextRange[] {
  const ranges: TextRange[] = [];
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
    const secrets = readLines(lines).settings.filter((each) => isNamedSecret(each, 'settings'));
    ranges.push(...moved(secrets, index));
  }
  return ranges;
}

/** As in Kubernetes' `name: DB_PASSWORD` and `value: …`. */
function afterLabels(text: string): TextRange[] {
  return [...text.matchAll(labelledValue)].flatMap(({ 1: name = '', 3: quoted, 4: bare = '', indices }) => {
    const [start = 0, end = 0] = indices?.[3] ?? indices?.[4] ?? [];
    const isValue = quoted !== undefined || !/[,;()}]|^[\w$]+\./.test(bare);
    return isValue && isNamedSecret({ keys: [name], value: quoted ?? bare }, 'code') ? [{ start, end }] : [];
  });
}

/** As in `USER, PASSWORD = "kim", "…"`. */
function inTuples(text: string): TextRange[] {
  return [...text.matchAll(tuple)].flatMap(({ 0: line, 1: names = '', 2: values = '', index }) => {
    const isSecret = (literal: Literal): boolean =>
      secrecyOf(names.split(', ')[literal.position] ?? '') === 'strong' && isPassword(literal);
    return moved(readLiterals(values).settings.filter(isSecret), index + line.length - values.length);
  });
}

export function findContainedSecrets(text: string): TextRange[] {
  return [...inContainers(text), ...inBlocks(text), ...afterLabels(text), ...inTuples(text)];
}
