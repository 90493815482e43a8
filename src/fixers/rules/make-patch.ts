import { whyNotPatchable } from '../../context/patchable';
import type { Patch } from '../../patch';
import { combinePatches, withPatch } from '../../patch/changes';
import { patchFromEdits, patchFromTexts } from '../../patch/from-edits';
import { applyTextEdits } from '../../patch/lines';
import { TracefixError } from '../../system/errors';
import { distinctBy } from '../../system/lists';
import type { Project } from '../../system/project';
import type { Change, Replacement } from './rule';

/** Undefined for a change that no patch may make, such as one to build output, or one that breaks the syntax. */
export async function patchFromChange(project: Project, { edits, renamed = [] }: Change): Promise<Patch | undefined> {
  const texts = new Map<string, string>();
  for (const { file: edited } of edits) {
    const all = edits.filter((edit) => edit.file.path === edited.path).flatMap((edit) => edit.replacements);
    if (all.length > 0) texts.set(edited.path, applyReplacements(edited.text, all));
  }
  for (const path of [...texts.keys(), ...renamed.map((rename) => rename.path)]) {
    if (await whyNotPatchable(project, path)) return undefined;
  }
  try {
    const edited = texts.size > 0 ? await patchFromTexts(project, texts) : undefined;
    if (renamed.length === 0) return edited;
    const moves = renamed.map((rename) => ({ kind: 'rename', ...rename }) as const);
    const moved = await patchFromEdits(edited ? withPatch(project, edited) : project, moves);
    return edited ? combinePatches(edited, moved) : moved;
  } catch (error) {
    if (error instanceof TracefixError) return undefined;
    throw error;
  }
}

/** A repeated or overlapping replacement is dropped. New lines get the file's line endings. */
function applyReplacements(source: string, replacements: readonly Replacement[]): string {
  const ending = source.includes('\r\n') ? '\r\n' : '\n';
  const distinct = distinctBy(replacements, ({ start, end, text }) => `${start} ${end} ${text}`);
  const edits: Replacement[] = [];
  for (const edit of distinct.sort((a, b) => a.start - b.start || a.end - b.end))
    if (edit.start >= (edits.at(-1)?.end ?? 0)) edits.push({ ...edit, text: edit.text.replace(/\r?\n/g, ending) });
  return applyTextEdits(source, edits);
}
