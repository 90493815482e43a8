import type { SourceFile } from '../../../../context/code/codebase';
import { insert, replace } from '../../edits';
import { isPython, type Rule, type RuleAnswer, type RuleInput } from '../../rule';
import type { Occurrence } from '../../scopes/scopes';
import { boundUses, sitesIn, type ImportSite } from '../sites';
import { chainAfter, hasNamesake, membersAfter } from '../uses';
import { isClassMember, standardNames } from './known-imports';
import { provides } from './project-modules';
import { addImport, importOrigin, moveOut } from './writing';

const symptoms = /^'module' object is not callable|^(?:module|type object|'\w+' object) .*has no attribute '/;

/** A module taken for the class or function of the same name in it, as `datetime` often is, or the reverse. */
export const moduleForNamesake: Rule = async (input) => {
  const { failure, file } = input;
  if (!isPython(file) || !symptoms.test(failure.message)) return undefined;
  for (const site of sitesIn(file)) {
    const { module, name = module } = importOrigin(site);
    if (module !== name || name !== site.item.local) continue;
    const fix = await (site.statement.kind === 'from' ? importOtherMembers : takeNamesake)(
      input,
      site,
      await boundUses(site),
    );
    if (fix) return fix;
  }
  return undefined;
};

const memberOf = (file: SourceFile, use: Occurrence): string => chainAfter(file, use)[0] ?? '';

async function takeNamesake(
  { codebase, file, line }: RuleInput,
  site: ImportSite,
  uses: Occurrence[],
): Promise<RuleAnswer> {
  const name = site.item.local;
  const inner = uses.filter((use) => use.role === 'call' || isClassMember(name, memberOf(file, use)));
  const [own] = await codebase.resolve(file, name);
  const hasIt =
    own === undefined ? standardNames(name)?.has(name) : own !== file.path && (await provides(codebase, own, [name]));
  if (!hasIt || !inner.some((use) => use.line === line)) return undefined;
  const replacements =
    inner.length === uses.length
      ? moveOut([{ ...site, to: { module: name, name } }])
      : inner.map(({ start }) => insert(start, `${name}.`));
  const rootCause = `\`import ${name}\` gives the module, but the code means \`${name}.${name}\` in it.`;
  return { rootCause, edits: [{ file, replacements }] };
}

/** Imports by name the module's members that are asked of its namesake, and drops `name.` from their uses. */
async function importOtherMembers(input: RuleInput, { item }: ImportSite, uses: Occurrence[]): Promise<RuleAnswer> {
  const { failure, codebase, file, line } = input;
  const name = item.local;
  const standard = (await codebase.load(file, name)) ? undefined : standardNames(name);
  const outer = uses.filter((use) => standard?.has(memberOf(file, use)) && !isClassMember(name, memberOf(file, use)));
  if (!outer.some((use) => use.line === line && failure.message.includes(`'${memberOf(file, use)}'`))) return undefined;
  const replacements = outer.map(({ start, end }) => replace({ start, end: end + 1 }, ''));
  for (const member of membersAfter(file, outer)) {
    if (file.imports.some(({ local }) => local === member)) continue;
    if (await hasNamesake(file, member)) return undefined;
    replacements.push(addImport(file, { module: name, name: member }, outer[0]?.start ?? 0));
  }
  const rootCause = `\`from ${name} import ${name}\` does not give the module, so its other names must be imported too.`;
  return { rootCause, edits: [{ file, replacements }] };
}
