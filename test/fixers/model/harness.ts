import { onTestFinished } from 'vitest';
import { gatherEvidence } from '../../../src/context';
import { makeFailure } from '../../../src/failures';
import type { FixerEvent, FixRequest, Proposal } from '../../../src/fixers/fixer';
import { evidenceBudget } from '../../../src/fixers/model/budget';
import { createModelFixer } from '../../../src/fixers/model/model-fixer';
import type { Edit } from '../../../src/patch';
import { createModel } from '../../../src/providers';
import { createRedactor } from '../../../src/system/redaction';
import type { Verdict } from '../../../src/verify/verdict';
import { type Files, makeFolder } from '../../support/folders';
import { analysisReply, type ScriptedReply, startScriptedModel } from '../../support/scripted-model';

export const source = 'def average(numbers):\n    return sum(numbers) / len(numbers)\n\n\nprint(average([]))\n';
export const analysis = analysisReply({ rootCause: 'The list is empty.', manualChecks: ['Run it with no numbers.'] });

export function replaceWith(replace: string, search = '    return sum(numbers) / len(numbers)', path = 'app.py'): Edit {
  return { kind: 'replace', path, search, replace };
}

export const guard = replaceWith('    if not numbers:\n        return 0\n    return sum(numbers) / len(numbers)');

export function refuted(output: string, more: Partial<Verdict> = {}): Verdict {
  const after = { exitCode: 1, timedOut: false, output, failures: [] };
  return { outcome: 'refuted', reason: 'It still fails.', checks: [], editedTests: [], after, ...more };
}

interface Setting {
  files?: Files;
  message?: string;
  contextTokens?: number;
  request?: Partial<FixRequest>;
  signal?: AbortSignal;
}

/** The fixer on a real folder, with real evidence and redaction, talking to a scripted Ollama. */
export async function startFixer(replies: ScriptedReply[], setting: Setting = {}) {
  const { contextTokens = 16_384, message = 'division by zero', signal = new AbortController().signal } = setting;
  const root = makeFolder({ 'app.py': source, ...setting.files });
  const server = await startScriptedModel(replies, { contextTokens });
  onTestFinished(server.close);
  const project = { root, overlay: new Map() };
  const redactor = await createRedactor({ root, env: {} });
  const frames = [{ file: 'app.py', line: 2, function: 'average', library: false }];
  const failure = makeFailure({ language: 'python', type: 'ZeroDivisionError', message, frames });
  const place = { path: 'app.py', line: 2 };
  const tokenBudget = evidenceBudget(contextTokens);
  const evidence = await gatherEvidence({ project, failure, place, tokenBudget, redactor }, signal);
  const events: FixerEvent[] = [];
  const model = createModel({ provider: 'ollama', baseUrl: server.url, model: 'scripted' })!;
  const proposals = createModelFixer(model, redactor).propose(
    { project, failure, place, evidence, revisions: [], emit: (event) => events.push(event), ...setting.request },
    signal,
  );
  const next = async (verdict?: Verdict) => (await proposals.next(verdict!)).value as Proposal;
  return { root, requests: server.requests, events, next };
}
