import { listFiles } from '../../../../files/listing';
import { foldersAbove } from '../../../../files/read';
import { escapeRegExp } from '../../../../system/text';
import { importChain } from '../../cycles/graph';
import { declaredNodePackages } from '../../environment/declared-packages';
import type { FileEdit } from '../../rule';
import type { Occurrence } from '../../scopes/scopes';
import { importedLibrariesWith, importsElsewhere, looksImported, type MissingName } from '../missing-import';
import { mayImport } from '../side-files';
import { importedPaths } from '../sites';
import { chainAfter, isAwaited } from '../uses';
import { builtInHas, builtInNamed, libraryNames, packageAliases, usualModuleOf } from './known-imports';
import { exportsOf, hasExport, isModule, isTypeScript, type Exports } from './modules';
import { exportWanted } from './unexported';

/** An import that would define a name: from a `module` outside the project, or a file at `path`. */
export interface ImportCandidate {
  readonly imported: string;
  readonly module?: string;
  readonly path?: string;
  readonly sure: boolean;
  /** The export that the file still lacks. */
  readonly exported?: FileEdit;
}

/** Equal for two spellings of one import. */
export const importKey = ({ imported, module, path }: ImportCandidate): string =>
  `${imported === '*' ? 'default' : imported} ${path ?? module?.replace('node:', '')}`;

/** The imports that fit the way in which a file uses an undefined name. */
export async function importCandidates(missing: MissingName): Promise<ImportCandidate[]> {
  const builtIn = await builtInCandidates(missing);
  if (builtIn.some(({ imported, sure }) => sure && (imported === 'default' || imported === '*'))) return builtIn;
  const found = [...(await projectCandidates(missing)), ...(await precedentsOf(missing))];
  const all = found.some(({ sure }) => sure) ? found : [...builtIn, ...(await packageCandidates(missing)), ...found];
  const best = all.toSorted((a, b) => Number(b.sure) - Number(a.sure));
  return best.filter(
    (candidate, index) => best.findIndex((other) => importKey(other) === importKey(candidate)) === index,
  );
}

async function builtInCandidates(missing: MissingName): Promise<ImportCandidate[]> {
  const { codebase, file, name, uses, members, isCalled, hidden } = missing;
  const bare = file.importStatements.some(({ source }) => builtInNamed(source.text.split('/')[0] ?? ''));
  const prefixed = (module: string): string => (bare ? module : `node:${module}`);
  const named = builtInNamed(name);
  if (named !== undefined && (members.length > 0 || name === 'assert')) {
    const awaited = uses.filter((use) => isAwaited(file, use)).flatMap((use) => chainAfter(file, use).slice(0, 1));
    const isPromised = awaited.length > 0 && builtInHas(`${named}/promises`, awaited) === true;
    const module = isPromised ? `${named}/promises` : named;
    const has = builtInHas(module, members);
    const imported = isTypeScript(file) && name !== 'assert' && (await isModule(codebase, file)) ? '*' : 'default';
    if (has !== false) return [{ imported, module: prefixed(module), sure: has ?? !hidden }];
  }
  const usual = usualModuleOf(name);
  if (usual === undefined || !(/^[A-Z]|^sep$/.test(name) || isCalled)) return [];
  const after = (use: Occurrence): string => file.text.slice(use.end, use.end + 300);
  const hasCallback = uses.some(
    (use) => !isAwaited(file, use) && /^\([^\n]*(?:\(err|\berr(?:or)? =>)/.test(after(use)),
  );
  // `resolve` is as often a promise's, and a server may be meant for https.
  const isPlain =
    !/^(?:resolve|relative|exec|stat|createServer)$/.test(name) ||
    file.imports.some(({ module }) => module.endsWith(usual));
  const sure = !hidden && (isPlain || (name === 'resolve' && !file.text.includes('Promise')));
  return [{ imported: name, module: prefixed(usual === 'fs/promises' && hasCallback ? 'fs' : usual), sure }];
}

async function packageCandidates(missing: MissingName): Promise<ImportCandidate[]> {
  const { codebase, file, name, members, isCalled, hidden } = missing;
  const libraries = importedLibrariesWith(missing, libraryNames);
  if (libraries.length > 0) return libraries.map((library) => ({ imported: name, module: library, sure: !hidden }));
  const module = packageAliases.get(name) ?? name;
  const isListed = (await declaredNodePackages(codebase, foldersAbove(file.path))).has(module);
  return isListed && (members.length > 0 || isCalled) ? [{ imported: 'default', module, sure: !hidden }] : [];
}

/** How the project's other files import the name. */
async function precedentsOf(missing: MissingName): Promise<ImportCandidate[]> {
  const { codebase, file, name, members } = missing;
  const sure = looksImported(missing);
  const candidates: ImportCandidate[] = [];
  for (const { file: other, statement, item } of await importsElsewhere(missing)) {
    const { source, kind } = statement;
    if (kind === 'export') continue;
    const imported = kind === 'require' && item.imported === '*' ? 'default' : item.imported;
    const [path] = await codebase.resolve(other, source.text);
    const home = path && (await codebase.find(other, name))?.file.path;
    if (path === file.path || (item.imported === name && home)) continue;
    if (path !== undefined) candidates.push({ imported, path, sure: sure && !path.endsWith('.json') });
    else if (!source.text.startsWith('.') && builtInHas(source.text, imported === name ? [name] : members) !== false)
      candidates.push({ imported, module: source.text, sure });
  }
  return candidates;
}

async function projectCandidates(missing: MissingName): Promise<ImportCandidate[]> {
  const { codebase, file, name } = missing;
  const defining = (await codebase.defining(name, file.path)).map((found) => found.file.path);
  const listed = (await codebase.mentioning(name, file.path, /\bmodule\.exports\s*=\s*\{/)).map(({ path }) => path);
  const named = (await listFiles(codebase.project)).files.filter((path) => isNamesake(path, name));
  const candidates: ImportCandidate[] = [];
  for (const path of new Set([...defining, ...listed, ...named])) {
    const offered = mayImport(file, path) && (await exportsOf(codebase, await codebase.open(path)));
    const candidate = offered && (await candidateIn(offered, missing, defining.includes(path)));
    if (candidate) candidates.push(candidate);
  }
  return candidates.some(({ exported }) => !exported) ? candidates.filter(({ exported }) => !exported) : candidates;
}

const isNamesake = (path: string, name: string): boolean =>
  new RegExp(`(?:^|/)${escapeRegExp(name)}(?:/index)?\\.[cm]?[jt]sx?$`, 'i').test(path);

async function candidateIn(
  offered: Exports,
  missing: MissingName,
  isDefining: boolean,
): Promise<ImportCandidate | undefined> {
  const { codebase, file, name, hidden, members, isCalled } = missing;
  const neighbours = await importedPaths(codebase, file);
  const { file: home } = offered;
  const { path } = home;
  const definition = home.definitions.find(
    ({ names, parent, kind }) => !parent && kind !== 'variable' && names.includes(name),
  );
  const fits = definition
    ? isCalled || definition.kind === 'class'
    : !hidden && (/^[A-Z]/.test(name) || isCalled || members.length > 0 || neighbours.includes(path));
  // In CommonJS, a file that this one is needed by would hand over its exports unfinished.
  const sure = fits && (offered.isModule || !(await importChain(codebase, path, file.path)));
  if (home.imports.some(({ local }) => local === name) || (definition && !fits && hidden)) return undefined;
  const imported = exportFor(missing, offered, isNamesake(path, name));
  if (imported !== undefined) return { imported, path, sure };
  const exported = isDefining ? await exportWanted(codebase, offered, name) : undefined;
  return exported && { imported: name, path, sure: sure && neighbours.includes(path) && isCalled, exported };
}

/** What to import of a module: the name, `default` or `*`. `isFileNamed`: its file has that name. */
function exportFor(
  { name, members, isCalled }: MissingName,
  offered: Exports,
  isFileNamed: boolean,
): string | undefined {
  const { main } = offered;
  if (hasExport(offered, name)) return name;
  if (main?.name === name) return 'default';
  if (!isFileNamed) return undefined;
  const hasAll = (has: (member: string) => boolean): boolean => members.length > 0 && members.every(has);
  if (main && (isCalled ? main.isCallable && !main.name : hasAll((member) => main.keys.includes(member))))
    return 'default';
  if (!hasAll((member) => hasExport(offered, member))) return undefined;
  return offered.isModule ? '*' : 'default';
}
