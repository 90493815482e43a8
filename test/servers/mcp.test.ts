import path from 'node:path';
import { cpSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../mcp/server';
import { makeFolder } from '../support/folders';
import { freePort } from './apps';

test("fix_failure takes a .http file, and fixes the example's server", async () => {
  const root = makeFolder();
  cpSync(path.resolve(__dirname, '../../examples/server'), root, { recursive: true });
  const { call, client } = await connect(root);
  onTestFinished(() => client.close());
  const env = { PORT: String(await freePort()) };
  const report = await call('fix_failure', { command: 'node shop.js', env, request: 'order.http' });
  expect(report, report.reason).toMatchObject({ outcome: 'verified', after: { exchange: { reply: { status: 200 } } } });
});
