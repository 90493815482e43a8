import { expect, test, vi } from 'vitest';
import { noRerun } from '../../src/editor/inbox/capture';
import { Inbox } from '../../src/editor/inbox/inbox';
import { Mutes } from '../../src/editor/inbox/mutes';
import { PanelController } from '../../src/editor/panel/controller';
import { emptyResult } from '../../src/engine/api';
import { saveInvestigation } from '../../src/engine/api/history';
import { makeFailure } from '../../src/failures';
import type { ViewMessage } from '../../src/protocol/messages';
import type { PanelState } from '../../src/protocol/views';
import { makeFolder } from '../support/folders';
import { memoryStorage } from './storage';

const editor = vi.hoisted(() => ({ root: '', started: [] as string[] }));
vi.mock('vscode', () => ({
  workspace: {
    get workspaceFolders() {
      return [{ uri: { scheme: 'file', fsPath: editor.root } }];
    },
    textDocuments: [],
    onDidChangeConfiguration() {},
  },
}));
vi.mock('../../src/editor/panel/panel', () => ({
  Panel: class {
    constructor(
      _: unknown,
      readonly state: unknown,
      readonly post: unknown,
    ) {}
    refresh() {}
    async reveal() {}
  },
}));
vi.mock('../../src/editor/review/editor-host', () => ({
  editorReview: ({ capture: { label } }: { capture: { label: string } }) => ({
    view: { origin: label },
    start: () => editor.started.push(label),
    close() {},
  }),
}));

const failure = makeFailure({ language: 'python', type: 'KeyError', message: 'price' });

/** A new window with one saved investigation. `stored` gives what the last window left of it. */
async function openWindow(stored: (id: string) => unknown) {
  Object.assign(editor, { root: makeFolder(), started: [] });
  const request = { project: { root: editor.root, overlay: new Map() }, recipe: null, failure };
  const { id } = await saveInvestigation(request, emptyResult('no-fix', 'None.'), { label: 'Saved' });
  const workspaceState = memoryStorage({ 'open investigation': stored(id) });
  const parts = {
    context: { workspaceState },
    inbox: new Inbox(new Mutes(workspaceState)),
    markers: { onDidChange() {} },
    unwatched: {},
    connection: {},
  };
  const controller = new PanelController(parts as never);
  const panel = controller.panel as unknown as { state(): PanelState; post(message: ViewMessage): void };
  return { id, controller, panel };
}

test('a notice that first shows the panel outlasts the return of the open investigation, but not a new one', async () => {
  const { controller, panel } = await openWindow((id) => ({ version: 1, items: [{ id, key: id }] }));
  const notice = { message: 'An interrupted fix was taken back.', actions: [] };
  await controller.tell(notice);
  panel.post({ kind: 'ready' });
  await expect.poll(() => editor.started, { timeout: 60_000 }).toEqual(['Saved']);
  expect(panel.state()).toMatchObject({ notice, review: { origin: 'Saved' } });

  await controller.debug({ failure, source: 'text', label: 'New', rerun: noRerun('None.') });
  expect(panel.state()).toMatchObject({ notice: null, review: { origin: 'New' } });
});

test('an investigation opens even where the workspace cannot store that it is open', async () => {
  const { id, panel } = await openWindow(() => ({ version: 2 }));
  panel.post({ kind: 'reopen', savedId: id });
  await expect.poll(() => panel.state().notice?.message, { timeout: 60_000 }).toMatch(/A newer Tracefix/);
  await expect.poll(() => editor.started).toEqual(['Saved']);
});
