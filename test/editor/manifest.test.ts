import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { commandIds, panelViewId } from '../../src/editor/ids';
import { modelSettingShapes } from '../../src/engine/model-settings';
import { editorProviderNames } from '../../src/providers/names';

const { commands, menus, views, configuration } = manifest.contributes;

test('the manifest and the code agree on commands, the view and providers', () => {
  expect(commands.map(({ command }) => command).sort()).toEqual(Object.values(commandIds).sort());
  for (const { command } of Object.values(menus).flat()) expect(Object.values(commandIds)).toContain(command);
  expect(views.tracefix.map(({ id }) => id)).toEqual([panelViewId]);
  expect(configuration.properties['tracefix.provider'].enum).toEqual([...editorProviderNames]);
});

test("a repository's settings cannot choose the endpoint", () => {
  for (const name of Object.keys(modelSettingShapes)) {
    expect(configuration.properties).toHaveProperty([`tracefix.${name}`, 'scope'], 'machine');
  }
});
