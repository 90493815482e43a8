import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ModelSettings } from '../../connection/model-settings';
import { providerForPack, type PackProvider } from '../../connection/pack-provider';
import type { Ports } from '../../engine/api';
import type { EditorProviderName } from '../../providers/names';
import { TracefixError } from '../../system/errors';
import { readSetting } from '../settings';
import { workspaceRoots } from '../workspace';

type Chosen = PackProvider<EditorProviderName> & Pick<Ports, 'pack' | 'unusedPack'>;

const allow = 'Allow';

/** The pack that `tracefix.pack` names, and the provider that it runs on. */
export class PackChoice {
  /** The questions that the user has said yes to in this window. Each names the address. */
  private readonly approved = new Set<string>();

  async choose(settings: ModelSettings<EditorProviderName>): Promise<Chosen> {
    const withoutPack = { settings, keyless: false };
    const given = vscode.workspace.isTrusted ? readSetting('pack').replace(/^~(?=[\\/])/, () => homedir()) : '';
    if (!given) return withoutPack;
    // A repository picks the pack through its settings or a relative path. Such a pack waits for the user's provider.
    const isSetByWorkspace = vscode.workspace.getConfiguration('tracefix').inspect('pack')?.workspaceValue;
    if (settings.provider === 'none' && (isSetByWorkspace || !path.isAbsolute(given)))
      return { ...withoutPack, unusedPack: given };

    const pack = await (await import('../../engine/api/packs')).loadPack(folderOf(given));
    try {
      return { ...(await providerForPack(pack, settings, (question) => this.approve(question))), pack };
    } catch (error) {
      // After a no, the built-in rules can still work.
      if (error instanceof TracefixError && error.code === 'config-pack-endpoint') return withoutPack;
      throw error;
    }
  }

  private async approve(question: string): Promise<boolean> {
    if (this.approved.has(question)) return true;
    const detail = 'The setting tracefix.pack names this pack. If you cancel, only the built-in rules are used.';
    const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, allow);
    if (answer === allow) this.approved.add(question);
    return answer === allow;
  }
}

function folderOf(given: string): string {
  const [root] = workspaceRoots();
  if (path.isAbsolute(given)) return given;
  if (root) return path.join(root, given);
  throw new TracefixError(
    'config-setting',
    'The setting tracefix.pack is a relative path, and no folder is open.',
    'Give its full path in Settings.',
  );
}
