// Compares Tracefix with one plain request to the same model. See docs/benchmarks.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { repositoryRoot, runScript } from '../../scripts/commands';
import { readConfig, withConfig } from '../../src/cli/config';
import { connect } from '../../src/cli/connection';
import { modelFlags, withModelOptions } from '../../src/cli/options';
import { investigate } from '../../src/engine/api/investigate';
import type { Connection } from '../../src/engine/api';
import { primaryFailure } from '../../src/failures/primary-failure';
import { parseFailures, type Failure } from '../../src/failures';
import { replyTokens } from '../../src/fixers/model/budget';
import type { Model } from '../../src/providers/model';
import { fence } from '../../src/system/markdown';
import { bugs, checkCase, commandFor, inFolder, isRight, runIn, type Bug } from './bugs';

interface Score {
  readonly half: Bug['half'];
  readonly baselineRight: boolean;
  readonly right: boolean;
  readonly verified: boolean;
}

const transcripts = path.join(repositoryRoot, '.test-output', 'model-bench');
const { signal } = new AbortController();

function recorded(model: Model, log: string[]): Model {
  return {
    label: model.label,
    contextTokens: (cancel) => model.contextTokens(cancel),
    parameterCount: async (cancel) => model.parameterCount?.(cancel),
    async complete(request, cancel) {
      const reply = await model.complete(request, cancel);
      const said = reply.text + (reply.toolCalls ? JSON.stringify(reply.toolCalls) : '');
      log.push(...request.messages.map(({ role, content }) => `[${role}]\n${content}`), `[reply]\n${said}`);
      return reply;
    },
  };
}

/** One request with the traceback and the file that it points at. The reply's first code block replaces that file. */
async function baseline(bug: Bug, model: Model, failure: Failure): Promise<boolean> {
  const file = path.basename(failure.location?.file ?? '');
  const content = `${fence(failure.text)}\n\nThis is ${file}:\n${fence(bug.files[file] ?? '', bug.language)}\n\nFix the bug. Reply with the whole corrected file in one code block.`;
  const maxOutputTokens = replyTokens(await model.contextTokens(signal));
  const { text } = await model.complete({ messages: [{ role: 'user', content }], maxOutputTokens }, signal);
  return isRight(bug, { [file]: /```[^\n]*\n([^]*?)```/.exec(text)?.[1] ?? text });
}

async function score(bug: Bug, { budget, ...connection }: Connection, served: Model): Promise<Score> {
  await checkCase(bug);
  const log: string[] = [];
  const model = recorded(served, log);
  return inFolder(bug.files, async (root) => {
    const argv = commandFor(bug, 'main');
    const failure = primaryFailure(parseFailures((await runIn(root, argv)).output));
    if (!failure) throw new Error(`The case ${bug.name} prints no failure.`);
    const baselineRight = await baseline(bug, model, failure);
    const recipe = { command: { kind: 'argv', argv }, cwd: root, env: {} } as const;
    const request = { project: { root, overlay: new Map() }, recipe, failure, budget, timeoutMs: 30_000 };
    const { outcome, reason, patch, usage } = await investigate(request, { ...connection, model }, signal);
    if (usage.modelCalls === 0) throw new Error(`The case ${bug.name} never reached the model: ${reason}`);
    const changed = Object.fromEntries(patch?.changes.map((change) => [change.path, change.after ?? '']) ?? []);
    const right = patch !== null && outcome !== 'refuted' && (await isRight(bug, changed));
    writeFileSync(
      path.join(transcripts, `${bug.half}-${bug.name}.txt`),
      `${log.join('\n\n')}\n\n${outcome}: ${reason}\n`,
    );
    console.log(
      `${bug.name}: baseline ${baselineRight ? 'right' : 'wrong'}; Tracefix ${right ? 'right' : 'wrong'}, ${outcome}, ${usage.modelCalls} calls`,
    );
    return { half: bug.half, baselineRight, right, verified: outcome === 'verified' };
  });
}

runScript(async () => {
  const half = new Option('--half <name>', 'run one half of the bugs').choices(['read', 'unread']);
  const command = withModelOptions(new Command('bench:model').addOption(half)).parse();
  const connection = connect(withConfig(modelFlags(command), await readConfig()));
  if (!connection.model) throw new Error('Name a model, as in: npm run bench:model -- --provider ollama --model NAME');
  const wanted = command.opts<{ half?: string }>().half;
  mkdirSync(transcripts, { recursive: true });
  const scores: Score[] = [];
  for (const bug of bugs)
    if ((wanted ?? bug.half) === bug.half) scores.push(await score(bug, connection, connection.model));
  for (const name of new Set(scores.map((one) => one.half))) {
    const count = (counts: (one: Score) => boolean): number =>
      scores.filter((one) => one.half === name && counts(one)).length;
    const [ours, theirs] = [count((one) => one.right), count((one) => one.baselineRight)];
    const ratio = theirs > 0 ? `${(ours / theirs).toFixed(2)} times the baseline (aim 1.5)` : 'no ratio';
    const wronglyVerified = count((one) => one.verified && !one.right);
    console.log(
      `${name} half, ${count(() => true)} bugs: Tracefix ${ours} right, baseline ${theirs}, ${ratio}; ${wronglyVerified} wrong and verified`,
    );
  }
});
