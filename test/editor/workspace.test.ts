import { expect, test, vi } from 'vitest';
import { readSurroundings } from '../../src/editor/recipes/surroundings';
import { openRecording, registerRecordings } from '../../src/editor/debugger/recordings';
import { folderLabel } from '../../src/editor/workspace';
import { makeFolder } from '../support/folders';

const editor = vi.hoisted(() => ({
  folders: [] as string[],
  configurations: [] as unknown[],
  sessions: new Set<object>(),
  factory: { createDebugAdapterDescriptor: (session: object): unknown => session },
}));
vi.mock('vscode', () => ({
  Uri: { file: (fsPath: string) => ({ fsPath }), joinPath: (folder: object) => folder },
  Disposable: { from() {} },
  DebugAdapterInlineImplementation: class {},
  commands: { executeCommand() {} },
  workspace: {
    get workspaceFolders() {
      return editor.folders.map((fsPath) => ({ uri: { scheme: 'file', fsPath } }));
    },
    getConfiguration: () => ({ get: () => editor.configurations }),
  },
  debug: {
    registerDebugAdapterDescriptorFactory: (_: string, factory: never) => (editor.factory = factory),
    onDidTerminateDebugSession() {},
    stopDebugging: (session: object) => editor.sessions.delete(session),
    startDebugging(_: unknown, configuration: object) {
      const session = { configuration };
      editor.sessions.add(session);
      return editor.factory.createDebugAdapterDescriptor(session);
    },
  },
}));

test('rows name their folder where several are open, with its parent where two share a name', () => {
  editor.folders = ['/work/api'];
  expect(folderLabel('/work/api')).toBeNull();
  editor.folders = ['/work/api', '/work/web', '/old/web'];
  expect(editor.folders.map(folderLabel)).toEqual(['api', 'work/web', 'old/web']);
});

test('a second Step into the Crash takes the place of the first', async () => {
  registerRecordings();
  const recording = { type: 'KeyError', message: '', frames: [], sources: {} };
  await openRecording(recording, '/shop');
  await openRecording(recording, '/shop');
  expect(editor.sessions.size).toBe(1);
});

test("a saved launch's variables are read from its configuration as it is now", async () => {
  const root = makeFolder({ 'run.env': 'RATE=7\n' });
  const launch = { type: 'node', request: 'launch' };
  editor.configurations = [
    'damaged',
    { ...launch, name: 'App', env: { DATA: '${workspaceFolder}/data', GONE: null } },
    { ...launch, name: 'Asks', env: { TEAM: '${input:team}' } },
  ];
  const read = (name: string) => readSurroundings({ kind: 'launch', name, envFile: `${root}/run.env` }, root);
  expect(await read('App')).toEqual({ env: { RATE: '7', DATA: `${root}/data`, GONE: null } });
  expect([await read('Asks'), await read('Renamed')]).toEqual([undefined, undefined]);
});
