import path from 'node:path';
import enhancedResolve, { type FileSystem, type Resolver } from 'enhanced-resolve';
import { isBelow, pathWithin, type Project } from '../../system/project';
import { remember } from '../../system/remember';
import { findProjectFile, readProjectFile, statOrNothing } from '../../files/read';
import { parseManifest } from '../manifest';
import { extensionAlias, extensions } from './script-endings';

type Callback = (error: Error | null, result?: unknown) => void;

const missing = Object.assign(new Error('No such file in the project.'), { code: 'ENOENT' });
const resolvers = new WeakMap<Project, Resolver>();

/** The project with its overlay, and nothing outside it. These two calls are all that the resolver makes. */
function fileSystemOf(project: Project): FileSystem {
  const stat = async (absolute: string): Promise<unknown> => {
    const inside = pathWithin(project.root, absolute);
    if (inside === undefined) return undefined;
    if (await findProjectFile(project, inside)) return { isFile: () => true, isDirectory: () => false };
    const isFolder =
      (await statOrNothing(absolute))?.isDirectory() ??
      [...project.overlay.keys()].some((file) => isBelow(inside, file));
    return isFolder ? { isFile: () => false, isDirectory: () => true } : undefined;
  };
  const readJson = async (absolute: string): Promise<unknown> => {
    const text = await readProjectFile(project, absolute);
    return text === undefined ? undefined : parseManifest('json', text);
  };
  const withCallback = (read: typeof stat) => (absolute: string, done: Callback) =>
    void read(absolute).then((result) => done(result ? null : missing, result), done);
  return { stat: withCallback(stat), readJson: withCallback(readJson) } as unknown as FileSystem;
}

function createResolver(project: Project): Resolver {
  return enhancedResolve.ResolverFactory.createResolver({
    fileSystem: fileSystemOf(project),
    extensions,
    extensionAlias,
    extensionAliasForExports: true,
    conditionNames: ['node', 'import', 'require'],
    symlinks: false,
    pnpApi: null,
  });
}

/** The project path that Node or TypeScript would load for `request`, written in a file of `folder`. */
export async function resolveRequest(project: Project, folder: string, request: string): Promise<string | undefined> {
  const resolver = remember(resolvers, project, () => createResolver(project));
  const found = await new Promise<string | false | undefined>((done) =>
    resolver.resolve({}, path.join(project.root, folder), request, {}, (_error, _name, result) => done(result?.path)),
  );
  return found ? findProjectFile(project, found) : undefined;
}
