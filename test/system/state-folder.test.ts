import { homedir } from 'node:os';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { statePath } from '../../src/system/state-folder';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['/var/state', '/var/state'],
  ['state', path.join(homedir(), '.local/state')],
  ['~/.state', path.join(homedir(), '.local/state')],
])('with XDG_STATE_HOME=%s the state is under %s', (given, base) => {
  vi.stubEnv('TRACEFIX_STATE_DIR', '').stubEnv('LOCALAPPDATA', '').stubEnv('XDG_STATE_HOME', given);
  expect(statePath('history')).toBe(path.join(base, 'tracefix/history'));
});
