import { parseTarget } from '../../system/access';
import { readAllowed, writeAllowed } from '../../system/allowed-store';
import { TracefixError } from '../../system/errors';
import { currentRoot } from '../job';
import { printJson, printLine } from '../terminal';

export async function listPermissions(options: { readonly json?: boolean }): Promise<void> {
  const root = currentRoot();
  const allowed = await readAllowed(root);
  if (options.json) return printJson({ root, allowed });
  printLine(allowed.join('\n') || `Nothing is always allowed in ${root}.`);
}

export async function withdrawPermissions(given: readonly string[]): Promise<void> {
  const root = currentRoot();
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
  printLine(targets.length > 0 ? `Withdrawn: ${targets.join(', ')}.` : 'Nothing was allowed.');
}
