import { readFileSync } from 'node:fs';
import path from 'node:path';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { providerForPack } from '../../src/connection/pack-provider';
import { loadPack } from '../../src/fixers/packs/load';
import { debug, type DebugOptions, type EngineEvent } from '../../src/index';
import { tracefix } from '../cli/tracefix';
import { makeFolder, type Files } from '../support/folders';
import { scriptedModel } from '../support/model';

const stats =
  'class Stats:\n    def mean(self, values):\n        return sum(values) / len(values)\n\n\nprint(Stats().mean([]))\n';
const trace =
  'Traceback (most recent call last):\n  File "stats.py", line 3, in mean\nZeroDivisionError: division by zero\n';
const mended = 'def mean(self, values):\n    if not values:\n        return 0\n    return sum(values) / len(values)';
const block = (code: string) => `Here:\n\`\`\`python\n${code}\n\`\`\`\n`;

const agent = `name: Two steps
provider:
  name: ollama
  model: wished
entrypoint: look
stages:
  - name: look
    prompt: |
      Look at {{ .Input.trace }}
      and {{ .Input.code }} with {{ .Input.nothing | default "no \\"more\\"" }}.
    response_processor: keep
    next_stage_selector: onward
  - name: mend
    prompt: "Mend it, given {{ .Input.analysis }}"
    response_processor: take
`;
const lua = `function keep(response, agent_context)
  agent_context.analysis = response.content
  return { size = #response.content }
end
function onward(previous_output) return previous_output.size > 0 and "mend" or nil end
function take(response)
  return { fix_proposal_code = response.content:match("\`\`\`python\\n(.-)\\n\`\`\`"):strip() }
end
`;
const manifest = `[provider.ollama]
base_url = "http://pack.invalid"

[mcp.commands.go]
agent_input_map = {
  trace = "mcp_event.traceback",
  code = "mcp_event.code_context"
}
`;
const makePack = (files: Files = {}) =>
  makeFolder({ 'agent.aip': agent, 'main.lua': lua, 'aipack.toml': manifest, ...files });

async function runPack(pack: string, replies: string[], options: DebugOptions = {}) {
  const { url, requests } = await scriptedModel(replies);
  const model = { provider: 'ollama', baseUrl: url, model: 'scripted' } as const;
  const report = await debug({ cwd: makeFolder({ 'stats.py': stats }), error: trace, pack, model, ...options });
  return { report, requests };
}

test('the starter pack gives a verified fix on the command line, after a refuted one', async () => {
  const root = makeFolder({ 'stats.py': stats });
  const pack = path.join(root, '../pack');
  expect((await tracefix(root, ['pack', 'init', pack])).status).toBe(0);
  expect((await tracefix(root, ['pack', 'init', pack])).stderr).toContain('exists already');
  const wrong = block('def mean(self, values):\n    return sum(values) // len(values)');
  const { flags, requests } = await scriptedModel([
    'Empty.',
    wrong,
    'Try [].',
    'Still empty.',
    block(mended),
    'Try [1].',
  ]);
  const { json } = await tracefix(root, [
    'run',
    '--json',
    '--apply',
    '--pack',
    pack,
    ...flags,
    '--',
    'python3',
    'stats.py',
  ]);
  expect(requests[3]!.text).toContain('did not work');
  expect(json).toMatchObject({ outcome: 'verified', diagnosis: 'Still empty.', manualChecks: ['Try [1].'] });
  expect(readFileSync(path.join(root, 'stats.py'), 'utf8')).toBe(
    stats.replace('        return', '        if not values:\n            return 0\n        return'),
  );
});

test('a stage asks the user, and the next prompt has the answer', async () => {
  const askUser = async (question: string) => `To "${question}": zero.`;
  const starter = path.resolve(__dirname, '../../examples/pack');
  const { requests } = await runPack(starter, ['Empty.\nQUESTION: What then?', block(mended), 'Try [].'], { askUser });
  expect(requests[1]!.text).toContain('The author says: To "What then?": zero.');
});

test.each([
  ['at the margin', block(mended)],
  ['at its own depth, with CRLF', block(mended.replace(/^/gm, '    ')).replaceAll('\n', '\r\n')],
])('a code block %s replaces the span', async (_, reply) => {
  const { report, requests } = await runPack(makePack(), ['{{ .Input.code }}', reply]);
  expect(requests[0]!.text).toMatch(/ZeroDivisionError[^]*and {5}def mean.*\n.*len\(values\) with no "more"\./);
  expect(requests[1]!.text).toBe('Mend it, given {{ .Input.code }}');
  expect(report.patch).toContain('+        if not values:\n+            return 0\n         return sum');
});

const guard = '    if not values:\n        return 0\n';
const mean = 'def mean(values):\n    return sum(values) / len(values)\n';
const guarded = mean.replace('\n', `\n${guard}`);
const main = 'if __name__ == "__main__":\n    rows = []\n    # Show it.\n    print(mean(rows))\n    print(sys.argv)\n';
const script = `import sys\n\n${mean}\n${main}`;
const mendedScript = script.replace(mean, guarded);
const carefulCaller = script.replace('    print(mean(rows))', '    print(mean(rows) if rows else "none")');
const mendedStats = stats.replace('        return', `${guard.replace(/^ /gm, '     ')}        return`);

test.each([
  ['the whole script', script, 4, `# stats.py\n${mendedScript.replace('    # Show it.\n', '')}`, mendedScript],
  ['the whole script, mended in the caller', script, 4, carefulCaller, carefulCaller],
  [
    'a made-up sample of use',
    script,
    4,
    `${guarded}\nif __name__ == "__main__":\n    mean([1])\nmean([2])`,
    mendedScript,
  ],
  ['a new import', script, 4, `import math\n\n${guarded}`, mendedScript.replace('sys\n', 'sys\nimport math\n')],
  ['one function of the script that was shown', script, 9, guarded, mendedScript],
  ['the class of a method', stats, 3, mendedStats, mendedStats],
])('a code block with %s leaves the rest of the file as it is', async (_, source, line, code, expected) => {
  const root = makeFolder({ 'stats.py': source });
  const error = trace.replace('line 3, in mean', `line ${line}, in ${line === 9 ? '<module>' : 'mean'}`);
  const { report } = await runPack(makePack(), ['Empty.', block(code)], { cwd: root, error });
  expect(applyPatch(source, report.patch!)).toBe(expected);
});

test.each([
  [{ 'agent.aip': agent.replace('entrypoint: look', 'entrypoint: [look') }, /agent\.aip:\d+: /],
  [{ 'agent.aip': agent.replace('entrypoint: look', 'entrypoint: peek') }, /agent\.aip:5: No stage is named "peek"/],
  [{ 'agent.aip': agent.replace('.Input.code', 'range .Input') }, /agent\.aip:10: \{\{ range/],
  [{ 'agent.aip': agent.replace('next_stage_selector', 'next_stage') }, /agent\.aip:12: .*next_stage/],
  [{ 'aipack.toml': manifest.replace('mcp_event.code_context', 'env.HOME') }, /aipack\.toml:7: /],
  [{ 'aipack.toml': '[agent]\npath = ' }, /aipack\.toml:2: /],
  [{ 'aipack.toml': 'format = 2' }, /aipack\.toml:1: .*newer Tracefix/],
  [{ 'aipack.toml': '[agent]\npath = "../outside.aip"', '../outside.aip': agent }, /outside the pack's folder/],
])('a bad pack names its file, line and cause (%#)', (files, message) =>
  expect(loadPack(makePack(files))).rejects.toThrow(message),
);

test.each([
  ['function keep(\nend', /main\.lua:2: /],
  ['function keep() end', /agent\.aip:7: main\.lua defines no function "onward"/],
  [`${lua}function onward() return "nowhere" end`, /chose "nowhere"/],
  [`${lua}function keep() return io.open("stats.py") end`, /main\.lua:9: .*global 'io'/],
  [`${lua}function keep() os.execute("true") end`, /main\.lua:9: .*'execute'/],
  [`${lua}function keep() return require("os") or load("") end`, /main\.lua:9: .*'require'/],
  [`${lua}function keep() return { ("x"):rep(1e8) } end`, /limit of 64 MiB/],
])('a faulty script is stopped, with its line (%#)', async (script, message) => {
  expect((await runPack(makePack({ 'main.lua': script }), ['Empty.'])).report.problem?.message).toMatch(message);
});

test('runaway Lua is stopped while the host goes on', async () => {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 10);
  const script = `${lua}function keep() while true do pcall(function() while true do end end) end end`;
  const { report } = await runPack(makePack({ 'main.lua': script }), ['Empty.']).finally(() => clearInterval(timer));
  expect(report.problem?.message).toMatch(/main\.lua:\d+: keep or onward ran past the limit of 5 s/);
  expect(ticks).toBeGreaterThan(20);
});

test('an endless cycle of stages stops at the budget', async () => {
  const pack = makePack({ 'main.lua': `${lua}function onward() return "look" end` });
  const { report, requests } = await runPack(pack, Array(9).fill('Again.'), { budget: { modelCalls: 4 } });
  expect([report.problem?.code, requests.length]).toEqual(['over-budget', 4]);
});

test("the user's provider wins, and the pack's needs a yes and gets no key", async () => {
  const pack = await loadPack(makePack());
  const own = { provider: 'ollama', baseUrl: 'http://own.invalid' } as const;
  expect((await providerForPack(pack, own)).settings).toEqual({ ...own, model: 'wished' });
  await expect(providerForPack(pack, { provider: 'none' })).rejects.toThrow(
    'pack.invalid, which you have not approved',
  );
  expect(await providerForPack(pack, {}, async () => true)).toMatchObject({
    settings: { baseUrl: 'http://pack.invalid' },
    keyless: true,
  });
});

test('with no model, the progress and the result say that the pack is not used', async () => {
  const pack = makePack();
  const note = `The pack "${pack}" is not used, since it needs a model.`;
  const events: EngineEvent[] = [];
  const report = await debug({
    cwd: makeFolder({ 'stats.py': stats }),
    error: trace,
    pack,
    model: { provider: 'none' },
    onEvent: (event) => events.push(event),
  });
  expect(events).toContainEqual({ kind: 'progress', message: note });
  expect(report.problem).toMatchObject({ code: 'no-model', message: expect.stringContaining(note) });
});
