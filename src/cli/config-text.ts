import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { type ModelSettings, modelSettingShapes } from '../connection/model-settings';
import type { TracefixError } from '../system/errors';
import { wrongConfig } from './config-error';

const version = 1;
const settingsShape = z.strictObject(modelSettingShapes).partial();

export function parseConfig(file: string, text: string): ModelSettings {
  const table = parseToml(file, text);
  if (Object.keys(table).length === 0) return {};
  const { version: given, ...settings } = table;
  if (typeof given === 'number' && Number.isInteger(given) && given > version) {
    throw wrongConfig(file, `has version ${given}, which is newer than this Tracefix reads`, 'Update Tracefix.');
  }
  if (given !== version) throw wrongConfig(file, 'names no known version', `Make its first line: version = ${version}`);
  const parsed = settingsShape.safeParse(settings);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue?.code === 'unrecognized_keys' && issue.path.length === 0) throw unknownSetting(file, issue.keys[0] ?? '');
  throw wrongConfig(file, `has a wrong value for ${issue?.path.join('.')}`, `${issue?.message}.`);
}

function parseToml(file: string, text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message
      .split('\n', 1)
      .join('')
      .replace(/^Invalid TOML document: /, '');
    throw wrongConfig(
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
  return wrongConfig(file, `has no setting named "${name.slice(0, 40)}"`, nextStep);
}
