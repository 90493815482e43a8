import path from 'node:path';
import { locateFailure } from '../context/locate';
import { fileOutside } from '../context/outside';
import type { Failure, Recording } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import { withPatch } from '../patch/changes';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import type { PrintedFailure } from '../verify/goal';
import type { InvestigationRequest } from './request';

/** One failure of an investigation: the first, or one that `patch` has uncovered. */
export interface FailureState extends PrintedFailure {
  readonly recording?: Recording;
}

/** The code as it stands at this failure, and the failure's line in it. */
export async function locate(
  request: InvestigationRequest,
  { failure, patch }: FailureState,
): Promise<Pick<FixRequest, 'project' | 'failure' | 'place'>> {
  const project = patch ? withPatch(request.project, patch) : request.project;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const place = (patch ? undefined : request.place) ?? (await findPlace(project, failure, cwd));
  return { project, failure, place };
}

/** The failure's line in the project, or null if it names none. Throws when it points elsewhere, or at two files. */
async function findPlace(project: Project, failure: Failure, cwd: string | undefined): Promise<FixRequest['place']> {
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
