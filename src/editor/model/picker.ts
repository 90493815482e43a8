import * as vscode from 'vscode';
import type { ProviderSettings } from '../../providers';
import type { ProviderName } from '../../providers/names';
import { describeError } from '../../system/errors';
import { loadEngine } from '../load-engine';
import { writeUserSetting } from '../settings';
import type { ModelConnection } from './connection';

interface ProviderChoice extends vscode.QuickPickItem {
  readonly provider: ProviderName;
  /** What to offer as the address. Absent when none is asked for. */
  readonly address?: string;
  readonly asksForKey?: boolean;
}

const title = 'Connect a model';
const listingMs = 15_000;
const choices: readonly ProviderChoice[] = [
  {
    provider: 'ollama',
    label: 'Ollama',
    description: 'A model on your own machine',
    address: 'http://127.0.0.1:11434',
  },
  { provider: 'openai', label: 'OpenAI', description: 'Needs an API key', asksForKey: true },
  {
    provider: 'compatible',
    label: 'OpenAI-compatible server',
    description: 'LM Studio, llama.cpp, vLLM, OpenRouter',
    address: '',
    asksForKey: true,
  },
  { provider: 'none', label: 'No model', description: 'Built-in rules only' },
];

/** Asks for provider, address, key and model. Nothing is saved unless every step is answered. */
export async function pickModel(connection: ModelConnection): Promise<void> {
  const choice = await vscode.window.showQuickPick(choices, {
    title,
    placeHolder: 'Where does the model run?',
    ignoreFocusOut: true,
  });
  if (!choice) return;
  const { provider } = choice;
  if (provider === 'none') return writeUserSetting('provider', provider);

  const address = choice.address === undefined ? '' : await askAddress(choice.address);
  if (address === undefined) return;
  const baseUrl = address.trim() || undefined;
  const knownKey = await connection.keyFor(provider, baseUrl);
  const typedKey = choice.asksForKey ? (await askKey(knownKey !== undefined))?.trim() : '';
  if (typedKey === undefined) return;
  const model = await askModel({ provider, baseUrl, apiKey: typedKey || knownKey });
  if (!model) return;

  if (typedKey) await connection.storeKey(provider, baseUrl, typedKey);
  await writeUserSetting('baseUrl', baseUrl ?? '');
  await writeUserSetting('model', model);
  await writeUserSetting('provider', provider);
}

function askAddress(value: string): Thenable<string | undefined> {
  const validateInput = (text: string): string | undefined =>
    /^https?:\/\//.test(text.trim()) && URL.canParse(text.trim())
      ? undefined
      : 'Give an address that starts with http:// or https://';
  return vscode.window.showInputBox({
    title,
    prompt: "The server's address",
    value,
    validateInput,
    ignoreFocusOut: true,
  });
}

function askKey(hasOne: boolean): Thenable<string | undefined> {
  const prompt = `The API key, kept in the editor's secret storage. Leave it empty ${hasOne ? 'to keep the current one' : 'if the server needs none'}.`;
  return vscode.window.showInputBox({ title, prompt, password: true, ignoreFocusOut: true });
}

async function askModel(settings: ProviderSettings): Promise<string | undefined> {
  let prompt = "The server lists no model. Type the model's name.";
  try {
    const names = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Listing models' },
      async () => (await loadEngine()).listModels(settings, AbortSignal.timeout(listingMs)),
    );
    if (names.length > 0)
      return await vscode.window.showQuickPick(names, { title, placeHolder: 'Which model?', ignoreFocusOut: true });
  } catch (error) {
    prompt = `${describeError(error)} To save this connection anyway, type the model's name.`;
  }
  // The prompt would turn [text](command:…) from a server's message into a live link.
  return (
    await vscode.window.showInputBox({ title, prompt: prompt.replaceAll('](', '] ('), ignoreFocusOut: true })
  )?.trim();
}
