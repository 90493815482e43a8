import { renderEvidence, type Evidence } from '../../context';
import { findProjectFile, readProjectFile } from '../../context/files/read';
import type { Project } from '../../system/project';
import type { Redactor } from '../../system/redaction';
import { clip } from './budget';
import type { Note } from './compose';

const tokensPerFile = 2500;

/**
 * The files that the model asked for, by project path, under the same guards as evidence.
 * The others are passed over in silence: small models invent names.
 */
export async function readExtraFiles(
  project: Project,
  names: readonly string[],
  evidence: Evidence,
  redactor: Redactor,
): Promise<Map<string, string>> {
  const shown = renderEvidence(evidence);
  const files = new Map<string, string>();
  for (const name of names) {
    const path = await findProjectFile(project, name);
    const text = path ? await redactor.redactFile(path, (await readProjectFile(project, path)) ?? '') : '';
    const isNew = text.split(/\r?\n/, 5000).some((line) => !shown.includes(line.trim()));
    if (path && isNew) files.set(path, clip(text, tokensPerFile));
  }
  return files;
}

export function fileNotes(files: ReadonlyMap<string, string>): Note[] {
  return [...files].map(([path, file]) => ({ text: `Here is ${path}.`, data: { file } }));
}
