import * as vscode from 'vscode';
import { keyFromEnvironment } from '../../connection/api-key';
import { handedModelsVariable, type HandedModels } from '../../connection/handed-models';
import { chooseModels, openConnection } from '../../connection/model-connection';
import type { Connection, Ports } from '../../engine/api';
import type { ModelSettings } from '../../connection/model-settings';
import type { EditorProviderName, ProviderSettings } from '../../providers/names';
import { TracefixError } from '../../system/errors';
import { readModelSettings, readSetting } from '../settings';
import { PackChoice } from './pack';

export type ModelRole = 'model' | 'expert';
export type Server = Pick<ProviderSettings<EditorProviderName>, 'provider' | 'baseUrl'>;

/** The user's provider settings, and the keys that go with them. */
export class ModelConnection {
  private readonly packs = new PackChoice();
  private readonly keysUsed = new Set<string>();

  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** Null when no model is connected, or its settings are wrong. */
  get label(): string | null {
    try {
      const provider = readSetting('provider');
      if (provider === 'none') return null;
      const model = readSetting('model');
      return model ? `${model} (${provider})` : provider;
    } catch {
      return null;
    }
  }

  /** A pack can bring a provider of its own. */
  get isConnected(): boolean {
    return this.label !== null || Boolean(vscode.workspace.getConfiguration('tracefix').get('pack'));
  }

  get patienceMs(): number {
    return readSetting('modelTimeoutSeconds') * 1000;
  }

  /** The models, with the pack if one is set. Nothing is sent. */
  async open(): Promise<Connection & Pick<Ports, 'pack' | 'unusedPack'>> {
    const { settings, keyless, ...packPorts } = await this.packs.choose(readModelSettings());
    const keys = keyless ? {} : await this.keysFor(settings);
    const { createAnyModel } = await import('./create-model');
    return { ...openConnection(settings, keys, createAnyModel), ...packPorts };
  }

  /** The variable that gives the MCP server these models. Those of the editor itself are out of its reach. */
  async handOver(): Promise<Record<string, string>> {
    const { provider, expertProvider, ...others } = readModelSettings();
    const settings = {
      ...others,
      provider: provider === 'vscode' ? 'none' : provider,
      expertProvider: expertProvider === 'vscode' ? 'none' : expertProvider,
    } as const;
    const handed: HandedModels = { version: 1, settings, keys: await this.keysFor(settings) };
    return { [handedModelsVariable]: JSON.stringify(handed) };
  }

  /** The keys that have been read in this window, to be kept out of the log and the chat. */
  get knownKeys(): readonly string[] {
    return [...this.keysUsed];
  }

  async keyFor(server: Server, role: ModelRole, sharesServer = false): Promise<string | undefined> {
    const { provider, baseUrl } = server;
    if (provider === 'none' || provider === 'vscode') return undefined;
    const stored = await this.secrets.get(secretName(server));
    if (stored) this.keysUsed.add(stored);
    // An address left in the settings from another provider must not receive this one's key.
    const isOwnAddress = !baseUrl || (provider === 'azure' && /^https:\/\/[\w.-]+\.azure\.com(\/|$)/.test(baseUrl));
    const owner = isOwnAddress ? provider : 'compatible';
    return stored ?? keyFromEnvironment({ provider: owner, baseUrl }, role, sharesServer);
  }

  async storeKey(server: Server, key: string): Promise<void> {
    await this.secrets.store(secretName(server), key);
  }

  private async keysFor(settings: ModelSettings<EditorProviderName>): Promise<HandedModels['keys']> {
    const { model, expert, sharesServer } = chooseModels(settings);
    return {
      model: model && (await this.keyFor(model, 'model')),
      expert: expert && (await this.keyFor(expert, 'expert', sharesServer)),
    };
  }
}

export function isAboutKey(error: unknown): error is TracefixError {
  return error instanceof TracefixError && error.code === 'config-key';
}

/** A key is kept for one address, so a changed address never receives another server's key. */
function secretName({ provider, baseUrl }: Server): string {
  return `key.v1:${provider}:${baseUrl?.replace(/\/+$/, '') ?? ''}`;
}
