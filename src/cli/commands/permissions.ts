import { realpathSync } from 'node:fs';
import { findProjectRoot } from '../../context/project-root';
import { parseTarget } from '../../system/access';
import { readAllowed, writeAllowed } from '../../system/allowed-store';
import { TracefixError } from '../../system/errors';
import { printJson } from '../json';
import { plain } from '../terminal';

const projectRoot = (): string => findProjectRoot(realpathSync.native(process.cwd()));

export async function listPermissions(options: { readonly json?: boolean }): Promise<void> {
  const root = projectRoot();
  const allowed = await readAllowed(root);
  if (options.json) return printJson({ root, allowed });
  process.stdout.write(`${plain(allowed.join('\n') || `Nothing is always allowed in ${root}.`)}\n`);
}

export async function withdrawPermissions(given: readonly string[]): Promise<void> {
  const root = projectRoot();
  const allowed = await readAllowed(root);
  const targets = given.length > 0 ? given.map((target) => parseTarget(target, process.cwd())) : allowed;
  const unknown = targets.find((target) => !allowed.includes(target));
  if (unknown !== undefined)
    throw new TracefixError(
      'usage',
      `${unknown} is not allowed in this project.`,
      'List them with "tracefix permissions".',
    );
  await writeAllowed(
    root,
    allowed.filter((target) => !targets.includes(target)),
  );
  process.stdout.write(`${plain(targets.length > 0 ? `Withdrawn: ${targets.join(', ')}.` : 'Nothing was allowed.')}\n`);
}
