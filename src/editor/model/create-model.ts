import * as vscode from 'vscode';
import { withEnvironment } from '../../connection/model-connection';
import { createModel, type ServedModel } from '../../providers';
import type { EditorProviderName, ProviderSettings } from '../../providers/names';
import { createEditorModel } from './language-models';

export function createAnyModel(settings: ProviderSettings<EditorProviderName>): ServedModel | null {
  const { provider } = settings;
  if (provider === 'vscode') return createEditorModel(vscode, settings);
  return createModel(withEnvironment({ ...settings, provider }));
}
