import path from 'node:path';
import * as z from 'zod';
import { makeAttachment, guidedStep } from '../../engine/api/ask';
import { type Attachment, type Connection, confidences } from '../../engine/api';
import { loadInvestigation } from '../../engine/api/history';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import type { Client } from '../client';
import { portsFor } from '../engine-ports';
import { readNamedFile } from '../files';
import type { McpHost } from '../host';
import { redacted } from '../replies';
import { cwd, defineMcpTool, effects, foldersOfCall } from '../tool';
import { describeProgress } from './debug-reply';

const words = z.string().max(200_000);
const names = z.array(z.string()).max(500).optional();
const input = {
  step: words.trim().min(1).describe('In step 1, the fault with its whole traceback. Later, what you examined.'),
  step_number: z.number().int().min(1),
  total_steps: z.number().int().min(1).optional().describe('Your estimate, which may change.'),
  next_step_required: z
    .boolean()
    .optional()
    .describe('False ends the investigation. By default, true until total_steps.'),
  findings: words.describe('What this step showed.'),
  files_checked: names.describe('Every file that you read, relevant or not.'),
  relevant_files: names.describe('Those tied to the cause, as path or path:line. The expert reads them.'),
  relevant_methods: names,
  hypothesis: words.optional(),
  confidence: z.enum(confidences).optional().describe('"certain" skips the expert.'),
  backtrack_from_step: z.number().int().min(1).optional().describe('Withdraws that step and those after it.'),
  continuation_id: z.string().optional().describe('From an earlier reply. It is still valid after a restart.'),
  images: z.array(z.string()).max(8).optional().describe('Screenshots or logs for the expert, as paths or data URLs.'),
  model: z
    .string()
    .optional()
    .describe('The expert: auto or pro for the one set up, flash for the ordinary model, or a name on its server.'),
  thinking_mode: z.enum(['minimal', 'low', 'medium', 'high', 'max']).optional(),
  use_websearch: z.boolean().default(true).describe('Let the expert suggest searches. None is run.'),
  use_assistant_model: z.boolean().default(true).describe('False skips the expert.'),
  cwd,
};
type Args = z.infer<z.ZodObject<typeof input>>;

function connectionFor(host: McpHost, { model = 'auto', thinking_mode: effort }: Args): Connection {
  const isRole = ['', 'auto', 'pro', 'flash'].includes(model);
  const connection = host.connect({
    ...(effort && { effort, expertEffort: effort }),
    ...(!isRole && { expertModel: model }),
  });
  return model === 'flash' ? { ...connection, expert: null } : connection;
}

/** Agents name files by absolute paths, and may have started the server somewhere else. */
async function startingPlace(args: Args, client: Client): Promise<{ cwd: string; root: string }> {
  const place = await foldersOfCall(args.cwd, client);
  const [file] = [...(args.relevant_files ?? []), ...(args.files_checked ?? [])];
  if (args.cwd || !file || !path.isAbsolute(file) || pathWithin(place.root, file) !== undefined) return place;
  return foldersOfCall(path.dirname(file), client).catch(() => place);
}

async function readImage(image: string, folder: string): Promise<Attachment> {
  const data = /^data:[\w/+.-]*;base64,/.exec(image)?.[0];
  if (data) return makeAttachment('image', Buffer.from(image.slice(data.length), 'base64'));
  return makeAttachment(image, await readNamedFile(path.resolve(folder, image), limits.pasteBytes));
}

export const debugStepsTool = defineMcpTool({
  name: 'debug',
  description:
    'Lead an investigation of a fault in any language, a step a call: you read the code, and report findings and a hypothesis. After the last step an expert model reviews it all, unless you are certain. Runs nothing and changes no file of the workspace.',
  input,
  annotations: { ...effects.arranges, openWorldHint: true },
  slow: true,
  async run(args, call) {
    const { client, signal } = call;
    const id = args.continuation_id || (args.step_number > 1 ? client.latestInvestigation?.id : undefined);
    const earlier = id === undefined ? undefined : await loadInvestigation(id);
    const start = await startingPlace(args, client);
    // The first steps often name no file, and so no project.
    const root = earlier?.steps.some(({ places }) => places.length > 0) ? earlier.root : start.root;
    const folder = pathWithin(root, start.cwd) === undefined ? root : start.cwd;
    const redactor = await client.redactor(root);
    const totalSteps = Math.max(args.total_steps ?? args.step_number + 1, args.step_number);
    const goesOn = args.next_step_required ?? args.step_number < totalSteps;

    return redacted(redactor, async () => {
      const connection = connectionFor(client.host, args);
      const kept =
        id !== undefined && id === client.latestInvestigation?.id ? client.latestInvestigation.attachments : [];
      const added = await Promise.all((args.images ?? []).map((image) => readImage(image, folder)));
      const attachments = [...kept, ...added].slice(-8);
      const step = {
        project: { root, overlay: new Map() },
        cwd: folder,
        id,
        step: args.step,
        findings: args.findings,
        filesChecked: args.files_checked,
        relevantFiles: args.relevant_files,
        methods: args.relevant_methods,
        hypothesis: args.hypothesis,
        confidence: args.confidence,
        backtrackFrom: args.backtrack_from_step,
        wantsOpinion: !goesOn && args.use_assistant_model,
        attachments,
        budget: connection.budget,
      };
      const progress = await guidedStep(step, portsFor(call, connection, redactor), signal);
      client.latestInvestigation = { id: progress.investigation.id, attachments };
      return {
        continuation_id: progress.investigation.id,
        step_number: args.step_number,
        total_steps: Math.max(totalSteps, args.step_number + Number(goesOn)),
        next_step_required: goesOn,
        ...describeProgress(progress, { goesOn, wantsSearches: args.use_websearch }),
      };
    });
  },
});
