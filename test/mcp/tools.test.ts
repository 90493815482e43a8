import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toResult } from '../../src/mcp/replies';
import { isAlive, shop } from '../debugger/sessions';
import { makeFolder, snapshotFolder } from '../support/folders';
import { startScriptedModel } from '../support/scripted-model';
import { patiently, processesWith } from '../verify/processes';
import { connect } from './server';

async function open(...args: Parameters<typeof connect>) {
  const agent = await connect(...args);
  onTestFinished(() => agent.client.close());
  return agent;
}

test('wrong arguments and unknown ids get clear errors, secrets stay in, and a debuggee goes with its client', async () => {
  const app = `const password = 'hunter2!x';\nconst note = process.env.SHOP_TOKEN;\nconsole.log(note);\nsetInterval(() => {}, 1e6);\n`;
  const token = 'k9Zq4mT7vB2xW8nR5pL3';
  const { client, start, errorOf } = await open(makeFolder({ 'app.js': app }), undefined, { SHOP_TOKEN: token });
  const { tools } = await client.listTools();
  expect(tools.filter(({ name }) => name.startsWith('debugger_'))).toHaveLength(29);
  expect(tools.filter(({ inputSchema }) => '$schema' in inputSchema)).toEqual([]);
  expect(tools.find(({ name }) => name === 'get_job')!.inputSchema.required).toEqual(['jobId']);
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]));
  expect(hints).toMatchObject({
    debugger_inspect: false,
    debugger_get_stack: true,
    fix_failure: false,
    parse_failures: true,
  });

  expect(await errorOf('debugger_start', { args: [] })).toContain('command');
  expect(await errorOf('debugger_start', { command: 'node', cwd: 'nowhere' })).toContain('was not found');
  expect(await errorOf('debugger_start', { command: 'node missing.js' })).toContain('Cannot find module');
  expect(await errorOf('debugger_continue', { sessionId: 'session-1' })).toContain('Session not found');
  expect(await errorOf('get_job', { jobId: 'job-1' })).toContain('Job not found');
  const { started, sessionId, use } = await start('.', 'node', 'app.js');
  expect(await errorOf('debugger_set_breakpoint', { sessionId, file: 'app.js', line: 'two' })).toContain('line');
  expect(await errorOf('debugger_remove_watch', { sessionId, watchId: 'watch-7' })).toContain('unknown-watch');
  expect(await errorOf('debugger_inspect_object', { sessionId, objectId: '7' })).toContain('unknown-object');

  await use('set_breakpoint', { file: 'app.js', line: 4 });
  const replies = JSON.stringify([
    await use('continue'),
    await use('get_local_variables'),
    await use('inspect', { expression: '({ password, note })' }),
    await use('add_watch', { expression: 'password' }),
    await errorOf('debugger_inspect', { sessionId, expression: 'JSON.parse("[]")[0][note]' }),
  ]);
  expect(replies).toContain('password');
  expect(replies).not.toMatch(new RegExp(`hunter2|${token}`));
  expect(await use('continue', { timeout: 0 })).toMatchObject({ state: 'running' });
  expect(await errorOf('debugger_get_stack', { sessionId })).toContain('must be paused');

  await client.close();
  await expect.poll(() => isAlive(started.pid), { timeout: 60_000 }).toBe(false);
});

test('fixes, verifies and parses without changing the workspace, with progress and as a job', async () => {
  const root = makeFolder({ 'app.py': 'total = 1\nprint(totl)\n' });
  const before = snapshotFolder(root);
  const { call, raw, errorOf } = await open(root);
  const messages: unknown[] = [];
  const fixed = await call(
    'fix_failure',
    { command: 'python', args: ['app.py'] },
    { onprogress: ({ message }) => messages.push(message) },
  );
  expect(fixed).toMatchObject({ outcome: 'verified', applied: false, patch: expect.stringContaining('+print(total)') });
  expect(messages).toContain('Verifying on a copy');

  const patch = fixed.patch.replace('+print(total)', '+print(tota)');
  const job = JSON.parse((await raw('verify_patch', { command: 'python app.py', patch, waitMs: 0 })).text);
  expect(job.status).toBe('running');
  expect((await call('get_job', { jobId: job.jobId })).outcome).not.toBe('verified');
  expect(await errorOf('verify_patch', { command: 'python app.py', patch: 'words' })).toMatch(/diff/);

  const { failures } = await call('parse_failures', { text: fixed.before.output });
  expect(failures).toMatchObject([{ type: 'NameError', location: { line: 2 } }]);
  expect(await errorOf('parse_failures', { file: 'missing.log' })).toContain('no such file');
  expect(snapshotFolder(root)).toEqual(before);
});

test.each(['request', 'job'])('cancelling the %s ends its program', async (what) => {
  const root = makeFolder({ 'app.js': 'setInterval(() => {}, 1e6);\n' });
  const word = randomUUID();
  const { raw, call } = await open(root);
  const cancel = new AbortController();
  const args = { command: ['node', 'app.js', word], waitMs: what === 'job' ? 0 : undefined };
  const reply = raw('fix_failure', args, { signal: cancel.signal }).catch(() => ({ text: '' }));
  await expect.poll(() => processesWith(word), patiently).toHaveLength(1);
  if (what === 'job') await call('cancel_job', JSON.parse((await reply).text));
  else cancel.abort();
  await expect.poll(() => processesWith(word), patiently).toEqual([]);
});

test('debug keeps steps, backtracks, outlasts a restart and asks the expert', async () => {
  const root = makeFolder({
    ...shop,
    'auth.py': 'def check(token):\n    return bool(token)\n',
    'session_manager.py': 'async def refresh(store):\n    store.save()  # never awaited\n',
  });
  const opinion = {
    rootCause: 'The save is never awaited.',
    fix: 'Await it.',
    edits: [],
    prevention: 'Lint.',
    tests: ['Log in twice.'],
    searches: ['never awaited'],
  };
  const model = await startScriptedModel([JSON.stringify(opinion)]);
  onTestFinished(() => model.close());
  const flags = ['--provider', 'compatible', '--base-url', model.url, '--model', 'scripted'];
  const first = await open(root, flags);
  const step = (step_number: number, step: string, more: object) => ({
    step,
    step_number,
    total_steps: 3,
    next_step_required: true,
    findings: step,
    ...more,
  });
  const { continuation_id } = await first.call(
    'debug',
    step(1, 'Logins fail now and then, with no log.', { confidence: 'exploring' }),
  );
  const auth = [path.join(root, 'auth.py')];
  await first.call(
    'debug',
    step(2, 'Token checks look doubtful.', { continuation_id, files_checked: auth, relevant_files: auth }),
  );
  expect(await first.errorOf('debug', step(3, 'Back.', { continuation_id, backtrack_from_step: 9 }))).toContain(
    'no step 9',
  );
  expect(await first.errorOf('debug', step(3, 'On.', { continuation_id: 'nothing' }))).toContain('No investigation');
  const certain = await first.call(
    'debug',
    step(1, 'Another fault.', { next_step_required: false, confidence: 'certain' }),
  );
  expect(certain).toMatchObject({ investigation_complete: true, expert_analysis: null });
  expect(model.requests).toEqual([]);
  await first.client.close();

  const second = await open(root, flags);
  const last = await second.call(
    'debug',
    step(3, 'A coroutine is not awaited.', {
      continuation_id,
      backtrack_from_step: 2,
      next_step_required: false,
      relevant_files: ['session_manager.py:2'],
      relevant_methods: ['refresh'],
      hypothesis: 'The session is not saved.',
      confidence: 'high',
      images: ['data:image/png;base64,iVBORw0KGgoAAAANSUhEUg=='],
      model: 'wise',
      thinking_mode: 'high',
      use_websearch: false,
    }),
  );
  expect(last).toMatchObject({
    continuation_id,
    steps_taken: 2,
    relevant_files: ['session_manager.py'],
    relevant_methods: ['refresh'],
    expert_analysis: { root_cause: opinion.rootCause, fix: 'Await it.', tests: opinion.tests, searches: [] },
  });
  const [request] = model.requests;
  expect(request?.body).toMatchObject({ model: 'wise', reasoning_effort: 'high' });
  for (const shown of ['Logins fail now and then', '# never awaited', 'The session is not saved.'])
    expect(request?.text).toContain(shown);
  expect(JSON.stringify(request?.body)).toContain('iVBORw0KGgo');
});

test('a long reply is cut and says so, and its patch stays whole', () => {
  const patch = '+x\n'.repeat(30_000);
  const { structuredContent } = toResult({ patch, output: `${'y'.repeat(1e6)}end`, rows: Array(1e5).fill('row') });
  expect(structuredContent).toMatchObject({
    patch,
    output: expect.stringMatching(/^…y+end$/),
    truncated: expect.any(String),
  });
  expect(JSON.stringify({ ...(structuredContent as object), patch: '' }).length).toBeLessThan(60_000);
});
