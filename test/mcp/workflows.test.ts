import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { isAlive, languages, makeProject, shop } from '../debugger/sessions';
import { makeFolder } from '../support/folders';
import { connect, type Reply } from './server';

let agent: Awaited<ReturnType<typeof connect>>;
beforeAll(async () => {
  agent = await connect(tmpdir());
});
afterAll(async () => {
  expect(agent.protocolErrors).toEqual([]);
  await agent.client.close();
});

describe.each(languages)('$program', ({ program, file }) => {
  const isPython = program === 'python';
  const project = (python: string, node: string) => makeFolder({ [file]: isPython ? python : node });

  test('debugs a failing script', async () => {
    const root = project(
      'def greet(user):\n    return user.name\nusers = {"ann": {"age": 30}}\ngreet(users.get("bob"))\n',
      'function greet(user) {\n  return user.name; }\nconst users = { ann: { age: 30 } };\ngreet(users.bob);\nmodule.exports = () => users;\n',
    );
    const { started, use, locals } = await agent.start(root, program, file);
    expect(started).toMatchObject({ status: 'success', state: 'paused' });
    const { breakpointId, verified } = await use('set_breakpoint', { file: path.join(root, file), line: 2 });
    expect(verified).toBe(true);
    await use('set_exception_breakpoint');
    expect(await use('continue')).toMatchObject({
      state: 'paused',
      location: { file: path.join(root, file), line: 2 },
    });
    expect(await locals()).toEqual({ user: isPython ? 'None' : 'undefined' });
    expect((await use('get_stack')).stack).toMatchObject([{ function: 'greet', line: 2 }, { line: 4 }]);
    const [users] = (await use('get_global_variables')).variables.filter(({ name }: Reply) => name === 'users');
    expect((await use('inspect_object', users)).properties).toMatchObject([{ members: [{ value: '30' }] }]);
    expect(await use('switch_stack_frame', { frameIndex: 1 })).toMatchObject({ frame: { line: 4 } });
    expect(await use('toggle_breakpoint', { breakpointId })).toMatchObject({ enabled: false });
    expect((await use('list_breakpoints')).breakpoints).toMatchObject([
      { line: 2, enabled: false },
      { uncaught: true },
    ]);
    expect(await use('continue')).toMatchObject({ reason: 'exception', location: { line: 2 } });
    expect(await use('continue')).toMatchObject({
      state: 'terminated',
      exitCode: 1,
      output: expect.stringContaining('name'),
    });
    await use('stop_session');
  });

  test('debugs a failing test', async () => {
    const testFile = isPython ? 'tests/test_user.py' : 'tests/user.test.js';
    const root = makeProject({
      'package.json': '{ "name": "users" }',
      [testFile]: isPython
        ? 'def test_name():\n    name = "John".lower()\n    assert name == "John"\n'
        : "test('name', () => {\n  const name = 'John'.toLowerCase();\n  expect(name).toBe('John');\n});\n",
    });
    const runner = isPython ? ['-m', 'pytest', testFile] : ['../node_modules/.bin/jest', testFile, '--runInBand'];
    const { started, use, locals } = await agent.start(root, program, ...runner);
    await use('set_breakpoint', { file: path.join(root, testFile), line: 3 });
    expect(await use('continue')).toMatchObject({ state: 'paused', location: { line: 3 } });
    const state = await use('inspect', { expression: isPython ? 'list(name)' : 'expect.getState()' });
    expect(state).toMatchObject({ type: isPython ? 'list' : 'object', objectId: expect.any(String) });
    expect((await locals()).name).toMatch(/^.john.$/);
    await use('stop_session');
    expect(isAlive(started.pid)).toBe(false);
  });

  test('detects an infinite loop', async () => {
    const cwd = project(
      'def process_items(items):\n    while items: pass\nprocess_items([1])\n',
      'function processItems(items) {\n  while (items.length);\n}\nprocessItems([1]);\n',
    );
    const found = await agent.call('debugger_detect_hang', {
      command: program,
      args: [file],
      cwd,
      timeout: 60_000,
      sampleInterval: 100,
    });
    expect(found).toMatchObject({ hung: true, location: `${path.join(cwd, file)}:2` });
    expect(found.stack[0]).toMatchObject({ function: expect.stringMatching(/^process/), file: path.join(cwd, file) });
  });

  test('steps through logic, and measures it', async () => {
    const { use, locals } = await agent.start(makeFolder(shop), program, file);
    await use('start_cpu_profile');
    const { breakpointId } = await use('set_breakpoint', { file, line: 11 });
    await use('set_hit_count_condition', { breakpointId, operator: '==', value: 4 });
    await use('continue');
    expect(await use('step_into')).toMatchObject({ location: { function: 'price', line: 3 } });
    expect(await use('step_over')).toMatchObject({ location: { line: 4 } });
    expect(await locals()).toMatchObject({ count: '4', cost: '20' });
    expect(await use('step_out')).toMatchObject({ location: { function: 'main' } });
    expect(await use('pause')).toMatchObject({ state: 'paused' });
    expect((await use('get_performance_metrics')).metrics.uptimeMs).toBeGreaterThan(0);
    expect(readFileSync((await use('stop_cpu_profile')).savedFile).length).toBeGreaterThan(0);
    if (isPython) expect(await use('take_heap_snapshot')).toMatchObject({ unit: 'bytes', rows: [] });
    await use('remove_breakpoint', { breakpointId });
    await use('set_function_breakpoint', { functionName: 'price', condition: 'count == 6' });
    await use('set_logpoint', { file, line: 4, logMessage: 'cost={cost}' });
    expect(await use('continue')).toMatchObject({ location: { function: 'price' }, output: 'cost=25\n' });
    await use('stop_session');
  });

  test('watches a variable change', async () => {
    const lines = 'balance = 1000\nbalance -= 100\nbalance += 250\n';
    const { use } = await agent.start(
      project(`${lines}print(balance)\n`, `let ${lines}console.log(balance);\n`),
      program,
      file,
    );
    const { watchId } = await use('add_watch', { expression: 'balance' });
    for (const line of [2, 3, 4]) await use('set_breakpoint', { file, line });
    for (const expected of [
      { value: '1000' },
      { changed: true, oldValue: '1000', newValue: '900' },
      { changed: true, oldValue: '900', newValue: '1150' },
    ]) {
      await use('continue');
      expect((await use('get_watches')).watches).toMatchObject([{ watchId, expression: 'balance', ...expected }]);
    }
    await use('remove_watch', { watchId });
    expect((await use('get_watches')).watches).toEqual([]);
    await use('stop_session');
  });
});

test('debugs compiled TypeScript by its own lines and names', async () => {
  const source = `interface User {
  name: string;
  age: number;
}
export function check(user: User): boolean {
  const isValid: boolean = user.age >= 18;
  return isValid;
}
check({ name: 'John', age: 30 });
`;
  const compilerOptions = { sourceMap: true, sourceRoot: '../src', module: ts.ModuleKind.CommonJS };
  const { outputText, sourceMapText = '' } = ts.transpileModule(source, { fileName: 'app.ts', compilerOptions });
  const root = makeFolder({ 'src/app.ts': source, 'dist/app.js': outputText, 'dist/app.js.map': sourceMapText });
  const file = path.join(root, 'src/app.ts');
  const { use, locals } = await agent.start(root, 'node', '--enable-source-maps', 'dist/app.js');
  expect(await use('set_breakpoint', { file, line: 7 })).toMatchObject({ verified: true });
  expect(await use('continue')).toMatchObject({ location: { file, line: 7 } });
  expect(await locals()).toEqual({ user: '{ name: "John", age: 30 }', isValid: 'true' });
  await use('stop_session');
});

test('20 sessions at once stay apart', { timeout: 300_000 }, async () => {
  const root = makeFolder({
    'app.js':
      'const own = Number(process.argv[2]);\nfor (let turn = 0; turn < 20; turn++)\n  console.log(own, turn);\n',
    'app.py': 'import sys; own = int(sys.argv[1])\nfor turn in range(20):\n    print(own, turn)\n',
  });
  const sessions = await Promise.all(
    Array.from({ length: 20 }, async (_, own) => {
      const [program, file] = own < 2 ? ['python', 'app.py'] : ['node', 'app.js'];
      return { own, file, ...(await agent.start(root, program, file, String(own))) };
    }),
  );
  await Promise.all(
    sessions.map(({ use, own, file }) => use('set_breakpoint', { file, line: 3, condition: `turn == ${own}` })),
  );
  await Promise.all(sessions.map(({ use }) => use('continue')));
  for (const { use, own } of sessions) {
    expect((await use('inspect', { expression: 'own * 100 + turn' })).value).toBe(String(own * 101));
    expect((await use('list_breakpoints')).breakpoints).toHaveLength(1);
    await use('stop_session');
  }
  expect(sessions.filter(({ started }) => isAlive(started.pid))).toEqual([]);
});
