import type { Failure } from '../../failures/failure';
import type { Project } from '../../system/project';
import { isTestPath } from '../../system/test-paths';
import { Codebase } from '../code/codebase';
import { listFiles } from '../../files/listing';
import { statOrNothing } from '../../files/read';
import { isSourceFile } from '../code/search';
import { findLibraryUses } from '../libraries/library-calls';
import { placeFrames } from '../selection/place-frames';
import { recentChanges } from './recent-changes';
import type { Suspects } from './suspects';

/**
 * What a failure says of the fault's place. `named`: the line that it gives is the one to change. `near`: it was
 * raised in the project's code, though the bad value may come from elsewhere. `open`: a check failed, or it has no place.
 */
export type Lead = 'named' | 'near' | 'open';

const namesItsLine = /^(?:Syntax|Indentation|Tab|Name|UnboundLocal|Reference|Import|ModuleNotFound)Error$|^TS\d+$/;
/** The stack and the calls that lead from it show all of a project this small. */
const small = { files: 12, bytes: 12_000 };

async function isSmall(project: Project): Promise<boolean> {
  const files = (await listFiles(project)).files.filter((file) => isSourceFile(file) && !isTestPath(file));
  if (files.length > small.files) return false;
  const sizes = await Promise.all(files.map((file) => statOrNothing(`${project.root}/${file}`)));
  return sizes.reduce((sum, stats) => sum + (stats?.size ?? 0), 0) <= small.bytes;
}

/** What can be learnt without running the project. */
export async function readStaticSigns(
  project: Project,
  failure: Failure,
  given: { readonly cwd: string | undefined; readonly interpreter: string | undefined; readonly isUntrusted?: boolean },
  signal: AbortSignal,
): Promise<{ lead: Lead; suspects: Suspects }> {
  const codebase = new Codebase(project, signal);
  const [spot] = (await placeFrames(codebase, failure, given.cwd, undefined)).spots;
  const libraryCalls = spot ? await findLibraryUses(codebase, failure, spot, given.interpreter) : [];
  const isRaised = spot !== undefined && !isTestPath(spot.path) && !/assert/i.test(failure.type ?? '');
  const isNamed = (spot && namesItsLine.test(failure.type ?? '')) || (isRaised && (await isSmall(project)));
  if (isNamed) return { lead: 'named', suspects: { libraryCalls } };
  const changes = given.isUntrusted ? undefined : await recentChanges(project, signal);
  return { lead: isRaised ? 'near' : 'open', suspects: { libraryCalls, ...(changes?.size && { changes }) } };
}
