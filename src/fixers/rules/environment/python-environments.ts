import path from 'node:path';
import { listFiles } from '../../../files/listing';
import { namesIn, statOrNothing } from '../../../files/read';
import { interpreterIn, packageFolders } from '../../../languages/python/packages';
import { flatMapAsync } from '../../../system/lists';
import { pathWithin } from '../../../system/project';
import { nearbyFolders, type EnvironmentInput } from './rule';

export interface VirtualEnvironment {
  readonly folder: string;
  readonly interpreter: string;
}

const mostFolders = 40;

/** The project's virtual environments that hold a top-level module, nearest first. Nothing is run. */
export async function environmentsWith(module: string, input: EnvironmentInput): Promise<VirtualEnvironment[]> {
  const { project } = input.codebase;
  const manifests = (await listFiles(project)).files.filter((file) =>
    /\/(?:pyproject\.toml|requirements\.txt)$/.test(file),
  );
  const parents = new Set([...nearbyFolders(input), ...manifests.map((file) => path.posix.dirname(file))]);
  const found: VirtualEnvironment[] = [];
  for (const parent of [...parents].slice(0, mostFolders)) {
    for (const name of (await namesIn(path.join(project.root, parent))).slice(0, 1_000)) {
      const folder = path.join(project.root, parent, name);
      if (!(await statOrNothing(path.join(folder, 'pyvenv.cfg')))) continue;
      const interpreter = interpreterIn(folder);
      if ((await statOrNothing(interpreter)) && (await hasModule(interpreter, module)))
        found.push({ folder, interpreter });
    }
  }
  return found;
}

async function hasModule(interpreter: string, module: string): Promise<boolean> {
  const names = await flatMapAsync(await packageFolders('', interpreter), namesIn);
  // A package, a single file, or the pointer that an editable install leaves.
  return names.some(
    (name) => name.replace(/^__editable__\.|^_(?=.*\.pth$)/, '').replace(/-.*\.pth$|\..*/, '') === module,
  );
}

/** Whether the failing run shows signs of having used this environment. */
export function wasUsed({ folder }: VirtualEnvironment, { failure, recipe }: EnvironmentInput): boolean {
  const program = recipe?.command.kind === 'argv' ? recipe.command.argv[0] : recipe?.command.line.trim().split(/\s/)[0];
  const named = program !== undefined && /[\\/]/.test(program) ? path.resolve(recipe?.cwd ?? '', program) : undefined;
  const paths = [named ?? recipe?.interpreter, ...failure.frames.map(({ file }) => file)];
  return paths.some((file) => file !== undefined && path.isAbsolute(file) && pathWithin(folder, file) !== undefined);
}
