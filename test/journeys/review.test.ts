import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders';
import { analysisReply, editsReply } from '../support/scripted-model';
import { useWorkbench } from './workbench';
import { startCounter } from '../run/real-things';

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
const guard = (file: string, value = '0.0') =>
  edit(file, `    if not scores:\n        return ${value}\n    return sum(scores) / len(scores)`);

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

async function crashAndDebug(file: string, source: string | Buffer = average) {
  bench.write({ [file]: source });
  await bench.editor.runInTerminal(`clear; python ${file}`);
  await bench.captured(1);
  await bench.debugLatest();
  await bench.click('Run and verify');
}

test('a refuted patch goes back to the model, and the verified one is shown in both themes', async () => {
  const { editor, model } = bench;
  model.enqueue(analysis, edit('scores.py', '    return sum(scores) // len(scores)'), guard('scores.py'));
  await crashAndDebug(
    'scores.py',
    `${average}# connects with ${secret}\n`.replace(
      'def average',
      `DSN = "postgres://shop:${secret}@db/shop"\n\n\ndef average`,
    ),
  );
  await bench.button('Accept').waitFor();
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(model.requests).toHaveLength(3);
  expect(model.requests[2].text).toMatch(/integer (division|modulo)|division by zero/);
  expect(JSON.stringify(model.requests.map((request) => request.body))).not.toContain(secret);
  await bench.sees(/[45] checks passed/);

  await bench.click('Open scores.py in the diff editor');
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  for (const [theme, name] of [
    ['Default Dark Modern', 'dark'],
    ['Default Light Modern', 'light'],
  ]) {
    await editor.setSettings({ 'workbench.colorTheme': theme });
    await editor.panel.locator(`body.vscode-${name}`).waitFor();
    await editor.screenshot(`verified-${name}`);
  }
  await bench.click('Show what was sent (3 requests)');
  await editor.page.locator('.view-line', { hasText: /Request.1,.to/ }).waitFor();
});

test('Accept is one undo step and saves no other byte, and the panel follows Ctrl+Z and typing', async () => {
  const { editor, model } = bench;
  const source = `\uFEFF# keeps its trailing spaces   \n${average.trimEnd()}`.replaceAll('\n', '\r\n');
  model.enqueue(analysis, guard('windows.py'));
  await crashAndDebug('windows.py', source);
  await bench.click('Accept');
  await bench.sees('Applied and saved.');
  expect(bench.read('windows.py')).toBe(
    source.replace('    return', '    if not scores:\r\n        return 0.0\r\n    return'),
  );
  await editor.openFile('windows.py');
  await editor.page.keyboard.press('Control+z');
  await editor.runCommand('File: Save without Formatting');
  await expect.poll(() => bench.read('windows.py')).toBe(source);
  await bench.button('Accept').waitFor();
  await editor.page.locator('.squiggly-error').waitFor();
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  await editor.page.keyboard.insertText('# mine');
  await expect.poll(bench.verdict).toContain('Out of date');
  await editor.runCommand('File: Revert File');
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

test('markup from the model stays text, and a rerun waits for permission to reach a server', async () => {
  const { editor, model } = bench;
  const markup = `<img src="${model.url}/a.png"> ![b](${model.url}/b.png) [c](command:workbench.action.quit)`;
  const server = await startCounter();
  const risky = `    import urllib.request\n\n    urllib.request.urlopen("http://localhost:${server.port}")\n    return sum(scores) / max(len(scores), 1)`;
  model.enqueue(analysisReply({ rootCause: markup }), edit('risky.py', risky));
  await crashAndDebug('risky.py');
  await bench.sees(/Let this run reach outside the copy\?\s+.*connects to localhost/);
  await editor.screenshot('permission');
  await bench.sees(markup);
  expect(await editor.panel.locator('#app img, #app a').count()).toBe(0);
  await bench.click("Don't allow");
  expect(await bench.verdict()).toMatch(/needs your permission/);
  expect(server.requests).toBe(0);
});

test('the picker connects an OpenAI-compatible server with a key', async () => {
  const { editor, model } = bench;
  await editor.runCommand('Connect a Model');
  await bench.pick('OpenAI-compatible server');
  await bench.answer("The server's address", `${model.url}/v1`);
  await bench.answer('The API key', 'key-for-this-journey');
  model.enqueue('OK');
  await bench.pick('scripted');
  await bench.sees('Model: scripted (compatible)');
  model.enqueue(analysis, guard('picked.py'));
  await crashAndDebug('picked.py');
  expect(await bench.verdict()).toMatch(/^\s*Verified/);
  expect(model.requests[1]).toMatchObject({
    path: '/v1/chat/completions',
    headers: { authorization: 'Bearer key-for-this-journey' },
  });
});
