import * as vscode from 'vscode';
import type { EditorProviderName, ProviderSettings } from '../../providers/names';
import { describeTraits, tryModel } from '../../providers/offer';
import { presets } from '../../providers/presets';
import { forEditor } from '../../system/advice';
import { describeError } from '../../system/errors';
import { writeUserSetting } from '../settings';
import { isAboutKey, type ModelConnection, type ModelRole } from './connection';
import { createAnyModel } from './create-model';
import { pickModelName } from './pick-name';
import { pickServer } from './pick-server';
import { withCancel, defuseLinks } from './progress';

type Settings = ProviderSettings<EditorProviderName>;

const roles = {
  model: {
    title: 'Connect a model',
    provider: 'provider',
    baseUrl: 'baseUrl',
    model: 'model',
    price: 'price',
    context: 'contextTokens',
  },
  expert: {
    title: 'Connect an expert model',
    provider: 'expertProvider',
    baseUrl: 'expertBaseUrl',
    model: 'expertModel',
    price: 'expertPrice',
    context: 'expertContextTokens',
  },
} as const;

/**
 * Asks for provider, address, key and model, and tests them. Nothing is saved unless every step is answered.
 * Gives whether a model was saved.
 */
export async function pickModel(connection: ModelConnection, role: ModelRole = 'model'): Promise<boolean> {
  const { title } = roles[role];
  const server = await pickServer(role, title);
  if (!server) return false;
  const { provider } = server;
  if (provider === 'none') return writeUserSetting(roles[role].provider, provider).then(() => false);

  const knownKey = await connection.keyFor(server, role);
  let typedKey =
    provider === 'ollama' || provider === 'vscode' ? '' : await askKey(title, provider, knownKey !== undefined);
  let model: string | undefined;
  while (typedKey !== undefined) {
    const keyed = { ...server, apiKey: typedKey || knownKey };
    try {
      model ??= await pickModelName(keyed, title);
      if (!model || !(await test({ ...keyed, model }))) return false;
    } catch (error) {
      if (!isAboutKey(error)) throw error;
      typedKey = await askSecret(
        title,
        defuseLinks(`${error.message} Type the API key again.`),
        'This server needs a key.',
      );
      continue;
    }
    if (typedKey) await connection.storeKey(server, typedKey);
    await save(role, { ...server, model });
    return true;
  }
  return false;
}

function askKey(title: string, provider: EditorProviderName, hasOne: boolean): Promise<string | undefined> {
  const prompt = "The API key, kept in the editor's secret storage.";
  if (!hasOne && presets[provider].isHosted) return askSecret(title, prompt, `${presets[provider].title} needs a key.`);
  return askSecret(
    title,
    `${prompt} Leave it empty ${hasOne ? 'to keep the current one' : 'if the server needs none'}.`,
  );
}

/** With `ifEmpty`, an empty answer is refused in those words. */
async function askSecret(title: string, prompt: string, ifEmpty?: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : ifEmpty);
  const options = { title, prompt, validateInput, password: true, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options))?.trim();
}

/**
 * Whether to save. A refused key is thrown, since no second try can fix it. For the editor's models, this request is
 * the one that asks for the user's consent.
 */
async function test(settings: Settings): Promise<boolean> {
  try {
    const offer = await withCancel(`Testing ${settings.model}`, async (signal) => {
      const model = createAnyModel(settings);
      if (!model) return undefined;
      await tryModel(model, signal);
      return describeTraits(await model.traits(signal));
    });
    if (offer) void vscode.window.showInformationMessage(defuseLinks(`Connected to ${settings.model}: ${offer}.`));
    return offer !== undefined;
  } catch (error) {
    if (isAboutKey(error)) throw error;
    const answer = await vscode.window.showWarningMessage(
      defuseLinks(forEditor(describeError(error))),
      'Try Again',
      'Save Anyway',
    );
    return answer === 'Try Again' ? test(settings) : answer === 'Save Anyway';
  }
}

async function save(role: ModelRole, { provider, baseUrl = '', model = '' }: Settings): Promise<void> {
  const names = roles[role];
  // A price and a context size belong to the model that they were given for.
  if (vscode.workspace.getConfiguration('tracefix').get(names.model) !== model)
    for (const name of [names.price, names.context]) await writeUserSetting(name, undefined);
  await writeUserSetting(names.baseUrl, baseUrl);
  await writeUserSetting(names.model, model);
  await writeUserSetting(names.provider, provider);
}
