import path from 'node:path';
import { locateFailure } from '../context/locate';
import type { Failure } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { fileOutside } from '../context/outside';

export type Place = NonNullable<FixRequest['place']>;

/** The failure's line in the project, or null if it names none. Throws when it points elsewhere, or at two files. */
export async function findPlace(project: Project, failure: Failure, cwd: string | undefined): Promise<Place | null> {
  const overlay = new Map<string, string>();
  for (const [file, text] of project.overlay) if (text !== null) overlay.set(path.join(project.root, file), text);
  const located = await locateFailure(failure, { roots: [project.root], cwd, overlay });
  const outside = fileOutside(failure, located);
  if (outside) {
    throw new TracefixError(
      'frame-outside',
      `The failure is in ${outside}, which is outside the project (${project.root}).`,
      'Start Tracefix from the folder that holds that code.',
    );
  }
  if (located.kind === 'ambiguous') {
    throw new TracefixError(
      'frame-ambiguous',
      `The failure's path fits more than one file: ${located.choices.map((choice) => choice.path).join(', ')}.`,
      'Put the full path of the right one in the text.',
    );
  }
  return located.kind === 'found' ? { path: located.path, line: located.line, column: located.column } : null;
}
