import * as z from 'zod';
import type { Edit } from '../../patch/patch';
import type { SuggestedCall } from '../../verify/goal';
import { hasEditBlocks, readEditBlocks } from './edit-blocks';
import { hasKey, jsonValues, withoutThoughts } from './reply-text';
import { replySchema, texts } from './schema';
import { UnusableReply, validate } from './unusable';

export interface EditsReply {
  readonly edits: readonly Edit[];
  /** Set when the model has restated the cause. */
  readonly rootCause?: string;
  readonly calls?: readonly SuggestedCall[];
  /** More code that it asks for. */
  readonly filesToRead?: readonly string[];
}

const mostCalls = 6;
const path = z.string();
const replacement = z.object({ kind: z.enum(['replace']), path, search: z.string(), replace: z.string() });
const fileOperations = [
  z.object({ kind: z.enum(['create']), path, text: z.string() }),
  z.object({ kind: z.enum(['rename']), path, to: path }),
  z.object({ kind: z.enum(['delete']), path }),
] as const;

export const editListSchema = z.array(z.union([replacement, ...fileOperations]));
/** For a tool, whose arguments no server enforces: the usual edit is described, and every kind is accepted. */
export const looseEditList = z.array(z.looseObject({ path, search: z.string(), replace: z.string() }).partial());

/** The keys of a reply that make up the fix. `files` are those that the model was shown. */
export function editKeys(files: readonly string[]): z.ZodRawShape {
  // It can quote only what it has seen, and a small model invents a path if it may.
  const inShownFile = files.length > 0 ? replacement.extend({ path: z.enum(files) }) : replacement;
  // The bound ends a small model's loop.
  const edits = z.array(z.union([inShownFile, ...fileOperations])).max(16);
  return { edits, calls: z.array(z.string()).max(mostCalls) };
}

export function editsSchema(mayRevise: boolean, files: readonly string[]): Record<string, unknown> {
  const filesToRead = z.array(z.string()).max(3);
  return replySchema({ ...(mayRevise && { rootCause: z.string() }), filesToRead, ...editKeys(files) });
}

const editShape = z.preprocess(
  (edit) => ({
    ...(hasKey(edit, 'search') && { kind: 'replace' }),
    ...(hasKey(edit, 'file') && { path: edit.file }),
    ...(typeof edit === 'object' && edit),
  }),
  z.discriminatedUnion('kind', [replacement, ...fileOperations]),
);

/** The text is never run: its arguments are read as JSON, and a call that has other arguments is dropped. */
function readEditCall(text: string): SuggestedCall[] {
  const [, name, args] = /^(?:[\w$]+\.)*([\w$]+)\((.*)\)$/s.exec(text.trim()) ?? [];
  try {
    return name ? [{ name, args: JSON.parse(`[${args}]`) as unknown[] }] : [];
  } catch {
    return [];
  }
}

const callsShape = z.array(z.string()).transform((calls) => calls.slice(0, mostCalls).flatMap(readEditCall));
const replyShape = z.object({
  calls: callsShape.optional().catch(undefined),
  rootCause: z.string().trim().optional().catch(undefined),
  filesToRead: texts.optional(),
  edits: z.array(editShape),
});

export function readEditList(edits: readonly unknown[]): readonly Edit[] {
  return validate(replyShape, { edits }).edits;
}

/** Reads JSON or SEARCH/REPLACE blocks. `files` are those that the model was shown. */
export function readEdits(reply: string, files: readonly string[]): EditsReply {
  const text = withoutThoughts(reply);
  if (hasEditBlocks(text)) return validate(replyShape, { edits: readEditBlocks(text, files) });
  const values = jsonValues(text) ?? [];
  const wrapped = values.filter((value) => hasKey(value, 'edits'));
  if (new Set(wrapped.map((value) => JSON.stringify(value))).size > 1) {
    throw new UnusableReply('malformed', 'It holds several different "edits" lists, where one is needed.');
  }
  const bare = values.flat().filter((value) => hasKey(value, 'path') || hasKey(value, 'search'));
  if (!wrapped[0] && bare.length === 0) {
    const filesToRead = texts.parse(values.findLast((value) => hasKey(value, 'filesToRead'))?.filesToRead);
    if (filesToRead.length > 0) return { edits: [], filesToRead };
    throw new UnusableReply('malformed', 'It holds no valid JSON object with the key "edits".');
  }
  return validate(replyShape, wrapped[0] ?? { edits: bare });
}
