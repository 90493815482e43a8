import { whyNotPatchable } from '../../context';
import { readProjectFile } from '../../files/read';
import { isSecretFile } from '../../system/secrets/files';
import { type Edit, type Patch, patchFromEdits, readSource } from '../../patch';
import { patchablePath } from '../../files/paths';
import { assertExpected } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Redactor } from '../../system/redaction';
import { markerPattern } from '../../system/secrets/marker';
import { UnusableReply } from './unusable';

/** The patch that a model's edits make, with no changes if they change nothing. Throws an UnusableReply. */
export async function patchFromReply(project: Project, edits: readonly Edit[], redactor: Redactor): Promise<Patch> {
  // Those that change nothing are harmless beside others, even if they match nowhere.
  const changing = edits.filter((edit) => edit.kind !== 'replace' || edit.search !== edit.replace);
  const markers = JSON.stringify(changing).match(markerPattern) ?? [];
  try {
    for (const edit of changing) await checkPaths(project, edit);
    const patch = await patchFromEdits(
      project,
      changing.map((edit) => restoreSecrets(edit, redactor)),
    );
    for (const marker of new Set(markers)) checkSecretStays(patch, marker, redactor.restore(marker));
    return patch;
  } catch (error) {
    assertExpected(error);
    if (error.code === 'patch-empty') return { changes: [] };
    // The message may quote part of a restored secret, and a part would not be recognised again.
    const mayQuoteSecret =
      markers.length > 0 && !/^patch-(path|no-file|file-exists|redaction-marker)$/.test(error.code);
    const reason = mayQuoteSecret ? `An edit was refused (${error.code}).` : error.message;
    throw new UnusableReply('edit', reason, error.nextStep);
  }
}

async function checkPaths(project: Project, edit: Edit): Promise<void> {
  for (const given of edit.kind === 'rename' ? [edit.path, edit.to] : [edit.path]) {
    const path = await patchablePath(project.root, given);
    // Even a failed match tells the model something about a file that it may not read.
    const isHidden =
      isSecretFile(path) ||
      ((await readSource(project, path)) !== null && (await readProjectFile(project, path)) === undefined);
    const why = isHidden
      ? `${given} holds secrets or is not text, so a model may not change it.`
      : await whyNotPatchable(project, path);
    if (why) throw new UnusableReply('edit', why);
  }
}

function restoreSecrets(edit: Edit, redactor: Redactor): Edit {
  if (edit.kind !== 'replace') return edit.kind === 'create' ? { ...edit, text: redactor.restore(edit.text) } : edit;
  return { ...edit, search: redactor.restore(edit.search), replace: redactor.restore(edit.replace) };
}

/** A marker seen in the output or the environment must not become a hard-coded secret. */
function checkSecretStays({ changes }: Patch, marker: string, secret: string): void {
  const gaining = changes.find(({ before, after }) => after?.includes(secret) && !before?.includes(secret));
  if (!gaining) return;
  const reason = `The edit would write the secret behind ${marker} into ${gaining.path}.`;
  throw new UnusableReply('edit', reason, 'Read it from where it is kept.');
}
