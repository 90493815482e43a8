import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { ModelSettings } from '../connection/model-settings';
import { decode } from '../system/decode';
import { describeError, systemErrorCode } from '../system/errors';
import { wrongConfig } from './config-error';

const largestBytes = 1024 * 1024;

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
  return text === undefined ? undefined : (await import('./config-text')).parseConfig(file, text);
}

/** Flags win. What the file says of one provider or model is never applied to another that a flag chose. */
export function withConfig(flags: ModelSettings, config: ModelSettings = {}): ModelSettings {
  const changes = (...names: (keyof ModelSettings)[]): boolean =>
    names.some((name) => flags[name] !== undefined && config[name] !== undefined && flags[name] !== config[name]);
  const stale: (keyof ModelSettings)[] = [];
  if (changes('provider')) stale.push('baseUrl', 'model', 'effort', 'temperature');
  if (changes('provider', 'model')) stale.push('price', 'contextTokens');
  const expertServer = ({ expertProvider }: ModelSettings, provider: unknown): unknown => expertProvider ?? provider;
  const expertMoves =
    expertServer({ ...config, ...flags }, flags.provider ?? config.provider) !== expertServer(config, config.provider);
  if (expertMoves) stale.push('expertBaseUrl', 'expertModel', 'expertEffort');
  if (expertMoves || changes('expertModel')) stale.push('expertPrice', 'expertContextTokens');
  const kept = Object.entries(config).filter(([name]) => !stale.includes(name as keyof ModelSettings));
  return { ...Object.fromEntries(kept), ...flags };
}

async function readText(file: string): Promise<string | undefined> {
  let bytes: Buffer | undefined;
  try {
    const stats = await stat(file);
    if (stats.isFile() && stats.size <= largestBytes) bytes = await readFile(file);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemErrorCode(error) ?? '')) return undefined;
    throw wrongConfig(
      file,
      `cannot be read (${systemErrorCode(error) ?? describeError(error)})`,
      'Check its permissions.',
    );
  }
  const text = bytes && decode(bytes);
  if (text !== undefined && !text.includes('\0')) return text;
  throw wrongConfig(file, 'is not a text file of at most 1 MiB', 'Save it as UTF-8, or delete it.');
}
