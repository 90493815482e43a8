import { assertExpected } from '../../system/errors';
import { hasPassed } from '../verdict';
import { found, type CheckStep } from './candidate';
import { list } from './wording';

/** A numbered file or folder among migrations, as Django, Rails, Prisma, Knex and Flyway name them, or one of Alembic's. */
const migration =
  /(^|\/)((migrations?|migrate)\/(.*\/)?V?\d[^/]*(\/[^/]+)?\.\w+|(alembic|migrations)\/versions\/(?!__init__)[^/]+\.py)$/;

/** Undefined when Git cannot tell. */
async function committedAmong(root: string, files: readonly string[]): Promise<string[] | undefined> {
  try {
    const committed = await (await import('../../system/git')).committedFiles(root);
    return files.filter((file) => committed.has(file));
  } catch (error) {
    assertExpected(error);
    return error.code === 'git-no-commit' ? [] : undefined;
  }
}

/** A test builds its database from nothing, so an edited migration works there, and never reaches one that has applied it. */
export const checkMigrations: CheckStep = async ({ patch, project }, soFar) => {
  const edited = patch.changes
    .filter(({ before }) => before !== null)
    .map((change) => change.renamedFrom ?? change.path)
    .filter((file) => migration.test(file));
  if (edited.length === 0 || !hasPassed(soFar, 'nothing-else-broke')) return undefined;
  const committed = await committedAmong(project.root, edited);
  if (committed?.length === 0) return undefined;
  const what = committed
    ? `${list(committed)}, which is already committed`
    : `${list(edited)}, which may have been applied`;
  const detail = `The patch changes the migration ${what}. A database that has applied it will not get the change: a new migration would.`;
  return found('nothing-else-broke', 'doubt', detail);
};
