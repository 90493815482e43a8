import type * as vscode from 'vscode';
import { keyFromEnvironment } from '../../engine/api-key';
import type { ProviderSettings } from '../../providers';
import type { Model } from '../../providers/model';
import type { ProviderName } from '../../providers/names';
import type { Engine } from '../load-engine';
import { readSetting } from '../settings';

/** The user's provider settings, and the keys that go with them. */
export class ModelConnection {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** Null when no model is connected, or its settings are wrong. */
  get label(): string | null {
    try {
      const provider = readSetting('provider');
      return provider === 'none' ? null : [readSetting('model'), `(${provider})`].join(' ').trim();
    } catch {
      return null;
    }
  }

  async open(engine: Engine): Promise<{ model: Model | null; secrets: string[] }> {
    const provider = readSetting('provider');
    const baseUrl = readSetting('baseUrl') || undefined;
    const apiKey = await this.keyFor(provider, baseUrl);
    const stallMs = readSetting('modelTimeoutSeconds') * 1000;
    const settings: ProviderSettings = { provider, baseUrl, model: readSetting('model') || undefined, apiKey, stallMs };
    return { model: engine.createModel(settings), secrets: apiKey ? [apiKey] : [] };
  }

  async keyFor(provider: ProviderName, baseUrl: string | undefined): Promise<string | undefined> {
    if (provider === 'none') return undefined;
    // An address left in the settings from another provider must not receive OpenAI's key.
    const fromEnvironment = keyFromEnvironment(baseUrl ? 'compatible' : provider, baseUrl);
    return (await this.secrets.get(secretName(provider, baseUrl))) ?? fromEnvironment;
  }

  async storeKey(provider: ProviderName, baseUrl: string | undefined, key: string): Promise<void> {
    await this.secrets.store(secretName(provider, baseUrl), key);
  }
}

/** A key is kept for one address, so a changed address never receives another server's key. */
function secretName(provider: ProviderName, baseUrl: string | undefined): string {
  return `key.v1:${provider}:${baseUrl?.replace(/\/+$/, '') ?? ''}`;
}
