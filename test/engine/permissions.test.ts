import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { debugTask, verifyTask } from '../../src/engine/api/tasks';
import type { AccessRequest } from '../../src/verify/approvals';
import { inBothLayers, startCounter } from '../run/real-things';
import { makeFolder } from '../support/folders';

const never = new AbortController().signal;
const post = (port: number) => `urllib.request.urlopen("http://localhost:${port}/", b"charge")`;
const diff = (file: string, from: string, to: string) =>
  `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
const command = ['python3', 'bill.py'];

async function billing(...lines: ((port: number) => string)[]) {
  const server = await startCounter();
  const code = ['import urllib.request', 'total = 3', ...lines.map((line) => line(server.port))];
  const cwd = makeFolder({ 'bill.py': `${code.join('\n')}\n` });
  return { server, cwd, target: `127.0.0.1:${server.port}` };
}
const typo = () => 'print(totl)';

inBothLayers((isSandboxed) => {
  it('leaves a fix unverified when the patched run is refused, and gives the flag', async () => {
    const { server, cwd, target } = await billing(typo, post);
    const report = await debugTask({ cwd, command }, {}, never);
    expect(report).toMatchObject({ outcome: 'unverified', blocked: [{ kind: 'network', target }] });
    expect(report.reason).toContain(`It connects to localhost:${server.port}`);
    expect(report.reason).toContain(`--allow ${target}`);
    expect(server.requests).toBe(0);
  });

  it('never takes a refusal for the bug', async () => {
    const { server, cwd, target } = await billing(post, typo);
    const found = await debugTask({ cwd, command }, {}, never);
    expect(found).toMatchObject({ outcome: 'no-fix', failure: null, blocked: [{ target }] });
    const judged = await verifyTask({ cwd, command, patch: diff('bill.py', typo(), 'print(total)') }, {}, never);
    expect(judged).toMatchObject({ outcome: 'unverified', blocked: [{ target }] });
    expect(server.requests).toBe(0);
  });

  it('verifies past a refusal that the program survives, and lists it', async () => {
    const { server, cwd, target } = await billing((port) => `try: ${post(port)}\nexcept OSError: pass`, typo);
    expect(await debugTask({ cwd, command }, {}, never)).toMatchObject({ outcome: 'verified', blocked: [{ target }] });
    expect(server.requests).toBe(0);
  });

  it('with permission, says how often a script will run, and runs it once as it is and once patched', async () => {
    const { server, cwd } = await billing(post, () => 'print(str(total).stirp())');
    const asked: AccessRequest[] = [];
    const approveAccess = async (request: AccessRequest) => asked.push(request) > 0;
    const report = await debugTask({ cwd, command }, { approveAccess }, never);
    expect(report, report.reason).toMatchObject({ outcome: 'verified', blocked: [] });
    expect(asked.map(({ question }) => question)).toEqual([
      expect.stringContaining('once as it is, and once for each patch'),
    ]);
    expect(server.requests).toBe(2);
  });

  it("says that a script will run too, when only the project's tests need the permission", async () => {
    const { server, cwd } = await billing((port) => `try: ${post(port)}\nexcept OSError: pass`, typo);
    fs.writeFileSync(path.join(cwd, 'test_a.py'), `import urllib.request\ndef test_a(): ${post(server.port)}\n`);
    const asked: string[] = [];
    const report = await debugTask(
      { cwd, command },
      { approveAccess: async (it) => asked.push(it.question) > 0 },
      never,
    );
    expect([report.outcome, asked]).toEqual(['verified', [expect.stringMatching(/once for each patch.*Tests may/)]]);
  });

  if (isSandboxed && process.platform === 'linux')
    it.each([
      ['the fix', 'ech done || exit\nln "$(mktemp)" kept\n'],
      ['the command as it is', 'ln "$(mktemp)" kept || exit\nech done || exit\n'],
    ])('takes no link between its layers for a bug of %s', async (_, script) => {
      const cwd = makeFolder({ 'bill.sh': script });
      const patch = diff('bill.sh', 'ech done || exit', 'echo done || exit');
      const report = await verifyTask({ cwd, command: ['sh', 'bill.sh'], patch }, {}, never);
      expect(report).toMatchObject({
        outcome: 'unverified',
        reason: expect.stringMatching(/keeps apart.*--allow all$/),
      });
    });

  it('asks once for a test suite that needs a server', async () => {
    const server = await startCounter();
    const cwd = makeFolder({
      'shop.py': 'def total(prices):\n    return sum(price)\n',
      'test_shop.py': `import urllib.request, shop\ndef test_total():\n    assert shop.total([1]) == 1\ndef test_server():\n    ${post(server.port)}\n`,
    });
    let questions = 0;
    const report = await debugTask(
      { cwd, command: ['pytest', '-q'] },
      { approveAccess: async () => ++questions > 0 },
      never,
    );
    expect([report.outcome, questions], report.reason).toEqual(['verified', 1]);
  });

  it.each([
    ['a shell script', 'bill.sh', ['sh', 'bill.sh'], 'ech done', 'echo done', 'curl'],
    ['a Go program', 'main.go', ['go', 'run', 'main.go'], '\tprintln(rows[1])', '\tprintln(rows[0])', 'go'],
  ])('keeps %s that posts, appends and deletes from doing any of it', async (_, file, given, wrong, right, program) => {
    const server = await startCounter();
    const outside = makeFolder({ log: '', old: '' });
    const url = `http://127.0.0.1:${server.port}/`;
    const cwd = makeFolder({
      'bill.sh': `curl -s -d x ${url} 2> /dev/null\necho row >> ${outside}/log\nrm ${outside}/old\nech done\n`,
      'main.go': `package main\n\nimport (\n\t"net"\n\t"os"\n)\n\nfunc main() {\n\tif c, err := net.Dial("tcp", "127.0.0.1:${server.port}"); err == nil {\n\t\tc.Write([]byte("GET / HTTP/1.0\\r\\n\\r\\n"))\n\t}\n\tos.WriteFile("${outside}/log", []byte("row"), 0o644)\n\tos.Remove("${outside}/old")\n\trows := []int{1}\n\tprintln(rows[1])\n}\n`,
    });
    const report = await verifyTask({ cwd, command: given, patch: diff(file, wrong, right) }, {}, never);
    if (!isSandboxed) expect(report.blocked).toContainEqual({ kind: 'program', target: program });
    expect(report.outcome, report.reason).toBe(isSandboxed ? 'verified' : 'unverified');
    expect([server.requests, fs.readFileSync(path.join(outside, 'log'), 'utf8'), fs.readdirSync(outside)]).toEqual([
      0,
      '',
      ['log', 'old'],
    ]);
  });

  it('asks about a risky patch only where no sandbox holds it', async () => {
    const cwd = makeFolder({ 'bill.py': 'import os\nprint(totl)\n', 'old.tmp': '' });
    const patch = diff('bill.py', 'print(totl)', 'print(os.remove("old.tmp"))');
    const { reason } = await verifyTask({ cwd, command, patch }, {}, never);
    expect(reason.includes('--allow-risky'), reason).toBe(!isSandboxed);
  });
});
