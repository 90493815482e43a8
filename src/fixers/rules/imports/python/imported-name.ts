import path from 'node:path';
import { filterAsync, flatMapAsync } from '../../../../system/lists';
import { isStandardModule, knownPython, standardModules } from '../../known/python';
import { moduleMembers } from '../../members/modules';
import { answer, type Option } from '../../options';
import { readMessage, suggestedName, type Rule, type RuleFix } from '../../rule';
import type { KnownName } from '../../spelling/closest';
import { findMisspelling } from '../../spelling/misspelling';
import {
  comesFrom,
  likelyExports,
  optionFor,
  renamings,
  type FailedImport,
  type ImportFix,
  type Rewrite,
} from '../imported-name';
import { boundUses, membersTaken, sitesIn, statementsAt, type ImportSite } from '../sites';
import { standardModulesWith, standardNames, usualModuleOf } from './known-imports';
import { pathOfModule } from './module-names';
import { importableDefinitions, modulesNamed, provides } from './project-modules';
import { SearchPath } from './search-path';
import { importOrigin, moduleOrigin, moveOut, type ImportOrigin } from './writing';

/** An import that failed, and what is known of its module. */
interface FailedPythonImport extends FailedImport {
  readonly search: SearchPath;
  readonly isStandard: boolean;
  readonly isOwn: boolean;
}

const messages = [/^cannot import name '(?<name>[^']+)' from (?:partially initialized module )?'/];

/** A name that its module lacks: it has moved to another, or is a misspelling of one that is there. */
export const pythonImportedName: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { name } = readMessage(failure, messages);
  const site = sitesIn(file, statementsAt(file, line)).find(({ item }) => item.imported === name);
  if (name === undefined || site?.statement.kind !== 'from') return undefined;
  const module = site.statement.source.text;
  const nearest = await codebase.load(file, module);
  // Inside a package, a bare `calendar` is the standard module and not the neighbour of that name.
  const isHidden = standardModules.has(module) && !failure.message.replaceAll('\\', '/').includes(`/${nearest?.path})`);
  const home = isHidden ? undefined : nearest;
  // The module has it, but had not got that far: a cycle.
  if (home && home !== file && (await provides(codebase, home.path, [name]))) return undefined;
  const isStandard = !home && isStandardModule(module);
  const isOwn = nearest !== undefined || module.startsWith('.') || failure.message.includes('(unknown location)');
  const search = await SearchPath.of(input);
  const keyOf = (other: ImportSite): string => search.keyOf(other.file, other.statement.source.text);
  const failed = { ...site, input, home, keyOf, search, isStandard, isOwn };
  const moves = isOwn ? await movesInProject(failed) : [];
  const options = moves.length > 0 ? moves.map((move) => optionFor(failed, move)) : await otherNames(failed);
  return Array.isArray(options) ? answer(`\`${module}\` has no \`${name}\` to import`, options) : options;
};

const takenFrom = (site: ImportSite, module: string): ImportOrigin => ({ ...importOrigin(site), module });

/** The project's other modules that define the name, or else are called so. */
async function movesInProject(failed: FailedPythonImport): Promise<ImportFix[]> {
  const { input, search, file, home } = failed;
  const { codebase } = input;
  const name = failed.item.imported;
  const moveTo = async (target: string, sure: boolean, originFor: typeof takenFrom): Promise<ImportFix[]> => {
    const nameAt = (site: ImportSite): Promise<string | undefined> =>
      search.nameFor(site.file, target, site.statement.source.text);
    const rewrite: Rewrite = async (site) => {
      const module = await nameAt(site);
      return module === undefined ? [] : moveOut([{ ...site, to: originFor(site, module) }]);
    };
    return (await nameAt(failed)) ? [comesFrom(target, rewrite, sure)] : [];
  };
  const definitions = (await importableDefinitions(codebase, file, name)).filter((found) => found.file !== home);
  const moves = await flatMapAsync(definitions, ({ file: other, definition }) => {
    const isPerModule = definition.kind === 'variable' && /\b__name__\b/.test(other.lines[definition.start - 1] ?? '');
    return moveTo(other.path, other !== search.script && !isPerModule, takenFrom);
  });
  const taken = await membersTaken(failed);
  if (moves.length > 0 || taken.length === 0) return moves;
  const namesakes = await modulesNamed(codebase, file, (last) => last === name);
  return flatMapAsync(await filterAsync(namesakes, (other) => provides(codebase, other, taken)), (other) =>
    moveTo(other, true, ({ item }, module) => moduleOrigin(module, item.local)),
  );
}

async function membersOf({ input, statement, home, isStandard, isOwn }: FailedPythonImport): Promise<KnownName[]> {
  const { failure, codebase, file } = input;
  const module = statement.source.text;
  const suggested = suggestedName(failure);
  const builtIn = [...(isStandard ? (standardNames(module) ?? []) : []), ...(suggested ? [suggested] : [])];
  // A package with no `__init__.py` has nothing but its modules.
  const modules = isOwn && !home ? (await modulesNamed(codebase, file)).map((other) => path.posix.parse(other)) : [];
  return [
    ...((await moduleMembers(codebase, file, module))?.names ?? []),
    ...builtIn.map((name) => ({ name, builtIn: true })),
    ...modules.filter(({ dir }) => `/${dir || '.'}`.endsWith(`/${pathOfModule(file, module)}`)),
  ];
}

/** The module's likely names, or the standard modules that have this one. */
async function otherNames(failed: FailedPythonImport): Promise<Option[] | RuleFix> {
  const { statement, isStandard } = failed;
  const name = failed.item.imported;
  const members = await membersOf(failed);
  const likely = await likelyExports(failed, members);
  // `from collections import Defaultdict` is a misspelling, though `typing` has a name like it.
  const homes = isStandard && !likely.some(({ sure }) => sure) ? standardHomesOf(name, statement.source.text) : [];
  const moves = homes.map((other) =>
    comesFrom(`\`${other}\``, (site) => moveOut([{ ...site, to: takenFrom(site, other) }])),
  );
  if (moves.length > 0) return moves.map((move) => optionFor(failed, move));
  const isCalled = (await boundUses(failed)).some(({ role }) => role === 'call');
  const isKnown = knownPython.isWellKnown(name) && !isStandard;
  return renamings(failed, likely, (meant) => {
    const isOtherThing = isKnown && findMisspelling(name, meant, new Set())?.kind !== 'typo';
    return !isOtherThing && !(isCalled && members.find((other) => other.name === meant)?.callable === false);
  });
}

function standardHomesOf(name: string, module: string): string[] {
  const all = standardModulesWith(name).filter((other) => other !== module);
  const inside = all.filter((other) => other.startsWith(`${module}.`));
  const usual = usualModuleOf(name);
  return inside.length > 0 ? inside : usual !== undefined && usual !== module ? [usual] : all;
}
