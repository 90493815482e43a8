import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import type { Engine, EngineEvent, InvestigationRequest, Ports } from '../../src/engine/api';
import { investigate } from '../../src/engine/api/investigate';
import { makeFailure, parseFailures } from '../../src/failures';
import { createModel } from '../../src/providers';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply, toolReply } from '../support/scripted-model';
import type { ScriptedModelOptions, ScriptedReply } from '../support/scripted-model';

const buggyLine = '    return subtotal - subtotal * percent';
export const rightLine = '    return subtotal - subtotal * percent / 100';
export const shop = {
  'pricing.py': `COUPONS = {"SPRING": 10}\n\n\ndef total(subtotal, coupon):\n    percent = COUPONS[coupon]\n${buggyLine}\n`,
  'check.py': 'from pricing import total\n\nassert total(200, "SPRING") == 180, "the total is off"\n',
};

export const change = (replace: string) => [
  { kind: 'replace' as const, path: 'pricing.py', search: buggyLine, replace },
];
export const analysis = analysisReply({ rootCause: 'The discount is wrong.' });
export const unsure = JSON.stringify({ rootCause: 'Perhaps the coupon.', confidence: 'low' });
export const wrongFix = editsReply(change('    return subtotal - percent'));
export const tryRightFix = (confidence = 'certain') =>
  toolReply('try_patch', { rootCause: 'A percentage is used as a fraction.', confidence, edits: change(rightLine) });
export const described = (words: string) => ({
  failure: makeFailure({ language: 'unknown', type: null, message: words, text: words }),
  origin: 'description' as const,
});

export async function connect(replies: ScriptedReply[], options?: ScriptedModelOptions) {
  const server = await scriptedModel(replies, options);
  return { ...server, model: createModel({ provider: 'compatible', baseUrl: server.url, model: 'scripted' }) };
}

interface Setting {
  files?: Files;
  request?: Partial<InvestigationRequest>;
  ports?: Ports;
  server?: ScriptedModelOptions;
  engine?: Pick<Engine, 'investigate'>;
}

/** Investigates the shop's wrong total, and checks that the project is left as it was. */
export async function investigateShop(replies: ScriptedReply[], setting: Setting = {}) {
  const { files, request, ports, server, engine = { investigate } } = setting;
  const root = makeFolder({ ...shop, ...files });
  const { model, requests } = await connect(replies, server);
  const [failure] = parseFailures(spawnSync('python3', ['-B', 'check.py'], { cwd: root, encoding: 'utf8' }).stderr);
  const before = snapshotFolder(root);
  const events: EngineEvent[] = [];
  const recipe = { command: { kind: 'argv' as const, argv: ['python3', 'check.py'] }, cwd: root, env: {} };
  const whole = { project: { root, overlay: new Map() }, recipe, failure, ...request };
  const emit = (event: EngineEvent) => events.push(event);
  const result = await engine.investigate(whole, { model, emit, ...ports }, new AbortController().signal);
  expect(snapshotFolder(root)).toEqual(before);
  return { result, events, requests, root, request: whole };
}
