import { expect, onTestFinished, test } from 'vitest';
import { startCounter } from '../run/real-things';
import { makeFolder } from '../support/folders';
import { connect } from './server';

test('a client can allow no more than the server was started with', async () => {
  const [allowed, other] = [await startCounter(), await startCounter()];
  const root = makeFolder({
    'app.js': `const total = 1;\nconsole.log(totl);\nfetch('http://localhost:${allowed.port}');\n`,
  });
  const agent = await connect(root, ['--provider', 'none', '--allow', `localhost:${allowed.port}`]);
  onTestFinished(() => agent.client.close());
  const command = ['node', 'app.js'];
  for (const target of [`localhost:${other.port}`, 'all'])
    expect(await agent.errorOf('fix_failure', { command, allow: [target] })).toContain('start the server with --allow');
  expect((await agent.call('fix_failure', { command, allow: [] })).blocked).toHaveLength(1);
  expect(allowed.requests).toBe(0);
  expect([(await agent.call('fix_failure', { command })).outcome, allowed.requests]).toEqual(['verified', 1]);
});
