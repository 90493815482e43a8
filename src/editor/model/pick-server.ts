import * as vscode from 'vscode';
import { withEnvironment } from '../../connection/model-connection';
import type { EditorProviderName } from '../../providers/names';
import { presets } from '../../providers/presets';
import { readSetting } from '../settings';
import type { ModelRole, Server } from './connection';
import { createAnyModel } from './create-model';

interface ServerItem extends vscode.QuickPickItem {
  readonly server?: Server;
  /** What to offer as the address. Absent when none is asked for. */
  readonly address?: string;
}

const searchMs = 3000;
const separator = (label: string): ServerItem => ({ label, kind: vscode.QuickPickItemKind.Separator });
const preset = (provider: EditorProviderName, description: string, address?: string): ServerItem => ({
  label: presets[provider].title,
  description,
  server: { provider },
  address,
});

/** Offers what it finds on this machine and in the editor, then every other provider. */
export async function pickServer(role: ModelRole, title: string): Promise<Server | undefined> {
  const choice = await vscode.window.showQuickPick(choices(role), {
    title,
    placeHolder: 'Where does the model run?',
    ignoreFocusOut: true,
  });
  if (!choice?.server || choice.address === undefined) return choice?.server;
  const validateInput = (text: string): string | undefined =>
    /^https?:\/\//.test(text.trim()) && URL.canParse(text.trim())
      ? undefined
      : 'Give an address that starts with http:// or https://';
  const { provider } = choice.server;
  const placeHolder = provider === 'azure' ? 'https://RESOURCE.openai.azure.com' : undefined;
  const prompt = "The server's address";
  const address = await vscode.window.showInputBox({
    title,
    prompt,
    placeHolder,
    value: configuredAddress(provider, role) ?? choice.address,
    validateInput,
    ignoreFocusOut: true,
  });
  return address === undefined ? undefined : { provider, baseUrl: address.trim() };
}

async function choices(role: ModelRole): Promise<ServerItem[]> {
  const ollama: Server = { provider: 'ollama', baseUrl: configuredAddress('ollama', role) };
  const [inOllama, inEditor] = await Promise.all([search(ollama), search({ provider: 'vscode' })]);
  const address = withEnvironment(ollama).baseUrl ?? presets.ollama.url;
  const found = [
    ...(inOllama ? [{ ...preset('ollama', `${inOllama} at ${address}`), server: ollama }] : []),
    ...(inEditor ? [preset('vscode', `${inEditor}, with no key`)] : []),
  ];
  return [
    ...(found.length > 0 ? [separator('Found'), ...found] : []),
    separator('Your own server'),
    inOllama
      ? { ...preset('ollama', '', ''), label: 'Ollama at another address' }
      : preset('ollama', `Not found at ${address}`, address),
    ...(['lmstudio', 'llamacpp', 'vllm'] as const).map((provider) => preset(provider, '', presets[provider].url)),
    preset('compatible', 'Any other server with an OpenAI-style API', ''),
    separator('With an API key'),
    ...(['openai', 'anthropic', 'gemini', 'deepseek', 'openrouter'] as const).map((provider) => preset(provider, '')),
    preset('azure', '', ''),
    separator(''),
    role === 'model'
      ? preset('none', 'Built-in rules only')
      : { ...preset('none', 'No second opinion'), label: 'No expert' },
  ];
}

/** The address that the settings give this provider. */
function configuredAddress(provider: EditorProviderName, role: ModelRole): string | undefined {
  try {
    const expert = role === 'expert' && readSetting('expertProvider') === provider && readSetting('expertBaseUrl');
    return expert || (readSetting('provider') === provider && readSetting('baseUrl')) || undefined;
  } catch {
    // This picker is one way to correct a wrong setting.
    return undefined;
  }
}

/** How many models a server has, in words. It is sent no key, as the user has not chosen it yet. */
async function search(server: Server): Promise<string | undefined> {
  try {
    const { length } = (await createAnyModel(server)?.models(AbortSignal.timeout(searchMs))) ?? [];
    return length === 0 ? 'No models yet' : `${length} ${length === 1 ? 'model' : 'models'}`;
  } catch {
    return undefined;
  }
}
