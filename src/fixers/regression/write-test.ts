import * as z from 'zod';
import { Codebase } from '../../context/code/codebase';
import { formatReadableDiff, type Patch } from '../../patch';
import type { Model } from '../../providers/model';
import { describeCommand } from '../../system/recipe';
import type { Redactor } from '../../system/redaction';
import type { FixRequest } from '../fixer';
import { Asker } from '../model/ask';
import { clipTokens } from '../model/budget';
import type { Note } from '../model/compose';
import { patchFromReply } from '../model/make-patch';
import { withMoreCode } from '../model/more-code';
import { requestNotes } from '../model/notes';
import { codeBlocks, hasKey, jsonValues, withoutThoughts } from '../model/reply-text';
import { replySchema } from '../model/schema';
import { UnusableReply } from '../model/unusable';
import type { TestPlan } from './framework';

export interface TestOrder {
  readonly request: FixRequest;
  readonly plan: TestPlan;
  readonly fix: Patch;
  /** The last test, and why it did not count. */
  readonly rejected?: { readonly test: string; readonly why: string };
}

const schema = replySchema({ test: z.string() });

function taskFor({ framework, path, command }: TestPlan): string {
  return `Write one regression test with ${framework}. It is saved as ${path} and run with: ${describeCommand(command)}
It must import the project's own code, fail with this very failure on the code as shown, and pass once the fix is in.
Let the exception reach the test runner: do not catch or expect it, and turn on a web framework's testing mode. Assert the right result.
Call the code directly or through a test client. Use no network and no running server, and start no process.
Reply with one JSON object with the key "test": the whole file.`;
}

function readTest(reply: string): string {
  const text = withoutThoughts(reply);
  const value = jsonValues(text)?.findLast((candidate) => hasKey(candidate, 'test'))?.test;
  const block = codeBlocks(text).find(({ language }) => !language.startsWith('json'));
  const test = typeof value === 'string' ? value : block?.code;
  if (!test) throw new UnusableReply('malformed', 'It holds no valid JSON object with the key "test".');
  if (!/assert|expect\s*\(|\.should\b|\.raises\b/.test(test)) {
    throw new UnusableReply('malformed', 'The test asserts nothing.');
  }
  return test.endsWith('\n') ? test : `${test}\n`;
}

/** The patch that adds a model's test. Whether it counts is for a run to show. */
export async function writeTest(
  model: Model,
  redactor: Redactor,
  order: TestOrder,
  signal: AbortSignal,
): Promise<Patch> {
  const { request, plan, fix, rejected } = order;
  const { project, emit } = request;
  const requests = [...fix.changes.map(({ path }) => path).slice(0, 2), ...(plan.example ? [plan.example] : [])];
  const diff = redactor.redact(formatReadableDiff(fix));
  const wanted = { requests, why: 'for writing the test', hint: diff };
  const { evidence } = await withMoreCode(request.evidence, wanted, new Codebase(project, signal), redactor);
  const notes: Note[] = [
    ...requestNotes(request, redactor),
    { text: 'The fix, which is not applied yet:', data: { fix: clipTokens(diff, 1500) } },
  ];
  if (rejected) {
    const data = { test: redactor.redact(rejected.test), result: clipTokens(redactor.redact(rejected.why), 1200) };
    notes.push({ text: 'Your last test did not fail with that failure on the unfixed code.', data });
  }
  return new Asker(model, redactor, emit, signal).ask({
    evidence,
    notes,
    task: taskFor(plan),
    schema,
    read: (reply) => patchFromReply(project, [{ kind: 'create', path: plan.path, text: readTest(reply) }], redactor),
  });
}
