import path from 'node:path';
import type { Located } from './locate';
import type { Failure } from '../failures/failure';

/** The file that puts a failure out of reach: one outside the project, or another machine's that nothing here fits. */
export function fileOutside(failure: Failure, located: Located): string | undefined {
  if (located.kind === 'outside') return located.file;
  const file = failure.location?.file;
  return located.kind === 'none' && file && path.win32.isAbsolute(file) ? file : undefined;
}
