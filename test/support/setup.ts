import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';

const nodeToolsBin = path.resolve(__dirname, '../../node_modules/.bin');
process.env.PATH = [pythonToolsBin, nodeToolsBin, process.env.PATH].join(path.delimiter);

// Tests must not see the developer's own Tracefix state or keys.
const state = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-state-'));
process.env.TRACEFIX_STATE_DIR = state;
delete process.env.TRACEFIX_API_KEY;
delete process.env.OPENAI_API_KEY;
afterAll(() => rmSync(state, { recursive: true, force: true }));
