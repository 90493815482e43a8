import { createReadStream } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Ports } from '../../engine/api';
import { failureJson } from '../../engine/api/report';
import { debugTask, verifyTask, type DebugTask } from '../../engine/api/tasks';
import { scanStream } from '../../failures';
import { isCovered, parseTarget } from '../../system/access';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { portsFor } from '../engine-ports';
import { checkFile } from '../files';
import type { McpHost } from '../host';
import { redacted, redactError } from '../replies';
import { cwd, defineMcpTool, effects, foldersOfCall, type McpCall } from '../tool';

const command = z
  .union([z.string().trim().min(1), z.array(z.string()).min(1)])
  .describe('What fails: a shell line, a list of words, or a program with "args". It is run on a copy of the project.');
const taskInput = {
  command: command.optional(),
  args: z.array(z.string()).optional(),
  cwd,
  env: z.record(z.string(), z.string()).optional().describe("Variables to add to the command's environment."),
  request: z
    .string()
    .optional()
    .describe(
      'When the command starts a server: the failing request, as a URL, a curl line or a .http file. It is sent only to a second server on the copy.',
    ),
  page: z
    .string()
    .optional()
    .describe('When the command starts a server: the URL of a page to load from it in a headless browser.'),
  suite: z.string().optional().describe("The project's test command, instead of the one that Tracefix finds."),
  allow: z
    .array(z.string())
    .optional()
    .describe(
      'What runs may reach outside the copy (HOST:PORT, a path, a program), out of those that the server was started with. By default, all of those.',
    ),
  timeout: z.number().positive().max(86_400_000).optional().describe('Milliseconds for each run. Default 120000.'),
};
const text = z.string().max(limits.pasteBytes);
const runsOnCopy = { ...effects.runs, destructiveHint: false };

/** Only the user, who starts the server, can allow something real. */
function allowedBy({ allowed = [] }: McpHost, asked: readonly string[] | undefined, folder: string): readonly string[] {
  const targets = asked?.map((target) => parseTarget(target, folder)) ?? allowed;
  const beyond = targets.find((target) => !isCovered(target, allowed));
  if (beyond === undefined) return targets;
  const nextStep = `Ask the user to start the server with --allow ${beyond}.`;
  throw new TracefixError('not-allowed', `The server was not started with permission for ${beyond}.`, nextStep);
}

/** The engine redacts the report itself. */
async function runTask(
  given: z.infer<z.ZodObject<typeof taskInput>>,
  call: McpCall,
  work: (task: DebugTask, ports: Ports) => Promise<object>,
): Promise<object> {
  const { host } = call.client;
  const place = await foldersOfCall(given.cwd, call.client);
  const redactor = await call.client.redactor(place.root, given.env);
  const connection = host.connect();
  const task = {
    command: given.command && given.args?.length ? [given.command, given.args].flat() : given.command,
    cwd: place.cwd,
    env: given.env,
    request: given.request,
    page: given.page,
    suite: given.suite,
    allow: allowedBy(host, given.allow, place.cwd),
    timeoutMs: given.timeout,
    budget: connection.budget,
  };
  return work(task, portsFor(call, connection, redactor)).catch((error: unknown) =>
    Promise.reject(redactError(error, redactor)),
  );
}

export const fixTools = [
  defineMcpTool({
    name: 'fix_failure',
    description:
      'Find the cause of a failure and a patch, and prove the patch by running the command and the tests on a copy. Gives outcome (verified, refuted, unverified, no-fix, no-failure), diagnosis, checks and a diff. No file of the workspace is changed.',
    input: {
      error: text.optional().describe('A traceback, log or description. Without it, the command shows the failure.'),
      bisect: z
        .boolean()
        .optional()
        .describe(
          'Run the command on earlier commits, to name the one that broke it in introducedBy. By default only if that is quick.',
        ),
      ...taskInput,
    },
    annotations: runsOnCopy,
    slow: true,
    run: (args, call) =>
      runTask(args, call, (task, ports) =>
        debugTask({ ...task, error: args.error, bisect: args.bisect }, ports, call.signal),
      ),
  }),
  defineMcpTool({
    name: 'verify_patch',
    description:
      'Check a diff, or with no patch the edits that are already in the files, on a copy: the command fails without it and passes with it, no other test breaks, and the error is not just hidden. No file of the workspace is changed.',
    input: {
      ...taskInput,
      command,
      patch: text
        .min(1)
        .optional()
        .describe(
          'A unified diff, not yet applied. Leave it out to check the changes since the last commit; new tests run with and without them.',
        ),
      against: z
        .string()
        .min(1)
        .optional()
        .describe('With no patch: the commit or branch to compare with. Default HEAD.'),
    },
    annotations: runsOnCopy,
    slow: true,
    run: (args, call) =>
      runTask(args, call, (task, ports) =>
        verifyTask(
          { ...task, command: task.command ?? args.command, patch: args.patch, against: args.against },
          ports,
          call.signal,
        ),
      ),
  }),
  defineMcpTool({
    name: 'parse_failures',
    description:
      'List the tracebacks, failed tests and compiler errors in a log, each with type, message, location and frames.',
    input: {
      text: text.optional().describe('The log.'),
      file: z.string().min(1).optional().describe('Or its path.'),
      cwd,
    },
    annotations: effects.reads,
    slow: true,
    async run(args, { client, signal }) {
      if ((args.text === undefined) === (args.file === undefined))
        throw new TracefixError('usage', 'parse_failures needs one log.', 'Give either text or file.');
      const place = await foldersOfCall(args.cwd, client);
      return redacted(await client.redactor(place.root), async () => {
        const file = args.file && path.resolve(place.cwd, args.file);
        if (file) await checkFile(file, limits.logFileBytes);
        const log = file ? createReadStream(file) : Readable.from([Buffer.from(args.text ?? '')]);
        const { failures, notes } = await scanStream(log, signal);
        return { failures: failures.map(failureJson), notes };
      });
    },
  }),
];
