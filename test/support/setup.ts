import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { presets } from '../../src/providers/presets';

const nodeToolsBin = path.resolve(__dirname, '../../node_modules/.bin');
process.env.PATH = [pythonToolsBin, nodeToolsBin, process.env.PATH].join(path.delimiter);

// Tests must not see the developer's own Tracefix state or keys.
const state = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-state-'));
process.env.TRACEFIX_STATE_DIR = state;
process.env.TRACEFIX_CONFIG_DIR = state;
// Not an address, so a test that names no server fails and never reaches the developer's Ollama.
process.env.OLLAMA_HOST = 'no server';
const presetKeys = Object.values(presets).flatMap((preset) => preset.keyVariable ?? []);
for (const name of ['TRACEFIX_API_KEY', 'TRACEFIX_EXPERT_API_KEY', ...presetKeys]) delete process.env[name];
afterAll(() => rmSync(state, { recursive: true, force: true }));
