import * as vscode from 'vscode';
import { keyFromEnvironment, ownKey } from '../../engine/api-key';
import type { Connection } from '../../engine/model-connection';
import type { ServedModel } from '../../providers';
import type { EditorProviderName, ProviderSettings } from '../../providers/names';
import type { Engine } from '../load-engine';
import { readModelSettings, readSetting } from '../settings';

export type Role = 'model' | 'expert';
export type Server = Pick<ProviderSettings<EditorProviderName>, 'provider' | 'baseUrl'>;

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

  /** Nothing is sent. */
  async open(engine: Engine): Promise<Connection> {
    const settings = readModelSettings();
    const { model, expert, sharesServer } = engine.chooseModels(settings);
    const keys = {
      model: model && (await this.keyFor(model, 'model')),
      expert: expert && (await this.keyFor(expert, sharesServer ? 'model' : 'expert')),
    };
    return engine.openConnection(settings, keys, (choice) => createAnyModel(engine, choice));
  }

  async keyFor(server: Server, role: Role): Promise<string | undefined> {
    const { provider, baseUrl } = server;
    if (provider === 'none' || provider === 'vscode') return undefined;
    const stored = await this.secrets.get(secretName(server));
    // An address left in the settings from another provider must not receive this one's key.
    const isOwnAddress = !baseUrl || (provider === 'azure' && /^https:\/\/[\w.-]+\.azure\.com(\/|$)/.test(baseUrl));
    const owner = isOwnAddress ? provider : 'compatible';
    return (
      stored ??
      (role === 'model' ? keyFromEnvironment(owner, baseUrl) : process.env.TRACEFIX_EXPERT_API_KEY || ownKey(owner))
    );
  }

  async storeKey(server: Server, key: string): Promise<void> {
    await this.secrets.store(secretName(server), key);
  }
}

export function createAnyModel(engine: Engine, settings: ProviderSettings<EditorProviderName>): ServedModel | null {
  const { provider } = settings;
  if (provider === 'vscode') return engine.createEditorModel(vscode, settings);
  return engine.createModel(engine.withUsualAddress({ ...settings, provider }));
}

/** A key is kept for one address, so a changed address never receives another server's key. */
function secretName({ provider, baseUrl }: Server): string {
  return `key.v1:${provider}:${baseUrl?.replace(/\/+$/, '') ?? ''}`;
}
