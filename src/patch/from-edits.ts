import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { Draft, existingFileError, missingFileError, type DraftFile } from './draft';
import { withEndingsOf } from './lines';
import type { Edit, Patch } from './patch';
import { checkPlaceholders } from './placeholders';
import { searchAndReplace, type SearchReplace } from './search-replace';
import { checkSyntax } from './syntax-check';

// A file's BOM belongs to its encoding. One in the text would double it.
const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');

function setText(file: DraftFile, text: string): void {
  file.after = { encoding: 'utf8', ...(file.after ?? file.before), text };
}

async function checkedPatch(draft: Draft): Promise<Patch> {
  const patch = draft.toPatch();
  for (const change of patch.changes) {
    if (change.after !== null) checkPlaceholders(change.path, change.before ?? '', change.after);
    await checkSyntax(change);
  }
  return patch;
}

/** Throws a TracefixError, fit to send back to the model, unless every edit can be made. */
export async function patchFromEdits(project: Project, edits: readonly Edit[]): Promise<Patch> {
  const draft = new Draft(project);
  // Replacements run last and follow their file, so they may name it by its path before or after a rename.
  const replacements = new Map<DraftFile, SearchReplace[]>();
  const renamedTo = new Map<DraftFile, DraftFile>();
  for (const edit of edits) {
    const file = await draft.open(edit.path);
    if (edit.kind === 'delete') {
      await draft.remove(edit.path);
      replacements.delete(file);
    } else if (edit.kind === 'rename') {
      const target = await draft.rename(edit.path, edit.to);
      if (target === file) continue;
      replacements.set(target, [...(replacements.get(file) ?? []), ...(replacements.get(target) ?? [])]);
      replacements.delete(file);
      renamedTo.set(file, target);
    } else if (edit.kind === 'replace' && edit.search.trim() !== '') {
      const target = file.after ? file : (renamedTo.get(file) ?? file);
      const replacement = { search: withoutMark(edit.search), replace: withoutMark(edit.replace) };
      replacements.set(target, [...(replacements.get(target) ?? []), replacement]);
    } else if (!file.after?.text.trim()) {
      setText(file, withoutMark(edit.kind === 'create' ? edit.text : edit.replace));
    } else if (edit.kind === 'create') {
      throw existingFileError(edit.path);
    } else {
      const nextStep = 'Quote the lines to replace; to add lines, quote the line beside them and repeat it.';
      throw new TracefixError('patch-ambiguous', `The search text for ${edit.path} is empty.`, nextStep);
    }
  }
  for (const [file, list] of replacements) {
    if (list.length === 0) continue;
    if (!file.after) throw missingFileError(file.path);
    setText(file, searchAndReplace(file.path, file.after.text, list));
  }
  return checkedPatch(draft);
}

/** A patch from whole new texts, with the checks of `patchFromEdits`. A text with no CR gets the file's endings. */
export async function patchFromTexts(project: Project, texts: ReadonlyMap<string, string>): Promise<Patch> {
  const draft = new Draft(project);
  for (const [path, given] of texts) {
    const file = await draft.open(path);
    const text = withoutMark(given);
    setText(file, text.includes('\r') ? text : withEndingsOf(file.after?.text ?? '', text));
  }
  return checkedPatch(draft);
}
