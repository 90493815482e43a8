import { readFileSync } from 'node:fs';
import path from 'node:path';
import { decode } from '../decode';
import { readEnvFile } from '../env-file';
import { statOf } from '../files';
import { shareThread } from '../share-thread';
import { percentDecoded } from '../text';
import { findSecrets } from './find';
import { formatOf, readLoosely, readSettings } from './formats';
import type { Named } from './formats/setting';
import { isNamedSecret, isPlace, isWithheld } from './values';
import { isLiteral, reachOf } from './known';
import { isKeyName, isPlainName, looksLikePassword, looksRandom, secrecyOf } from './names';
import { findShapedSecrets, isTemplate } from './shapes';
import { outsideSources, projectSources, type SecretSource, type EnvironmentVariables } from './sources';

export interface Learnt {
  /** To be hidden wherever they appear. */
  readonly secrets: string[];
  /** Settings that are not plainly harmless. They are hidden among runtime values, and stay in code. */
  readonly withheld: string[];
  /** The names of the project's files and settings, which are no secret even if a password is the same. */
  readonly words: ReadonlySet<string>;
}

interface Lesson extends Omit<Learnt, 'words'> {
  /** Keys and harmless values. */
  readonly words: string[];
}

const mostFiles = 300;
const largestFile = 256 * 1024;
// Every investigation reads these files, and the parsers are slow on large ones.
const largestParsed = 16 * 1024;
const mostBytes = 2 * 1024 * 1024;
const mostValuesPerFile = 500;
const envFile = /^(?:\.env(?:[.-].+)?|.+\.env|\.envrc|\.flaskenv|\.dev\.vars)$/;
const mayNameSecret =
  /pass(?!ed|ing|enger)|\bpwd?\b|secret|(?:api|private|access).?key|\bkeys\b|\bauth\b|token|login|cred(?!it)|:\/\/[^\s/]{0,300}@/i;
const settingSecret =
  /(?:pass(?:word|wd)?|pwd|secret|(?:api|secret|access|private)_?key|(?:api|auth|access)_?token|cred(?:ential)?)s?["']?\]?(?:: \w+)? ?[:=] ?(?:b?["'].{0,500}|[{[(][^}\])]{0,2000}.?)|^(?:export )?(?:const )?\w{0,30}(?:token|key) ?= ?["'].{0,500}|:\/\/[^\s/]{0,300}@\w/gim;
const longestSecretList = 50;
// Several redactors are made for one investigation, and a file is parsed again only when it has changed.
const lessons = new Map<string, { stamp: string; lesson: Promise<Lesson> }>();

/** The passwords and keys inside a value such as a URL. */
function partsOf(value: string): string[] {
  const parts = findShapedSecrets(value).map(({ start, end }) => value.slice(start, end));
  return [...parts, ...parts.map(percentDecoded)];
}

/** Kubernetes, npm and Docker keep a password, or `user:password`, in Base64. */
function withDecoded(value: string): string[] {
  const decoded = /^(?:[\w+/]{4})+(?:[\w+/]{2}==|[\w+/]{3}=)?$/.test(value)
    ? Buffer.from(value, 'base64').toString()
    : '';
  return /^[ -~]{6,}\n?$/.test(decoded) ? [value, decoded.slice(decoded.indexOf(':') + 1)] : [value];
}

function secretsOfVariables(variables: EnvironmentVariables): string[] {
  return Object.entries(variables).flatMap(([name, value]) => {
    if (!value || isTemplate(value)) return [];
    const named = secrecyOf(name) ?? (isKeyName(name) && value.length >= (/\d/.test(value) ? 8 : 16));
    const isSecret = named && !/^(?:OLD)?PWD$/.test(name) && !isPlace(value) && !value.includes('PRIVATE KEY-----');
    return [...(isSecret ? [value] : []), ...partsOf(value)];
  });
}

function lessonOf(settings: readonly Named[], kind: SecretSource['kind']): Lesson {
  const lesson: Lesson = { secrets: [], withheld: [], words: [] };
  for (const setting of settings) {
    const { keys, value } = setting;
    const parts = partsOf(value);
    const own = keys.at(-1) ?? '';
    const isOdd = kind !== 'data' && (looksRandom(value) || (!isPlainName(own) && looksLikePassword(value)));
    const isCompound = parts.length > 0 && /:\/\/|[;@]|PRIVATE KEY/.test(value);
    lesson.secrets.push(...parts);
    lesson.words.push(own);
    if (isCompound) continue;
    if (isOdd || isNamedSecret(setting, kind === 'data' ? 'code' : 'settings'))
      lesson.secrets.push(...withDecoded(value));
    else if (!isWithheld(setting)) lesson.words.push(value);
    else if (kind !== 'data') lesson.withheld.push(value);
  }
  return lesson;
}

/** A file that holds one secret, a list of them or logins, with no syntax but its lines. */
function settingsOfPlainFile(name: string, text: string): Named[] {
  const passwords = (values: readonly string[]): Named[] => values.map((value) => ({ keys: ['password'], value }));
  const captured = (pattern: RegExp): Named[] =>
    passwords([...text.matchAll(pattern)].map(([, first, second]) => (first ?? second ?? '').replace(/\\(.)/g, '$1')));
  if (/pgpass/.test(name)) return captured(/^(?!#)(?:(?:\\.|[^:\\\n])*:){4}(.+)/gm);
  if (/netrc/.test(name)) return captured(/(?<!\S)(?:password|account)\s+(?:"((?:\\.|[^"\\])*)"|(\S+))/g);
  if (text.includes('-----BEGIN')) return passwords(partsOf(text));
  if (/^\s*\{\s*"/.test(text)) return readLoosely('json', text).settings;
  const stem = name.replace(/\.txt$/, '');
  const line = text.trim();
  if (!line.includes('\n') && !/^\w*(?:pass\w*|key|token|secret) ?[=:]/i.test(line))
    return [line, line.replace(/^[\w.@-]+:(?!\/\/)/, '')].map((value) => ({ keys: [stem], value }));
  // In `kim:…` the key is a user's name, so it tells nothing of the value.
  return readLoosely('lines', text).settings.map(({ keys, value }) => ({
    keys: keys.length > 0 ? keys : [stem],
    value,
  }));
}

function learnFromEnvFile({ file, kind }: SecretSource): Lesson {
  const variables = readEnvFile(file);
  const lesson = lessonOf(
    Object.entries(variables).map(([key, value]) => ({ keys: [key], value })),
    kind,
  );
  return { ...lesson, secrets: [...lesson.secrets, ...secretsOfVariables(variables)] };
}

function withWholeName({ 0: found, index, input }: RegExpExecArray): string {
  return (/\w*$/.exec(input.slice(Math.max(0, index - 60), index))?.[0] ?? '') + found;
}

/** A word could be a name elsewhere in the code, so it is hidden only among values. */
function learnFromCode(text: string, kind: SecretSource['kind']): Lesson {
  // Of ordinary code, only the places that set a secret are worth their time.
  const read = kind === 'code' ? [...text.matchAll(settingSecret)].map(withWholeName).join('\n') : text;
  const literals = (read ? findSecrets(read) : []).filter((range) => isLiteral(read, range) || read[range.end] === '@');
  const found = literals.map(({ start, end }) => read.slice(start, end)).filter((value) => value.length >= 6);
  return { secrets: found.filter((value) => reachOf(value, true) === 'anywhere'), withheld: found, words: [] };
}

async function learnFrom(source: SecretSource): Promise<Lesson> {
  const { file, kind } = source;
  const name = path.basename(file);
  if (envFile.test(name)) return learnFromEnvFile(source);
  const text = decode(readFileSync(file));
  if (text.includes('\0') || (kind === 'data' && !mayNameSecret.test(text))) return lessonOf([], kind);
  const format = /pgpass|netrc/.test(name) ? undefined : formatOf(name);
  if (!format) return kind === 'secrets' ? lessonOfSecrets(settingsOfPlainFile(name, text)) : learnFromCode(text, kind);
  const isSmall = text.length <= largestParsed;
  const { settings } = isSmall ? await readSettings(format, text) : readLoosely(format, text);
  // An .npmrc or a .my.cnf has ordinary settings too. In `secrets.yaml` every value is one.
  if (kind === 'secrets' && /secret|credential|password|key|token/i.test(file.split(/[\\/]/).slice(-2).join()))
    return lessonOfSecrets(settings);
  // A small file that names a secret is taken for settings, unless it is a list of records.
  const isSettings = isSmall && format !== 'table' && (format !== 'json' || /^\s*\{/.test(text));
  return lessonOf(settings, kind === 'data' && isSettings ? 'settings' : kind);
}

/** A long file is a vocabulary or a word list, and its words count only by their own names and forms. */
function lessonOfSecrets(settings: readonly Named[]): Lesson {
  const isList = settings.length > longestSecretList;
  const named = ({ keys, value }: Named): Named => ({ keys: isList ? keys : ['secrets', ...keys], value });
  return lessonOf(settings.map(named), 'secrets');
}

/** Reads the sources in order, up to a fixed amount. One that is unreadable, too large or no plain file is passed over. */
async function learnFromAll(sources: readonly SecretSource[]): Promise<Lesson[]> {
  const all: Lesson[] = [];
  let bytes = 0;
  for (const source of sources.slice(0, mostFiles)) {
    await shareThread();
    const stats = statOf(source.file);
    if (!stats?.isFile() || stats.size > Math.min(largestFile, mostBytes - bytes)) continue;
    bytes += stats.size;
    const stamp = `${source.kind} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const earlier = lessons.get(source.file);
    const lesson = earlier?.stamp === stamp ? earlier.lesson : learnFrom(source).catch(() => lessonOf([], 'data'));
    lessons.set(source.file, { stamp, lesson });
    all.push(await lesson);
  }
  return all;
}

/** The secret values of the given variables, of the files that they lead to, and of a project's files. */
export async function learnSecrets(root: string | undefined, variables: EnvironmentVariables): Promise<Learnt> {
  const { sources, names } = root === undefined ? { sources: [], names: [] } : await projectSources(root);
  const all = await learnFromAll([...outsideSources(variables, root), ...sources]);
  const found = all.flatMap(({ secrets }) => secrets.slice(0, mostValuesPerFile));
  // A password such as `shop` is also the name of the project, its package and its database.
  const words = new Set([...names, ...all.flatMap((lesson) => lesson.words)]);
  const isWord = (value: string): boolean => words.has(value) && /^[a-z_-]+$/i.test(value);
  return {
    secrets: [...secretsOfVariables(variables), ...found.filter((value) => !isWord(value))],
    withheld: [...all.flatMap(({ withheld }) => withheld.slice(0, mostValuesPerFile)), ...found.filter(isWord)],
    words,
  };
}
