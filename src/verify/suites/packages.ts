import type { PackageJson } from '../../languages/javascript/package-json';
import { foldersAbove } from '../../files/read';
import type { CopyRunner } from '../../run/copy-runner';
import { escapeRegExp } from '../../system/text';
import { foldersWith, packageIn } from './suite';

export const outputFolders = ['dist', 'build', 'out', 'lib', 'bin', 'es', 'esm', 'cjs', '.next', '.output'];
export const builtFolder = new RegExp(`(^|/)(${outputFolders.map(escapeRegExp).join('|')})/`);

/** The project's own JavaScript packages, by their folders. */
export class Packages {
  private constructor(readonly manifests: ReadonlyMap<string, PackageJson>) {}

  static async read(runner: CopyRunner): Promise<Packages> {
    const manifests = new Map<string, PackageJson>();
    for (const folder of foldersWith(runner, /^package\.json$/)) {
      const manifest = await packageIn(runner, folder);
      // A build may write one into its output, to mark the kind of module.
      const isMarker = builtFolder.test(`${folder}/`) && !manifest.name;
      if (!isMarker) manifests.set(folder, manifest);
    }
    return new Packages(manifests);
  }

  folderOf(file: string): string | undefined {
    return foldersAbove(file).find((folder) => this.manifests.has(folder));
  }

  /** The packages that use those of `files`, directly or through others. */
  dependentsOf(files: readonly string[]): string[] {
    const own = files.flatMap((file) => this.folderOf(file) ?? []);
    const reached = new Set(own);
    for (const used of reached)
      for (const folder of this.manifests.keys()) if (this.uses(folder, used)) reached.add(folder);
    return [...reached].filter((folder) => !own.includes(folder));
  }

  /** Each after those that it uses. */
  inBuildOrder(folders: readonly string[]): string[] {
    const [seen, ordered] = [new Set<string>(), new Array<string>()];
    const visit = (folder: string): void => {
      if (seen.has(folder)) return;
      seen.add(folder);
      for (const other of this.manifests.keys()) if (this.uses(folder, other)) visit(other);
      ordered.push(folder);
    };
    folders.forEach(visit);
    return ordered.filter((folder) => folders.includes(folder));
  }

  private uses(folder: string, other: string): boolean {
    const name = this.manifests.get(other)?.name;
    return name !== undefined && (this.manifests.get(folder)?.allDependencies.includes(name) ?? false);
  }
}
