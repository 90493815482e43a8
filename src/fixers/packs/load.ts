import fs from 'node:fs/promises';
import path from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import { isNode, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { decode } from '../../system/decode';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import { eventFields, packFault, type EventField, type Pack, type PackStage } from './pack';
import { findBadAction } from './template';

const name = z.string().trim().min(1);
const luaName = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a Lua function');
const agentSchema = z.object({
  name: name.optional(),
  provider: z.object({ name, model: name.optional(), base_url: name.optional() }).optional(),
  entrypoint: name,
  stages: z
    .array(
      z.strictObject({
        name,
        description: z.string().optional(),
        prompt: z.string().optional(),
        question: z.string().optional(),
        response_processor: luaName.optional(),
        next_stage_selector: luaName.optional(),
      }),
    )
    .min(1),
});
const eventField = z.enum(eventFields.map((field) => `mcp_event.${field}`));
const command = z.object({ agent_name: name.optional(), agent_input_map: z.record(name, eventField).optional() });
const manifestSchema = z.object({
  format: z.literal(1, 'must be 1. A later format needs a newer Tracefix').optional(),
  agent: z.object({ name: name.optional(), path: name.optional() }).optional(),
  provider: z.record(name, z.object({ model: name.optional(), base_url: name.optional() })).optional(),
  mcp: z.object({ commands: z.record(name, command).optional() }).optional(),
});
const usualInputs = { error_traceback: 'traceback', code_snippet: 'code_context', context: 'additional_info' } as const;

/** Undefined when the file is absent. A pack cannot have a file outside its own folder read. */
async function readPackFile(folder: string, file: string): Promise<string | undefined> {
  const real = await fs.realpath(file).catch(() => undefined);
  if (real === undefined) return undefined;
  if (pathWithin(folder, real) === undefined) throw packFault(file, undefined, "It lies outside the pack's folder");
  const stats = await fs.stat(real);
  if (!stats.isFile() || stats.size > limits.sourceFileBytes)
    throw packFault(file, undefined, 'It must be a file of at most 2 MiB');
  const text = await fs.readFile(real).then(decode, () => undefined);
  if (text === undefined || text.includes('\0')) throw packFault(file, undefined, 'It cannot be read as text');
  return text.replace(/\r\n?/g, '\n');
}

function describeIssue({ path: keys, message }: z.core.$ZodIssue): string {
  return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
}

function readManifest(file: string, text: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(parseToml(text));
  } catch (error) {
    if (error instanceof TomlError) throw packFault(file, error.line, error.message.split('\n', 1)[0] ?? '');
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    if (!issue) throw error;
    // TOML's parser keeps no positions, so this is the first line that sets or opens the key.
    const key = String(issue.path.at(-1));
    const line = text.split('\n').findIndex((row) => row.split(/[\s=.[\]{,"]+/).includes(key) && !/^\s*#/.test(row));
    throw packFault(file, Math.max(line, 0) + 1, describeIssue(issue));
  }
}

function readAgent(file: string, text: string): Omit<z.infer<typeof agentSchema>, 'stages'> & { stages: PackStage[] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineOf = (...keys: PropertyKey[]): number => {
    const node = document.getIn(keys, true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
    return keys.length > 0 ? lineOf(...keys.slice(0, -1)) : 1;
  };
  const [error] = document.errors;
  if (error) throw packFault(file, lineCounter.linePos(error.pos[0]).line, error.message);
  let data: unknown;
  try {
    data = document.toJS();
  } catch (cause) {
    throw packFault(file, 1, cause instanceof Error ? cause.message : 'It is not valid YAML');
  }
  const { data: agent, error: invalid } = agentSchema.safeParse(data);
  if (!agent) {
    const [issue] = invalid.issues as [z.core.$ZodIssue];
    throw packFault(file, lineOf(...issue.path, ...('keys' in issue ? issue.keys : [])), describeIssue(issue));
  }
  const stages = agent.stages.map((stage, index): PackStage => {
    const { prompt, question, response_processor: processor, next_stage_selector: selector } = stage;
    const line = lineOf('stages', index);
    const template = prompt ?? question;
    if (template === undefined || (prompt && question))
      throw packFault(file, line, 'A stage needs a prompt or a question, and not both');
    if (agent.stages.findIndex((other) => other.name === stage.name) < index)
      throw packFault(file, line, `Two stages are named "${stage.name}"`);
    const bad = findBadAction(template);
    if (bad) {
      const start = lineOf('stages', index, prompt ? 'prompt' : 'question');
      const isBlock = /:\s*[|>][-+\d]*\s*(#.*)?$/.test(text.split('\n')[start - 1] ?? '');
      throw packFault(
        file,
        start + bad.line + Number(isBlock),
        `${bad.text} is not of the form {{ .Input.name | default "text" }}`,
      );
    }
    return { name: stage.name, asks: prompt ? 'model' : 'user', template, processor, selector, line };
  });
  if (!stages.some((stage) => stage.name === agent.entrypoint)) {
    throw packFault(file, lineOf('entrypoint'), `No stage is named "${agent.entrypoint}"`);
  }
  return { ...agent, stages };
}

/** Reads and checks a pack's files. Any fault names its file, line and cause. */
export async function loadPack(given: string): Promise<Pack> {
  const folder = await fs.realpath(given).catch(() => undefined);
  if (folder === undefined) throw packFault(given, undefined, 'There is no such folder');
  const manifestFile = path.join(folder, 'aipack.toml');
  const manifest = readManifest(manifestFile, (await readPackFile(folder, manifestFile)) ?? '');
  const agentFile = path.resolve(folder, manifest.agent?.path ?? 'agent.aip');
  const agentText = await readPackFile(folder, agentFile);
  if (agentText === undefined) throw packFault(agentFile, undefined, 'There is no such file');
  const agent = readAgent(agentFile, agentText);
  const luaFile = path.join(folder, 'main.lua');
  return {
    name: agent.name ?? manifest.agent?.name ?? path.basename(folder),
    agentFile,
    luaFile,
    lua: (await readPackFile(folder, luaFile)) ?? '',
    entrypoint: agent.entrypoint,
    stages: agent.stages,
    inputs: inputsOf(manifest, agent),
    provider: providerOf(manifest, agent),
  };
}

type Manifest = ReturnType<typeof readManifest>;
type Agent = ReturnType<typeof readAgent>;

function inputsOf(manifest: Manifest, agent: Agent): Pack['inputs'] {
  const commands = Object.values(manifest.mcp?.commands ?? {});
  const map = (commands.find((entry) => entry.agent_name === agent.name) ?? commands[0])?.agent_input_map;
  if (!map) return usualInputs;
  return Object.fromEntries(
    Object.entries(map).map(([key, field]) => [key, field.replace('mcp_event.', '') as EventField]),
  );
}

function providerOf(manifest: Manifest, agent: Agent): Pack['provider'] {
  const name = agent.provider?.name ?? Object.keys(manifest.provider ?? {})[0];
  if (!name) return undefined;
  const wishes = { ...agent.provider, ...manifest.provider?.[name] };
  return { name, model: wishes.model, baseUrl: wishes.base_url };
}
