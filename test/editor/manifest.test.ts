import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import * as ids from '../../src/editor/ids';
import { modelSettingShapes } from '../../src/connection/model-settings';
import { editorProviderNames } from '../../src/providers/names';

const { commands, menus, views, configuration, keybindings, walkthroughs } = manifest.contributes;
const commandIds: string[] = Object.values(ids.commandIds);
const settings = Object.keys(configuration.properties);
const root = path.resolve(__dirname, '../..');
const read = (file: string) => readFileSync(path.join(root, file), 'utf8');
const namesIn = (page: string) => [...read(page).matchAll(/`(tracefix\.[\w.]+)`/g)].map(([, name]) => name!);

test('the manifest and the code agree on every id', () => {
  expect(commands.map(({ command }) => command).sort()).toEqual(commandIds.toSorted());
  for (const { command } of [...Object.values(menus).flat(), ...keybindings]) expect(commandIds).toContain(command);
  expect(views.tracefix.map(({ id }) => id)).toEqual([ids.panelViewId]);
  expect(walkthroughs.map(({ id }) => id)).toEqual([ids.walkthroughId]);
  expect(manifest.contributes.mcpServerDefinitionProviders.map(({ id }) => id)).toEqual([ids.mcpProviderId]);
  expect(manifest.contributes.languageModelTools.map(({ name }) => name)).toEqual([ids.failuresToolName]);
  expect(configuration.properties['tracefix.provider'].enum).toEqual([...editorProviderNames]);
});

test("a repository's settings cannot choose the endpoint, nor run anything without trust", () => {
  for (const name of Object.keys(modelSettingShapes)) {
    expect(configuration.properties).toHaveProperty([`tracefix.${name}`, 'scope'], 'machine');
  }
  expect(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations).toEqual(
    expect.arrayContaining(['tracefix.testCommand', 'tracefix.pack']),
  );
});

test.each(Object.entries(configuration.properties))('%s has a description, a default and a scope', (_, setting) => {
  expect('description' in setting ? setting.description : setting.markdownDescription).toMatch(/\.$/);
  expect(Object.keys(setting)).toEqual(expect.arrayContaining(['default', 'scope']));
});

test('every link and picture of the walkthrough exists', () => {
  for (const { description, media } of walkthroughs.flatMap(({ steps }) => steps)) {
    expect(existsSync(path.join(root, media.svg))).toBe(true);
    const links = [...description.matchAll(/\(command:([\w.]+)\)/g)].map(([, id]) => id);
    expect(links).not.toEqual([]);
    expect([...commandIds, `${ids.panelViewId}.focus`]).toEqual(expect.arrayContaining(links));
  }
});

test('the settings page lists exactly the settings and commands of the manifest, under their titles', () => {
  expect([...new Set(namesIn('docs/settings.md'))].sort()).toEqual([...settings, ...commandIds].sort());
  const rows = [...read('docs/settings.md').matchAll(/^\| ([\w ]+?) +\| `(tracefix\.\w+)` +\|/gm)];
  expect(Object.fromEntries(rows.map(([, title, id]) => [id, title]))).toEqual(
    Object.fromEntries(commands.map(({ command, title }) => [command, title])),
  );
  for (const name of Object.keys(modelSettingShapes)) expect(settings).toContain(`tracefix.${name}`);
});

test('no other page names a setting or command that the manifest lacks', () => {
  const known = [...settings, ...commandIds, 'tracefix.vsix', 'tracefix.tracefix'];
  const pages = readdirSync(path.join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
  expect(['README.md', ...pages].flatMap(namesIn).filter((name) => !known.includes(name))).toEqual([]);
});
