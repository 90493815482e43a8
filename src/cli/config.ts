import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { type ModelSettings, modelSettingShapes } from '../engine/model-settings';
import { describeError, systemErrorCode, TracefixError } from '../system/errors';

const version = 1;
const largestBytes = 1024 * 1024;
const settingsShape = z.strictObject(modelSettingShapes).partial();

/** The user's own file. A relative folder is ignored: it would let a repository choose where its code is sent. */
export function configPath(): string {
  const { TRACEFIX_CONFIG_DIR, XDG_CONFIG_HOME, APPDATA } = process.env;
  const absolute = (folder: string | undefined): string | undefined =>
    folder && path.isAbsolute(folder) ? folder : undefined;
  const base = absolute(XDG_CONFIG_HOME) ?? absolute(APPDATA) ?? path.join(homedir(), '.config');
  return path.join(absolute(TRACEFIX_CONFIG_DIR) ?? path.join(base, 'tracefix'), 'config.toml');
}

/** Undefined when there is no file. Errors quote none of its values, as one may be a key in the wrong place. */
export async function readConfig(file = configPath()): Promise<ModelSettings | undefined> {
  const text = await readText(file);
  if (text === undefined) return undefined;
  const table = await parseToml(file, text);
  if (Object.keys(table).length === 0) return {};
  const { version: given, ...settings } = table;
  if (typeof given === 'number' && Number.isInteger(given) && given > version) {
    throw wrong(file, `has version ${given}, which is newer than this Tracefix reads`, 'Update Tracefix.');
  }
  if (given !== version) throw wrong(file, 'names no known version', `Make its first line: version = ${version}`);
  const parsed = settingsShape.safeParse(settings);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue?.code === 'unrecognized_keys' && issue.path.length === 0) throw unknownSetting(file, issue.keys[0] ?? '');
  throw wrong(file, `has a wrong value for ${issue?.path.join('.')}`, `${issue?.message}.`);
}

/** Flags win. What the file says of one provider or model is never applied to another that a flag chose. */
export function withConfig(flags: ModelSettings, config: ModelSettings = {}): ModelSettings {
  const changes = (...names: (keyof ModelSettings)[]): boolean =>
    names.some((name) => flags[name] !== undefined && config[name] !== undefined && flags[name] !== config[name]);
  const stale: (keyof ModelSettings)[] = [];
  if (changes('provider')) stale.push('baseUrl', 'model', 'effort', 'temperature');
  if (changes('provider', 'model')) stale.push('price');
  const expertServer = ({ expertProvider }: ModelSettings, provider: unknown): unknown => expertProvider ?? provider;
  const expertMoves =
    expertServer({ ...config, ...flags }, flags.provider ?? config.provider) !== expertServer(config, config.provider);
  if (expertMoves) stale.push('expertBaseUrl', 'expertModel', 'expertEffort');
  if (expertMoves || changes('expertModel')) stale.push('expertPrice');
  const kept = Object.entries(config).filter(([name]) => !stale.includes(name as keyof ModelSettings));
  return { ...Object.fromEntries(kept), ...flags };
}

function wrong(file: string, fault: string, nextStep: string): TracefixError {
  return new TracefixError('config-file', `The config file ${file} ${fault}.`, nextStep);
}

async function readText(file: string): Promise<string | undefined> {
  let bytes: Buffer | undefined;
  try {
    const stats = await stat(file);
    if (stats.isFile() && stats.size <= largestBytes) bytes = await readFile(file);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemErrorCode(error) ?? '')) return undefined;
    throw wrong(file, `cannot be read (${systemErrorCode(error) ?? describeError(error)})`, 'Check its permissions.');
  }
  const { byteOrderMark, decodeText } = await import('../patch/encoding');
  const text = bytes && decodeText(bytes)?.text;
  if (text === undefined) throw wrong(file, 'is not a text file of at most 1 MiB', 'Replace it, or delete it.');
  return text.replace(byteOrderMark, '');
}

async function parseToml(file: string, text: string): Promise<Record<string, unknown>> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message
      .split('\n', 1)
      .join('')
      .replace(/^Invalid TOML document: /, '');
    throw wrong(
      file,
      `is not valid TOML at line ${error.line}: ${cause}`,
      'Write one setting a line, with text in quotes: provider = "ollama"',
    );
  }
}

function unknownSetting(file: string, name: string): TracefixError {
  const names = Object.keys(modelSettingShapes);
  const letters = (word: string): string => word.toLowerCase().replace(/[^a-z]/g, '');
  const meant = names.find((known) => letters(name) !== '' && letters(known).startsWith(letters(name)));
  const nextStep = /key|secret|password/i.test(name)
    ? "Keys don't belong in it: set the provider's variable, such as OPENAI_API_KEY."
    : meant
      ? `Did you mean ${meant}?`
      : `The settings are ${names.join(', ')}.`;
  return wrong(file, `has no setting named "${name.slice(0, 40)}"`, nextStep);
}
