import { wordPattern } from '../../../../system/text';
import { knownPythonPackages } from '../../environment/known-packages';
import { isStandardModule, standardModules } from '../../known/python';
import { importedLibrariesWith, importsElsewhere, looksImported, type MissingName } from '../missing-import';
import { importedPaths } from '../sites';
import { chainAfter, isAwaited } from '../uses';
import {
  isClassMember,
  libraryNames,
  listedModules,
  moduleKnownAs,
  standardModuleHas,
  standardNames,
  usualModuleOf,
} from './known-imports';
import { isBeside, joinModule } from './module-names';
import { importableDefinitions, modulesNamed, provides, runsWhenImported } from './project-modules';
import type { SearchPath } from './search-path';
import { importOrigin, moduleOrigin, type ImportOrigin } from './writing';

/** An import that would define a name. */
export interface ImportCandidate {
  readonly origin: ImportOrigin;
  /** The project file that it loads. */
  readonly path?: string;
  readonly sure: boolean;
}

/** Nobody gives a variable one of these names, so even with no dot after it, it is the module. */
const onlyModules = /^(?:builtins|sys|os|functools|itertools|importlib|subprocess|asyncio)$/;
/** A constant or a class. */
const valueName = /^[A-Z]|^_[A-Z][A-Z\d_]*$/;

/** The imports that fit the way in which a file uses an undefined name. The project's own come before the library's. */
export async function importCandidates(missing: MissingName, search: SearchPath): Promise<ImportCandidate[]> {
  const { name, hidden } = missing;
  const standard = asModule(missing) ?? asAlias(missing) ?? asMember(missing);
  const isModule = standard.some(({ origin, sure }) => sure && origin.module.split('.')[0] === name && !origin.name);
  // `json.dumps` needs no search of the project.
  if (isModule) return standard;
  const precedents = await precedentsOf(missing);
  const own = [
    ...(await definitionCandidates(missing, search, precedents)),
    ...(await moduleCandidates(missing, search)),
  ];
  const outside = precedents.filter(
    ({ path, origin }) => path === undefined || (origin.alias !== undefined && own.length === 0),
  );
  const fitting = outside.filter(({ origin }) => standard.length === 0 || !origin.module.startsWith(name));
  const found = [...own, ...fitting];
  if (found.some(({ sure }) => sure)) return found;
  // Something of the project's with this name is a rival.
  const sure = found.length === 0 && !hidden;
  const library = importedLibrariesWith(missing, libraryNames).map((module) => ({ origin: { module, name }, sure }));
  return [...(library.length > 0 ? library : standard), ...found];
}

const isOnlyDotted = ({ file, uses }: MissingName): boolean => uses.every((use) => chainAfter(file, use).length > 0);

function asModule(missing: MissingName): ImportCandidate[] | undefined {
  const { file, name, uses, members, isCalled, hidden } = missing;
  if (members.length > 0 && !isCalled && (standardModules.has(name) || knownPythonPackages.has(name))) {
    const chains = uses.map((use) => [name, ...chainAfter(file, use)].join('.'));
    const inner = listedModules().filter(
      (other) => other !== 'os.path' && chains.some((chain) => chain.startsWith(`${other}.`)),
    );
    const module = inner.toSorted((a, b) => b.length - a.length)[0] ?? name;
    const has = standardModuleHas(name, members);
    // One member that the module lacks may be a second misspelling, when others show that the module is meant.
    const hasSome = members.length > 2 && members.filter((member) => !standardModuleHas(name, [member])).length === 1;
    if (has || hasSome || (has === undefined && isOnlyDotted(missing)))
      return [{ origin: { module }, sure: has === true || !hidden }];
  }
  if (onlyModules.test(name) && members.length === 0 && !isCalled) return [{ origin: { module: name }, sure: !hidden }];
  return undefined;
}

function asAlias(missing: MissingName): ImportCandidate[] | undefined {
  const { name, members, hidden } = missing;
  const module = moduleKnownAs(name);
  if (module !== undefined && isOnlyDotted(missing) && standardModuleHas(module, members) !== false) {
    const isInner = isStandardModule(module) && module.endsWith(`.${name}`);
    const origin = isInner ? moduleOrigin(module, name) : { module, alias: name };
    return [{ origin, sure: !hidden }];
  }
  if (name === 'dt' && members.length > 0 && members.every((member) => isClassMember('datetime', member))) {
    return [{ origin: { module: 'datetime', name: 'datetime', alias: name }, sure: !hidden }];
  }
  return undefined;
}

function asMember({ file, name, uses, members, isCalled, hidden }: MissingName): ImportCandidate[] {
  const awaited = uses.some((use) => isAwaited(file, use));
  const usual = awaited ? (standardModuleHas('asyncio', [name]) ? 'asyncio' : undefined) : usualModuleOf(name);
  const imported = file.imports.map(({ module }) => module).filter((module) => standardNames(module)?.has(name));
  const modules = usual && (awaited || imported.length === 0 || imported.includes(usual)) ? [usual] : imported;
  const fits =
    /^[A-Z]/.test(name) ||
    (members.length > 0 ? members.every((member) => isClassMember(name, member)) : isCalled) ||
    (members.length === 0 &&
      (/^(?:pi|argv|environ|stderr|ascii_\w+|punctuation)$/.test(name) || uses.every(({ role }) => role === 'type')));
  // A bare `log(…)` or `run(…)` is as often a helper of one's own.
  const isEveryday =
    /^(?:log|run|call|error|info|warning|debug|remove|replace|split|search|match|load|dump|get|wait|main|count)$/;
  return fits ? modules.map((module) => ({ origin: { module, name }, sure: !hidden && !isEveryday.test(name) })) : [];
}

/** How the project's files import the name. */
async function precedentsOf(missing: MissingName): Promise<ImportCandidate[]> {
  const { codebase, file, name, members } = missing;
  const pattern = new RegExp(String.raw`\bimport\b(?:[^\n(]*|\s*\([^)]*)${wordPattern(name).source}`, 'u');
  const candidates: ImportCandidate[] = [];
  for (const site of await importsElsewhere(missing, pattern)) {
    const origin = importOrigin(site);
    const isRelative = origin.module.startsWith('.');
    if (isRelative && origin.alias !== undefined && !isBeside(site.file.path, file.path)) continue;
    const whole = origin.name === undefined ? origin.module : joinModule(origin.module, origin.name);
    const home =
      (await codebase.load(site.file, whole)) ??
      (await codebase.find(site.file, name))?.file ??
      (await codebase.load(site.file, origin.module));
    if (home || (!isRelative && standardModuleHas(whole, members) !== false))
      candidates.push({ origin, path: home?.path, sure: looksImported(missing) });
  }
  return candidates;
}

async function definitionCandidates(
  missing: MissingName,
  search: SearchPath,
  precedents: readonly ImportCandidate[],
): Promise<ImportCandidate[]> {
  const { codebase, file, name, uses, isCalled, hidden } = missing;
  const neighbours = await importedPaths(codebase, file);
  const script = search.script?.path;
  const candidates: ImportCandidate[] = [];
  for (const { file: home, definition } of await importableDefinitions(codebase, file, name)) {
    const module = await search.nameFor(file, home.path);
    if (module === undefined || (home.path === script && runsWhenImported(home))) continue;
    const isShared = precedents.some(({ path }) => path === home.path);
    // `logging.getLogger(__name__)` is made anew in each module.
    const isPerModule = /\b__(?:name|file)__\b/.test(home.lines[definition.start - 1] ?? '');
    const isValue = valueName.test(name) || isShared || (neighbours.includes(home.path) && !isPerModule);
    const fits =
      definition.kind === 'variable'
        ? isValue && !hidden
        : !uses.some(({ role }) => role === 'operand') &&
          (isCalled || definition.kind === 'class' || (isShared && !hidden));
    if (definition.kind !== 'variable' && !fits && hidden) continue;
    candidates.push({ origin: { module, name }, path: home.path, sure: fits && home.path !== script });
  }
  return candidates;
}

async function moduleCandidates(
  { codebase, file, name, members }: MissingName,
  search: SearchPath,
): Promise<ImportCandidate[]> {
  const candidates: ImportCandidate[] = [];
  for (const path of members.length > 0 ? await modulesNamed(codebase, file, (other) => other === name) : []) {
    const module = await search.nameFor(file, path);
    if (module && (await provides(codebase, path, members)))
      candidates.push({ origin: moduleOrigin(module, name), path, sure: true });
  }
  return candidates;
}
