import { expect, test } from 'vitest';
import { noRerun, type Capture } from '../../src/editor/inbox/capture';
import { Mutes } from '../../src/editor/inbox/mutes';
import { Consents } from '../../src/editor/review/consents';
import { makeFailure } from '../../src/failures';
import type { Recipe } from '../../src/system/recipe';
import { memoryStorage } from './storage';

const recipe: Recipe = { command: { kind: 'shell', line: 'python cart.py' }, cwd: '/shop', env: { MODE: 'test' } };
const frames = [{ file: '/shop/cart.py', line: 3, function: 'total', library: false }];
const capture: Capture = {
  failure: makeFailure({ language: 'python', type: 'KeyError', message: "'price'", frames }),
  source: 'terminal',
  label: 'python cart.py',
  run: { commandKey: '', muteKey: 'python cart.py' },
  rerun: noRerun(''),
};

// What version 1 wrote. Later releases must read it as it stands, so these values never change.
const versionOne = {
  consents: {
    version: 1,
    items: [
      {
        answer: 'run',
        command: 'python cart.py --small',
        hash: '8c3838ffadb817b1e89a7e89b79cee85710af6894bd2bdee033e6de30106b5cd',
      },
    ],
  },
  errorMute: {
    version: 1,
    items: [
      {
        by: 'error',
        label: "KeyError: 'price'",
        hash: '40054301976a65f323f4e83392c7d293df0dced361748cd10fb57ea4445dd5a3',
      },
    ],
  },
  commandMute: {
    version: 1,
    items: [
      {
        by: 'command',
        label: 'python cart.py',
        hash: 'f0ccd72aecd4e0bd27380fc1d029f7fcc4705889628087fb7048afd7b7b4c14a',
      },
    ],
  },
};

test('version 1 of consents and mutes opens', () => {
  expect(new Consents(memoryStorage({ consents: versionOne.consents })).find(recipe, '')).toMatchObject({
    answer: 'run',
    command: 'python cart.py --small',
  });
  expect(new Mutes(memoryStorage({ mutes: versionOne.errorMute })).covers(capture)).toBe(true);
  expect(new Mutes(memoryStorage({ mutes: versionOne.commandMute })).covers(capture)).toBe(true);
});

test('consent covers one recipe and one suite', async () => {
  const consents = new Consents(memoryStorage());
  await consents.remember(recipe, '', { answer: 'run' });
  const changes = [{ cwd: '/other' }, { env: { MODE: 'live' } }, { interpreter: '/tmp/python' }, { prepare: recipe }];
  for (const change of changes) expect(consents.find({ ...recipe, ...change }, '')).toBeUndefined();
  expect(consents.find(recipe, 'make test')).toBeUndefined();
  expect(consents.find(recipe, '')?.answer).toBe('run');
});

test("a newer release's data and unknown items are never written over", async () => {
  const newer = memoryStorage({ mutes: { version: 2, rules: ['kept'] } });
  await expect(new Mutes(newer).add('error', capture, 'label')).rejects.toThrow('newer Tracefix');
  expect(newer.values.mutes).toEqual({ version: 2, rules: ['kept'] });

  const mixed = memoryStorage({ mutes: { version: 1, items: [{ by: 'folder' }] } });
  await new Mutes(mixed).add('error', capture, 'label');
  expect(mixed.values.mutes).toMatchObject({ items: [{ by: 'folder' }, { by: 'error' }] });
});
