import { afterEach, expect, test, vi } from 'vitest';
import { hasStateToRestore } from '../../src/editor/activation/stored-state';
import { noRerun } from '../../src/editor/inbox/capture';
import { Inbox } from '../../src/editor/inbox/inbox';
import { KeptFailures } from '../../src/editor/inbox/kept-failures';
import { Mutes } from '../../src/editor/inbox/mutes';
import { commandKeyOf } from '../../src/editor/recipes/command-key';
import { makeFailure } from '../../src/failures';
import { createRedactor } from '../../src/system/redaction';
import { memoryStorage } from './storage';

vi.mock('vscode', () => ({}));
afterEach(() => vi.useRealTimers());

const secret = 'correct-horse-42';

/** A new window, in which the view is never opened. */
function openWindow(storage: ReturnType<typeof memoryStorage>) {
  const inbox = new Inbox(new Mutes(storage));
  const kept = new KeptFailures(inbox, storage, {
    redactor: () => createRedactor({ env: {}, secrets: [secret] }),
    rerun: async ({ command, cwd }) => ({ recipe: { command: command!, cwd: cwd!, env: {} } }),
  });
  return { inbox, kept };
}

test('the list is stored as it changes, redacted, and what was cleared stays away', async () => {
  const storage = memoryStorage();
  const failure = makeFailure({ language: 'python', type: 'KeyError', message: secret });
  openWindow(storage).inbox.add({ failure, source: 'terminal', label: 'npm test', rerun: noRerun('') });
  await vi.waitUntil(() => hasStateToRestore(storage as never), { timeout: 60_000 });
  expect(JSON.stringify(storage.values)).not.toContain(secret);

  const { inbox } = openWindow(storage);
  expect(inbox.entries).toMatchObject([{ capture: { label: 'npm test', failure: { type: 'KeyError' } } }]);
  inbox.remove(() => true);
  await vi.waitUntil(() => !hasStateToRestore(storage as never), { timeout: 60_000 });
  expect(openWindow(storage).inbox.entries).toEqual([]);
});

// What 0.1.0 wrote. Later releases must read it as it stands.
const versionOne = {
  version: 1,
  items: [
    {
      failure: {
        type: 'KeyError',
        message: "'price'",
        frames: [{ file: '/shop/cart.py', line: 3, function: 'total', library: false }],
        language: 'python',
        causes: [],
        text: "KeyError: 'price'",
      },
      label: 'clear; python cart.py',
      seenAt: 1798766081795,
      run: { commandKey: '["/shop","clear; python cart.py"]', muteKey: 'clear; python cart.py' },
      command: { kind: 'shell', line: 'clear; python cart.py', shell: '/bin/bash' },
      cwd: '/shop',
      count: 1,
      tests: [],
    },
  ],
};

test('version 1 of the list opens, can be run again, and clears when its command passes', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: versionOne.items[0].seenAt });
  const { inbox } = openWindow(memoryStorage({ failures: versionOne }));
  expect(inbox.entries).toMatchObject([{ count: 1, isFixed: false, capture: { failure: { location: { line: 3 } } } }]);
  expect((await inbox.entries[0].capture.rerun()).recipe?.command).toEqual(versionOne.items[0].command);
  inbox.runSettled({ commandKey: commandKeyOf('/shop', 'python cart.py'), muteKey: '', endedAt: Date.now() });
  expect(inbox.entries).toEqual([]);
});
