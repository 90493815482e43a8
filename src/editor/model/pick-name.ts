import * as vscode from 'vscode';
import { withEnvironment } from '../../connection/model-connection';
import { pullModel } from '../../providers';
import type { EditorProviderName, ProviderSettings } from '../../providers/names';
import { describeTraits } from '../../providers/offer';
import { forEditor } from '../../system/advice';
import { describeError } from '../../system/errors';
import { isAboutKey } from './connection';
import { createAnyModel } from './create-model';
import { withCancel, defuseLinks } from './progress';

type Settings = ProviderSettings<EditorProviderName>;

interface NameItem extends vscode.QuickPickItem {
  readonly action?: 'type' | 'pull';
}

const listingMs = 15_000;
const mostDescribed = 50;
const suggestedDownload = 'qwen2.5-coder:7b';

/** Offers the server's models, a name that it doesn't list, and on Ollama a download. A refused key is thrown. */
export async function pickModelName(settings: Settings, title: string): Promise<string | undefined> {
  let listed: NameItem[];
  try {
    listed = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Listing models' },
      () => listChoices(settings),
    );
  } catch (error) {
    if (isAboutKey(error)) throw error;
    return ask(title, `${forEditor(describeError(error))} To go on anyway, type the model's name.`);
  }
  const other: NameItem =
    settings.provider === 'ollama'
      ? { label: '$(cloud-download) Download a model…', action: 'pull', alwaysShow: true }
      : { label: '$(edit) Type another name…', action: 'type', alwaysShow: true };
  const options = { title, placeHolder: 'Which model?', ignoreFocusOut: true };
  const choice = listed.length > 0 ? await vscode.window.showQuickPick([...listed, other], options) : other;
  if (choice?.action === 'type')
    return ask(title, settings.provider === 'azure' ? "Your deployment's name" : "The model's name");
  return choice?.action === 'pull' ? download(settings, title, suggestedDownload) : choice?.label;
}

async function ask(title: string, prompt: string, value?: string): Promise<string | undefined> {
  const options = { title, prompt: defuseLinks(prompt), value, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options))?.trim();
}

/** Asks for a name and downloads it. After a failure the name is offered again, to correct or to resume. */
async function download(settings: Settings, title: string, offered: string): Promise<string | undefined> {
  const prompt = "The model to download, as Ollama's library names it. Most take several gigabytes.";
  const name = await ask(title, prompt, offered);
  if (!name) return undefined;
  try {
    return (await pull(settings, name)) ? name : undefined;
  } catch (error) {
    const answer = await vscode.window.showWarningMessage(defuseLinks(forEditor(describeError(error))), 'Try Again');
    return answer && download(settings, title, name);
  }
}

async function listChoices(settings: Settings): Promise<NameItem[]> {
  const signal = AbortSignal.timeout(listingMs);
  const names = (await createAnyModel({ ...settings, stallMs: listingMs })?.models(new AbortController().signal)) ?? [];
  // These two answer for each model at no cost. Another server would send its whole list again each time.
  const tellsTraits = settings.provider === 'ollama' || settings.provider === 'vscode';
  const choices: NameItem[] = [];
  for (const model of names) {
    const described = tellsTraits && choices.length < mostDescribed ? createAnyModel({ ...settings, model }) : null;
    choices.push({
      label: model,
      description: await described?.traits(signal).then(describeTraits, () => undefined),
    });
  }
  return choices;
}

function pull(settings: Settings, name: string): Promise<boolean | undefined> {
  const gigabytes = (bytes: number): string => (bytes / 1e9).toFixed(2);
  return withCancel(`Downloading ${name}`, async (signal, report) => {
    let shownPercent = 0;
    await pullModel(
      withEnvironment({ ...settings, provider: 'ollama' }),
      name,
      ({ status, completedBytes, totalBytes }) => {
        const percent = Math.max(shownPercent, totalBytes > 0 ? (100 * completedBytes) / totalBytes : 0);
        const message =
          completedBytes < totalBytes ? `${gigabytes(completedBytes)} of ${gigabytes(totalBytes)} GB` : status;
        report({ message, increment: percent - shownPercent });
        shownPercent = percent;
      },
      signal,
    );
    return true;
  });
}
