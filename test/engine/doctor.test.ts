import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { connect } from '../../src/cli/connection';
import { examine } from '../../src/engine/api/doctor';
import { type DoctorFinding, renderFindings } from '../../src/engine/api';
import { examineModels } from '../../src/engine/doctor/models';
import type { ModelSettings } from '../../src/connection/model-settings';
import { never } from '../providers/serve';
import { makeFolder, snapshotFolder } from '../support/folders';
import { scriptedModel } from '../support/model';

afterEach(() => vi.unstubAllEnvs());

const byName = (findings: DoctorFinding[]) => Object.fromEntries(findings.map((finding) => [finding.name, finding]));
const models = async (settings: ModelSettings) => byName(await examineModels(() => connect(settings), never));
const marksItsRun = 'import pathlib\npathlib.Path(__file__).with_name("ran").touch()\n';

it("finds the tools and each language's tests, runs no project code, and contacts nothing without a provider", async () => {
  const server = await scriptedModel([]);
  vi.stubEnv('OLLAMA_HOST', server.url);
  const root = makeFolder({
    'json.py': marksItsRun,
    'tests/test_cart.py': `${marksItsRun}def test_total():\n    assert False\n`,
    'web/package.json': JSON.stringify({ scripts: { test: 'vitest' } }),
  });
  const before = snapshotFolder(root);
  const found = byName(await examine({ root, isTrusted: true, connect: () => connect({ provider: 'none' }) }, never));
  expect(found).toMatchObject({
    python: { status: 'ok', detail: expect.stringMatching(/^3\.\d+\.\d+ at /) },
    node: { status: 'ok' },
    tests: { status: 'ok', detail: expect.stringMatching(/-m pytest .*; npm test \(in web\)/) },
    debugpy: { status: 'ok' },
    provider: { status: 'warning', remedy: expect.stringContaining('--provider') },
  });
  expect(snapshotFolder(root)).toEqual(before);
  expect([...server.requests, ...server.lookUps]).toEqual([]);
});

it('notices an environment that is not in use, and one that lacks debugpy', async () => {
  const root = makeFolder({ 'app.py': '' });
  execFileSync('python', ['-m', 'venv', '--without-pip', path.join(root, '.venv')]);
  vi.stubEnv('HOME', makeFolder());
  expect(byName(await examine({ root, isTrusted: true }, never))).toMatchObject({
    python: { status: 'warning', detail: expect.stringContaining('.venv, which is not in use') },
    tests: { status: 'warning', remedy: expect.stringContaining('--suite') },
  });
  const python = path.join(root, '.venv/bin/python');
  expect(byName(await examine({ root, isTrusted: true, python, suite: 'tox' }, never))).toMatchObject({
    python: { status: 'ok' },
    tests: { status: 'ok', detail: expect.stringContaining('tox') },
    debugpy: { status: 'warning', remedy: expect.stringContaining(`${python} -m pip install debugpy`) },
  });
});

it('calls a missing Python a problem, and starts nothing in an untrusted workspace', async () => {
  const root = makeFolder({ 'app.py': '' });
  const setting = { root, python: path.join(root, 'absent'), suite: 'tox' };
  expect(byName(await examine({ ...setting, isTrusted: true }, never)).python?.status).toBe('problem');
  expect(await examine({ ...setting, isTrusted: false }, never)).toMatchObject([{ name: 'copy', status: 'warning' }]);
});

it("reports Ollama's model and a small context at OLLAMA_HOST, and spends no token", async () => {
  const server = await scriptedModel([], { contextTokens: 4096, vision: false, models: ['coder'] });
  vi.stubEnv('OLLAMA_HOST', server.url);
  expect(await models({ provider: 'ollama', expertModel: 'large' })).toMatchObject({
    provider: { status: 'ok', detail: `ollama: coder at ${server.url}.` },
    context: { status: 'warning', detail: '4,096 tokens of context, tools, no vision.' },
    expert: { status: 'problem', remedy: expect.stringContaining('ollama pull large') },
  });
  expect(server.requests).toEqual([]);
});

it('reports a name that is not listed, a refused key, a wrong setting and a server that is down', async () => {
  const [open, locked] = [await scriptedModel([]), await scriptedModel([], { apiKey: 'another' })];
  const provider = async (baseUrl?: string) =>
    (await models({ provider: 'compatible', baseUrl, model: 'scriptd' })).provider;
  expect(await provider(open.url)).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('It has scripted'),
  });
  expect(await provider(locked.url)).toMatchObject({ status: 'problem', remedy: expect.stringContaining('API_KEY') });
  expect(await provider()).toMatchObject({ status: 'problem', remedy: expect.stringContaining('--base-url') });
  const down = await scriptedModel([]);
  await down.close();
  expect(renderFindings([(await provider(down.url))!])).toMatch(
    /^problem +Model +Could not connect.*\n +→ Start the server/,
  );
});

it('a narrow report breaks its lines between clauses, and never inside a command', () => {
  const remedy = 'Run python -m pip install debugpy, or let Tracefix do it.';
  const report = renderFindings([{ name: 'debugpy', status: 'warning', detail: 'Not found.', remedy }], {
    columns: 50,
  });
  expect(report.split('\n')).toEqual([
    'warning  debugpy    Not found.',
    '                    → Run python -m pip install debugpy,',
    '                      or let Tracefix do it.',
    '',
  ]);
});
