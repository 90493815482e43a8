import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readRefusals } from '../../src/run/containment/refusals';
import { describeAccess } from '../../src/system/access';
import { makeFolder } from '../support/folders';

const probes = path.resolve('src/probes/python');
const executable = 'C:\\Zoë\\"old"\\python';

/** Starts up as Python 3.8 would. The program prints the probes that it met, and a value from its own sitecustomize. */
function runAsOldPython(variables: Record<string, string>) {
  const folder = makeFolder({ 'sitecustomize.py': 'import builtins\nbuiltins.SIZE = 3\n' });
  const program = `import site, sys
sys.version_info = (3, 8, 20)
sys.executable = r'${executable}'
site.execsitecustomize()
print([name for name in sys.modules if name.startswith("tracefix")], SIZE)`;
  const env = { PATH: process.env.PATH, PYTHONPATH: [probes, folder].join(path.delimiter), ...variables };
  const options = { cwd: makeFolder(), env: { ...env, TRACEFIX_GUARD_FOLDER: folder }, encoding: 'utf8' } as const;
  return { folder, ...spawnSync('python3', ['-S', '-B', '-c', program], options) };
}

const rerun = (guards: string) => ({ TRACEFIX_PROBE_REPORTS: makeFolder(), TRACEFIX_GUARDS: guards });

it('starts the probes with syntax that Python 2.7 can read', () => {
  const check = `import ast, sys
nodes = ast.walk(ast.parse(sys.stdin.read(), feature_version=(3, 4)))
kinds = (ast.ImportFrom, ast.JoinedStr, ast.AnnAssign, ast.FunctionDef)
print([node.lineno for node in nodes if isinstance(node, kinds)])`;
  const input = readFileSync(path.join(probes, 'sitecustomize.py'));
  expect(spawnSync('python3', ['-c', check], { input, encoding: 'utf8' }).stdout).toBe('[]\n');
});

it.each([
  ["in the user's own run", () => ({ TRACEFIX_REQUESTS: 'unused' })],
  ['in a sandbox', () => rerun('private')],
  ['once it is allowed', () => ({ ...rerun('files network programs'), TRACEFIX_GUARD_PROGRAMS: 'go python3.8' })],
])('runs an old Python with no probe %s', (_, variables) => {
  expect(runAsOldPython(variables())).toMatchObject({ status: 0, stdout: '[] 3\n', stderr: '' });
});

it("names an old Python, so that the project's tests run with it too", () => {
  const variables = rerun('private');
  runAsOldPython(variables);
  const reports = variables.TRACEFIX_PROBE_REPORTS;
  const events = readdirSync(reports).map((name) => JSON.parse(readFileSync(path.join(reports, name), 'utf8')));
  expect(events).toEqual([{ kind: 'interpreter', path: executable }]);
});

it('does not rerun an old Python that nothing would contain', async () => {
  const { status, stdout, folder } = runAsOldPython(rerun('files network programs'));
  expect({ status, stdout }).toEqual({ status: 126, stdout: '' });
  expect((await readRefusals(folder, [])).map(describeAccess)).toEqual([
    'runs python3.8 uncontained (use Python 3.9 or later to avoid that)',
  ]);
});

it.each(['TRACEFIX_WATCH', 'TRACEFIX_DEBUG_PYTHON'])('says why %s has no effect on an old Python', (name) => {
  expect(runAsOldPython({ [name]: 'cpu' })).toMatchObject({
    stdout: '[] 3\n',
    stderr: 'Tracefix cannot watch or debug Python 3.8. Use Python 3.9 or later.\n',
  });
});
