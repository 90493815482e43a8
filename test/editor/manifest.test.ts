import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { commandIds, panelViewId } from '../../src/editor/ids';
import { providerNames } from '../../src/providers/names';

const { commands, menus, views, configuration } = manifest.contributes;

test('the manifest and the code agree on commands, the view and providers', () => {
  expect(commands.map(({ command }) => command).sort()).toEqual(Object.values(commandIds).sort());
  for (const { command } of Object.values(menus).flat()) expect(Object.values(commandIds)).toContain(command);
  expect(views.tracefix.map(({ id }) => id)).toEqual([panelViewId]);
  expect(configuration.properties['tracefix.provider'].enum).toEqual([...providerNames]);
});

test("a repository's settings cannot choose the endpoint", () => {
  for (const name of ['tracefix.provider', 'tracefix.baseUrl', 'tracefix.model'] as const) {
    expect(configuration.properties[name].scope).toBe('machine');
  }
});
