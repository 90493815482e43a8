import path from 'node:path';
import { locateFailure } from '../context';
import type { Failure } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';

export type Place = NonNullable<FixRequest['place']>;

/** The failure's line in the project, or null if it names none. Throws when it points elsewhere, or at two files. */
export async function findPlace(project: Project, failure: Failure, cwd: string | undefined): Promise<Place | null> {
  const overlay = new Map<string, string>();
  for (const [file, text] of project.overlay) if (text !== null) overlay.set(path.join(project.root, file), text);
  const located = await locateFailure(failure, { roots: [project.root], cwd, overlay });
  switch (located.kind) {
    case 'found':
      return { path: located.path, line: located.line, column: located.column };
    case 'none':
      return null;
    case 'outside':
      throw new TracefixError(
        'frame-outside',
        `The failure is in ${located.file}, which is outside the project (${project.root}).`,
        'Open the folder that holds that file, or start Tracefix from it.',
      );
    case 'ambiguous':
      throw new TracefixError(
        'frame-ambiguous',
        `The failure's path fits more than one file: ${located.choices.map((choice) => choice.path).join(', ')}.`,
        'Start Tracefix from the folder of the right one, or put its full path in the text.',
      );
  }
}
