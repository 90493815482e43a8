import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import { flask, freePort, postOrder } from '../servers/apps';
import { writeFiles } from '../support/folders';
import { analysisReply, editsReply, errorReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';

const average = `def average(scores):
    return sum(scores) / len(scores)


for team, scores in {"red": [3, 5], "blue": []}.items():
    print(team, average(scores))
`;
const secret = 'pg-4f9a7c21e8b3';
const analysis = analysisReply({
  rootCause: 'The blue team has no scores, so `average` divides by `len([])`, which is zero.',
  manualChecks: ['Run the program and look at the line for the blue team.'],
});
const edit = (file: string, replace: string) =>
  editsReply([{ kind: 'replace', path: file, search: '    return sum(scores) / len(scores)', replace }]);
const guard = (file: string) =>
  edit(file, '    if not scores:\n        return 0.0\n    return sum(scores) / len(scores)');

const bench = useWorkbench({
  provider: 'ollama',
  files: {
    '.env': `DATABASE_PASSWORD=${secret}\n`,
    'needs_shell.py': `import os\n\nfrom units import percent\n\nTEAM = os.environ["TEAM"]\n\n\n${average}print(TEAM, percent(1))\n`,
  },
  prepare(folder) {
    const venv = path.join(folder, '..', 'outside-venv');
    execFileSync('python', ['-m', 'venv', '--without-pip', venv]);
    const packages = execFileSync(path.join(venv, 'bin/python'), [
      '-c',
      'import site; print(site.getsitepackages()[0])',
    ]);
    writeFiles(String(packages).trim(), { 'units.py': 'def percent(part):\n    return f"{part:.0%}"\n' });
  },
  settings: { 'files.trimTrailingWhitespace': true, 'files.insertFinalNewline': true },
});
const { textOf } = bench;

/** The editor shows no toast for a fourth notification within 800 ms, and no person answers that fast. */
async function tryAgain() {
  await sleep(1000);
  await bench.editor.page.getByRole('button', { name: 'Try Again' }).click();
}

test('the picker finds Ollama, says what a model offers, downloads another and tests it', async () => {
  const { editor, model } = bench;
  await editor.runCommand('Tracefix: Connect a Model');
  await bench.pick(`1 model at ${model.url}`);
  await expect.poll(textOf('.quick-input-list')).toMatch(/scripted\s*16,384 tokens of context, tools, vision/);
  await bench.pick('Download a model');
  await bench.answer('The model to download', 'absent');
  await expect.poll(textOf('.notification-list-item-message')).toContain('found no model named "absent"');
  await tryAgain();
  model.enqueue(...Array(3).fill(errorReply(500, 'out of memory')), 'OK');
  await bench.answer('The model to download', 'coder:7b');
  await expect.poll(textOf('.notification-list-item-message')).toContain('out of memory');
  await tryAgain();
  await bench.sees('Model: coder:7b (ollama)');
  expect(model.lookUps.findLast(({ path }) => path === '/api/pull')?.body.name).toBe('coder:7b');
});

test('the doctor reports on terminals, tools and the model', async () => {
  const { editor, model } = bench;
  bench.writeForThisJourney({ 'test_cart.py': 'def test_total():\n    assert True\n' });
  await editor.runInTerminal('python --version');
  await editor.runCommand('Tracefix: Doctor');
  const report = textOf('.editor-instance .view-lines');
  await expect.poll(report).toMatch(/ok +Terminals +Tracefix sees failures/);
  for (const line of [/ok +Python +3\./, /ok +Tests .*pytest/, /ok +Model +ollama/, /ok +Context +16,384/]) {
    expect(await report()).toMatch(line);
  }
  await editor.screenshot('doctor');
  expect(model.requests).toEqual([]);
});

test('a server is connected with a key, its second patch is verified, and Accept is one undo step that the panel follows', async () => {
  const { editor, model } = bench;
  await editor.runCommand('Connect a Model');
  await bench.pick('OpenAI-compatible server');
  await bench.answer("The server's address", `${model.url}/v1`);
  await bench.answer('The API key', 'key-for-this-journey');
  model.enqueue('OK');
  await bench.pick('scripted');
  await bench.sees('Model: scripted (compatible)');

  model.reset();
  model.enqueue(analysis, edit('scores.py', '    return sum(scores) // len(scores)'), guard('scores.py'));
  const start = `\uFEFF# keeps its trailing spaces   \nDSN = "postgres://shop:${secret}@db/shop"\n\n\n`;
  const source = `${start}${average}# connects with ${secret}`.replaceAll('\n', '\r\n');
  bench.write({ 'scores.py': source });
  await editor.runInTerminal('clear; python scores.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
  await bench.button('Accept').waitFor();
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(model.requests).toHaveLength(3);
  expect(model.requests[0]).toMatchObject({
    path: '/v1/chat/completions',
    headers: { authorization: 'Bearer key-for-this-journey' },
  });
  expect(model.requests[2].text).toMatch(/integer (division|modulo)|division by zero/);
  expect(JSON.stringify(model.requests.map((request) => request.body))).not.toContain(secret);
  await bench.sees(/[45] checks passed/);
  await bench.click('Open scores.py in the diff editor');
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await editor.screenshot('verified');
  await bench.click('Show what was sent (3 requests)');
  await editor.page.locator('.view-line', { hasText: /Request.1,.to/ }).waitFor();

  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  expect(bench.read('scores.py')).toBe(
    source.replace('    return', '    if not scores:\r\n        return 0.0\r\n    return'),
  );
  await editor.openFile('scores.py');
  await editor.page.keyboard.press('Control+z');
  await editor.runCommand('File: Save without Formatting');
  await expect.poll(() => bench.read('scores.py')).toBe(source);
  await bench.button('Accept').waitFor();
  await editor.page.locator('.squiggly-error').waitFor();
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await editor.page.keyboard.insertText('# mine');
  await expect.poll(bench.verdict).toContain('Out of date');
  await editor.runCommand('File: Revert File');
});

test('a 500 in the terminal goes to Accept, with the server still running', async () => {
  const { editor } = bench;
  const port = await freePort();
  bench.writeForThisJourney(flask.files);
  await editor.startInTerminal(`${path.join(pythonToolsBin, 'flask')} run --debug --port ${port}`);
  expect((await postOrder(port)).status).toBe(500);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('The log names POST /orders');
  await editor.screenshot('server-request');
  await bench.click('Restart with Tracefix');
  await bench.sees('Send the failing request again');
  expect((await postOrder(port)).status).toBe(500);
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Verified[^]*POST \/orders now succeeds/);
  await editor.screenshot('server-verified');
  expect((await postOrder(port)).status).toBe(500);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  await expect.poll(async () => (await postOrder(port)).text()).toMatch(/"total": 6/);
  await editor.runCommand('Terminal: Kill All Terminals');
});

test('a crash that needs an activated venv outside the tree and an exported variable verifies in its terminal', async () => {
  const { editor, model } = bench;
  model.enqueue(analysis, guard('needs_shell.py'));
  await editor.newTerminal();
  await editor.runInTerminal('source ../outside-venv/bin/activate && export TEAM=red');
  await editor.runInTerminal('python needs_shell.py');
  await bench.captured(1);
  await bench.debugLatest();
  await bench.sees('cannot see what was exported or activated');
  await bench.click('Run and verify');
  expect(await bench.verdict()).toMatch(/^\s*Unverified/);
  await editor.screenshot('unverified');
  await bench.click("Use this terminal's environment");
  await expect.poll(bench.verdict).toMatch(/^\s*Verified/);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  expect(await editor.runInTerminal('python needs_shell.py')).toBe(0);
});
