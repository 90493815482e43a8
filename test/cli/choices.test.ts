import { expect, onTestFinished, test, vi } from 'vitest';
import { startJob } from '../../src/cli/job';
import { repair } from '../../src/cli/repair';
import { listInvestigations } from '../../src/engine/api/history';
import { failureInText } from '../../src/failures/described';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply } from '../support/scripted-model';

// A user at a terminal, who picks the first choice and applies nothing.
vi.mock('../../src/cli/terminal', async (original) => ({
  ...(await original()),
  canPrompt: () => true,
  askLine: async () => '1',
  confirm: async () => false,
}));

test('what the model cost is still counted once the user has picked a choice', async () => {
  for (const stream of [process.stdout, process.stderr]) vi.spyOn(stream, 'write').mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const root = makeFolder({ 'app.js': 'const pos_x = 1;\nconst pos_y = 2;\nconsole.log(pos_x, pos_y, pos_z);\n' });
  const { url } = await scriptedModel([analysisReply({ rootCause: 'Either may be meant.', userAction: 'Pick one.' })]);
  const options = { provider: 'ollama', baseUrl: url, model: 'scripted', timeout: 60 } as const;
  const job = await startJob(['node', 'app.js'], root, options, new AbortController().signal);
  await repair(job, {
    ...job.setup,
    ...failureInText(`ReferenceError: pos_z is not defined\n    at ${root}/app.js:3:27\n`, true),
  });
  const { investigations } = await listInvestigations(root);
  expect(investigations).toMatchObject([{ diff: expect.stringContaining('pos_x'), usage: { modelCalls: 1 } }]);
});
